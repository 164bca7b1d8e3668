import { arrayAt, type Json, kindKey, podTemplatePath, type Resource, stringAt, valueAt } from "@davit/core";
import type { App, Member } from "./app.ts";
import { backendOf } from "./backend.ts";

/** Narrows a rule to the pairs that have to do with each other: those with a key in common. */
export interface Link {
  readonly subjectKeys: (subject: Member, app: App) => readonly (string | undefined)[];
  readonly targetKeys: (target: Member, app: App) => readonly (string | undefined)[];
}

const specText = ({ node }: Member, ...path: string[]) => stringAt(node.resource, ["spec", ...path]);
const texts = (values: readonly Json[]) => values.filter((value) => typeof value === "string");
const definedKind = (crd: Member) => `${specText(crd, "group")}/${specText(crd, "names", "kind")}`;

export const itsNamespace: Link = {
  subjectKeys: ({ ref }) => [ref.namespace],
  targetKeys: ({ ref }) => [ref.name],
};

/** A cluster-scoped subject may use any namespace's objects. */
export const withinReach: Link = {
  subjectKeys: ({ ref }) => [ref.namespace],
  targetKeys: ({ ref }) => [ref.namespace, ""],
};

export const itsDefinition: Link = {
  subjectKeys: ({ ref }) => [`${ref.group}/${ref.kind}`],
  targetKeys: (crd) => [definedKind(crd)],
};

export const itsAggregatedApi: Link = {
  subjectKeys: ({ ref }) => [ref.group],
  targetKeys: (apiService) => [specText(apiService, "group")],
};

export const itsAccount: Link = {
  subjectKeys: ({ ref, node }) => {
    const account = stringAt(node.resource, [
      "metadata",
      "annotations",
      "kubernetes.io/service-account.name",
    ]);
    return ref.kind === "Secret" && account !== undefined ? [`${ref.namespace}/${account}`] : [];
  },
  targetKeys: ({ ref }) => [`${ref.namespace}/${ref.name}`],
};

/** Only the claims that the subject names: another workload may be the provisioner that binds them. */
export const itsClaims: Link = {
  subjectKeys: ({ ref, node: { resource } }) => {
    const templates =
      kindKey(ref) === "StatefulSet.apps" ? arrayAt(resource, ["spec", "volumeClaimTemplates"]) : [];
    return [
      ...claimNames(valueAt(resource, [...(podTemplatePath(ref) ?? []), "spec"])),
      ...templates.map((template) => `${stringAt(template, ["metadata", "name"])}-${ref.name}-*`),
    ].map((name) => `${ref.namespace}/${name}`);
  },
  targetKeys: ({ ref }) =>
    [ref.name, ref.name.replace(/-\d+$/, "-*")].map((name) => `${ref.namespace}/${name}`),
};

/** At any depth, since custom resources embed volumes wherever they like. */
function claimNames(spec: Json | undefined): string[] {
  const names: string[] = [];
  const pending = [spec];
  for (const value of pending) {
    if (typeof value !== "object" || value === null) continue;
    const name = stringAt(value, ["claimName"]);
    if (name !== undefined) names.push(name);
    for (const child of Object.values(value)) pending.push(child);
  }
  return names;
}

const CONVERSION_SERVICE = ["spec", "conversion", "webhook", "clientConfig", "service"];

/** The Services that the API server calls for a webhook configuration, an APIService or a CRD. */
function calledServices(resource: Resource): (Json | undefined)[] {
  return [
    ...arrayAt(resource, ["webhooks"]).map((webhook) => valueAt(webhook, ["clientConfig", "service"])),
    valueAt(resource, ["spec", "service"]),
    valueAt(resource, CONVERSION_SERVICE),
  ];
}

export const itsBackend: Link = {
  subjectKeys: ({ node }, app) => calledServices(node.resource).flatMap((service) => backendOf(service, app)),
  targetKeys: ({ id }) => [id],
};

/** Computes something once for an app, not once for each of its objects. */
function perApp<T>(compute: (app: App) => T): (app: App) => T {
  const known = new WeakMap<App, T>();
  return (app) => {
    const value = known.get(app) ?? compute(app);
    known.set(app, value);
    return value;
  };
}

const definitions = perApp(
  (app) =>
    new Map(
      (app.byCategory.get("crds") ?? []).map((crd) => [
        definedKind(crd),
        { plural: specText(crd, "names", "plural"), converters: itsBackend.subjectKeys(crd, app) },
      ]),
    ),
);

export const itsConverter: Link = {
  subjectKeys: ({ ref }, app) => definitions(app).get(`${ref.group}/${ref.kind}`)?.converters ?? [],
  targetKeys: ({ id }) => [id],
};

/**
 * A webhook for every API group (`*`) is linked to nothing. It also intercepts the custom resources that its own
 * backend needs, such as its certificate, and those would wait for ever.
 */
export const itsInterceptors: Link = {
  subjectKeys: ({ ref: { group, kind } }, app) => [
    `${group}/*`,
    `${group}/${definitions(app).get(`${group}/${kind}`)?.plural ?? guessPlural(kind)}`,
  ],
  targetKeys: ({ node }) =>
    arrayAt(node.resource, ["webhooks"])
      .flatMap((webhook) => arrayAt(webhook, ["rules"]))
      .filter((rule) => arrayAt(rule, ["operations"]).some((verb) => verb !== "DELETE" && verb !== "CONNECT"))
      .flatMap((rule) =>
        texts(arrayAt(rule, ["apiGroups"])).flatMap((group) =>
          texts(arrayAt(rule, ["resources"])).map((name) => `${group}/${name.replace(/\/\*$/, "")}`),
        ),
      ),
};

function guessPlural(kind: string): string {
  const singular = kind.toLowerCase();
  if (/(?:s|x|ch|sh)$/.test(singular)) return `${singular}es`;
  return /[^aeiou]y$/.test(singular) ? `${singular.slice(0, -1)}ies` : `${singular}s`;
}
