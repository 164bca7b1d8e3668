import {
  arrayAt,
  cached,
  clusterType,
  groupBy,
  type Json,
  type JsonObject,
  kindKey,
  valueAt,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";

/** One verb on one thing. An empty `namespace` or `name` stands for all. */
export type Right = { readonly verb: string } & (
  | {
      readonly group: string;
      /** A plural, or `plural/subresource`. */
      readonly resource: string;
      readonly namespace: string;
      readonly name: string;
      readonly url?: undefined;
    }
  | { readonly url: string }
);

export type Reviewer = (right: Right) => Promise<boolean>;

const GROUP = "authorization.k8s.io";
const MOST_NAMED = 3;

/** `create or patch services in shop; get secrets in shop`. */
export function inWords(rights: readonly Right[]): string {
  const phrases = [...groupBy(rights, objectOf)].map(([object, group]) => {
    const verbs = [...new Set(group.map(({ verb }) => verb))];
    return `${[verbs.slice(0, -1).join(", "), verbs.at(-1)].filter(Boolean).join(" or ")} ${object}`;
  });
  const more = phrases.length > MOST_NAMED ? [`and ${phrases.length - MOST_NAMED} more`] : [];
  return withoutControls([...phrases.slice(0, MOST_NAMED), ...more].join("; "));
}

function objectOf(right: Right): string {
  if (right.url !== undefined) return `the URL ${right.url}`;
  const { group, resource, namespace } = right;
  return `${kindKey({ group, kind: resource })} ${namespace ? `in ${namespace}` : "across the cluster"}`;
}

/** Tells whether the user has a right, and asks the server nothing twice. */
export function reviewer(
  cluster: Cluster,
  { review = "access", signal }: { review?: "access" | "rules"; signal?: AbortSignal },
): Reviewer {
  const answers = new Map<string, Promise<Json | undefined>>();
  const ask = (kind: string, spec: JsonObject) => {
    const target = { type: clusterType(GROUP, kind), namespace: "", name: "" };
    const body = { apiVersion: `${GROUP}/v1`, kind, metadata: { name: "" }, spec };
    const create = async () => (await cluster.create(target, body, { dryRun: true, signal })).status;
    return cached(answers, JSON.stringify(spec), create);
  };
  const isAllowed = async (spec: JsonObject) =>
    valueAt(await ask("SelfSubjectAccessReview", spec), ["allowed"]) === true;

  return async (right) => {
    const { verb } = right;
    if (right.url !== undefined) return isAllowed({ nonResourceAttributes: { verb, path: right.url } });
    const { group, namespace, name } = right;
    // Rules come by namespace, and mix what holds there with what holds across the cluster.
    if (review === "rules" && namespace !== "") {
      const status = await ask("SelfSubjectRulesReview", { namespace });
      if (arrayAt(status, ["resourceRules"]).some((rule) => covers(rule, right))) return true;
      // A webhook authorizer cannot list its rules.
      if (valueAt(status, ["incomplete"]) !== true) return false;
    }
    const [resource = "", subresource = ""] = right.resource.split("/");
    const attributes = { verb, group, resource, subresource, namespace };
    // Most rights hold for a whole kind, so one answer serves all of its objects.
    if (await isAllowed({ resourceAttributes: attributes })) return true;
    return name !== "" && isAllowed({ resourceAttributes: { ...attributes, name } });
  };
}

function covers(rule: Json, { verb, group, resource, name }: Exclude<Right, { url: string }>): boolean {
  const has = (field: string, ...values: string[]) =>
    ["*", ...values].some((value) => arrayAt(rule, [field]).includes(value));
  const names = arrayAt(rule, ["resourceNames"]);
  return (
    has("verbs", verb) &&
    has("apiGroups", group) &&
    has("resources", resource, resource.replace(/^[^/]+\//, "*/")) &&
    (names.length === 0 || names.includes(name))
  );
}

/** All that a role's rules grant where it is bound. */
export function rightsIn(rules: readonly Json[], namespace: string): Right[] {
  return rules.flatMap((rule) => {
    const each = (field: string) => arrayAt(rule, [field]).filter((item) => typeof item === "string");
    const names = each("resourceNames").length > 0 ? each("resourceNames") : [""];
    return each("verbs").flatMap((verb): Right[] => [
      ...each("apiGroups").flatMap((group) =>
        each("resources").flatMap((resource) =>
          names.map((name) => ({ verb, group, resource, namespace, name })),
        ),
      ),
      ...each("nonResourceURLs").map((url) => ({ verb, url })),
    ]);
  });
}
