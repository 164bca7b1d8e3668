import { arrayAt, type FieldPath, type Resource, refOf, stringAt, valueAt } from "@davit/core";
import { hasKeyIn, textAt } from "../annotations/keys.ts";
import { escapeControls } from "../problems/messages.ts";
import { ARGO_MANAGER, withoutVersion } from "./field-managers.ts";

export interface ForeignOwner {
  readonly tool: string;
  /** Every tool that claims the object, this one first. */
  readonly tools: readonly string[];
  /** The field managers that wrote the tools' marks, whatever program ran them, in any version. */
  readonly managers: readonly string[];
  /** `Helm release shop/web`, for people. */
  readonly description: string;
  /** The labels and annotations by which other tools claim the object. There may be none. */
  readonly marks: FieldPath[];
}

interface Tool {
  readonly tool: string;
  /** Describes the owner if this tool claims the object. */
  readonly claim: (live: Resource) => string | undefined;
  readonly labels?: readonly string[];
  readonly annotations?: readonly string[];
}

const label = (live: Resource, key: string) => textAt(live, "labels", key) || undefined;
const annotation = (live: Resource, key: string) => textAt(live, "annotations", key) || undefined;

const named = (what: string, name: string | undefined, namespace?: string) =>
  name && `${what} ${namespace ? `${namespace}/` : ""}${name}`;

function isManagedBy(live: Resource, manager: RegExp): boolean {
  return arrayAt(live, ["metadata", "managedFields"]).some(
    (entry) => !stringAt(entry, ["subresource"]) && manager.test(stringAt(entry, ["manager"]) ?? ""),
  );
}

const MANAGED_BY = "app.kubernetes.io/managed-by";

function flux(kind: string, prefix: string): Tool {
  const [name, namespace] = [`${prefix}.toolkit.fluxcd.io/name`, `${prefix}.toolkit.fluxcd.io/namespace`];
  return {
    tool: "Flux",
    claim: (live) => named(`Flux ${kind}`, label(live, name), label(live, namespace)),
    labels: [name, namespace],
  };
}

/** A tool that runs another comes before it, as Flux does before Helm. */
const TOOLS: readonly Tool[] = [
  flux("Kustomization", "kustomize"),
  flux("HelmRelease", "helm"),
  {
    tool: "Argo CD",
    claim: (live) =>
      named("Argo CD application", trackingApplication(live) ?? label(live, "argocd.argoproj.io/instance")),
    labels: ["argocd.argoproj.io/instance"],
    annotations: ["argocd.argoproj.io/tracking-id"],
  },
  {
    tool: "Argo CD",
    // Before 3.0 it tracked by a label that charts set too, so the label alone proves nothing.
    claim: (live) =>
      isManagedBy(live, ARGO_MANAGER) &&
      !annotation(live, "argocd.argoproj.io/tracking-id") &&
      !label(live, "argocd.argoproj.io/instance")
        ? named("Argo CD application", label(live, "app.kubernetes.io/instance"))
        : undefined,
    labels: ["app.kubernetes.io/instance"],
  },
  {
    tool: "Helm",
    // `helm template` renders the label, but only an install adds the annotations.
    claim: (live) =>
      named(
        "Helm release",
        annotation(live, "meta.helm.sh/release-name"),
        annotation(live, "meta.helm.sh/release-namespace"),
      ),
    annotations: ["meta.helm.sh/release-name", "meta.helm.sh/release-namespace"],
  },
  {
    tool: "kapp",
    claim: (live) =>
      hasKappIdentity(live) ? named("kapp app with label", label(live, "kapp.k14s.io/app")) : undefined,
    labels: ["kapp.k14s.io/app", "kapp.k14s.io/association"],
    annotations: ["kapp.k14s.io/identity", "kapp.k14s.io/original", "kapp.k14s.io/original-diff-md5"],
  },
  {
    tool: "ApplySet",
    claim: (live) => named("kubectl ApplySet", label(live, "applyset.kubernetes.io/part-of")),
    labels: ["applyset.kubernetes.io/part-of"],
  },
  {
    tool: "kpt",
    claim: (live) => named("kpt inventory", annotation(live, "config.k8s.io/owning-inventory")),
    annotations: ["config.k8s.io/owning-inventory"],
  },
  {
    tool: "mlp",
    claim: (live) => (label(live, MANAGED_BY) === "mia-platform" ? "mlp" : undefined),
    labels: [MANAGED_BY],
  },
  // From version 2 its field manager is its only trace.
  { tool: "mlp", claim: (live) => (isManagedBy(live, /^mlp$/) ? "mlp" : undefined) },
];

const marksOf = ({ labels = [], annotations = [] }: Tool) => [...labels, ...annotations];
/** Most objects have none of these keys. Then only the tools that leave no key need to be checked. */
const MARK_KEYS = new Set(TOOLS.flatMap(marksOf));
const MARKLESS_TOOLS = TOOLS.filter((tool) => marksOf(tool).length === 0);

/** Controllers copy annotations to the objects that they make, so the id counts only on the object that it names. */
function trackingApplication(live: Resource): string | undefined {
  const id = annotation(live, "argocd.argoproj.io/tracking-id") ?? "";
  const [, application, type, namespace, name] = /^([^:]+):([^:]*):([^/]*)\/(.*)$/.exec(id) ?? [];
  const ref = refOf(live);
  // A cluster-scoped object's id holds the application's namespace.
  const isHere = ref.namespace === "" || namespace === ref.namespace;
  return type === `${ref.group}/${ref.kind}` && name === ref.name && isHere ? application : undefined;
}

function hasKappIdentity(live: Resource): boolean {
  const { group, kind, namespace, name } = refOf(live);
  return (
    annotation(live, "kapp.k14s.io/identity")?.startsWith(`v1;${namespace}/${group}/${kind}/${name};`) ??
    false
  );
}

/** The other deployer that claims a live object. If several do, `marks` holds the marks of them all. */
export function foreignOwner(live: Resource): ForeignOwner | undefined {
  const claims = (hasKeyIn(live, MARK_KEYS) ? TOOLS : MARKLESS_TOOLS).flatMap((tool) => {
    const description = tool.claim(live);
    return description === undefined ? [] : { ...tool, description };
  });
  const [first] = claims;
  if (!first) return undefined;
  const marks = (["labels", "annotations"] as const)
    .flatMap((place) =>
      [...new Set(claims.flatMap((claim) => claim[place] ?? []))].map((key) => ["metadata", place, key]),
    )
    .filter((path) => valueAt(live, path) !== undefined);
  const entries = (live.metadata.managedFields ?? []).filter(
    ({ manager = "" }) => !/^(?:kubectl|davit)/.test(manager),
  );
  const writers = entries
    .filter(({ fieldsV1 }) =>
      marks.some((path) =>
        valueAt(
          fieldsV1,
          path.map((key) => `f:${key}`),
        ),
      ),
    )
    .map(({ manager = "" }) => withoutVersion(manager));
  const managers = entries
    .map(({ manager = "" }) => manager)
    .filter((name) => writers.includes(withoutVersion(name)));
  return {
    tool: first.tool,
    tools: claims.map(({ tool }) => tool),
    managers,
    description: escapeControls(first.description),
    marks,
  };
}

const MANAGEMENT_LABELS = [
  MANAGED_BY,
  "app.kubernetes.io/instance",
  "kapp.k14s.io/app",
  "kapp.k14s.io/association",
];
const MANAGEMENT_ANNOTATIONS = [
  "kubectl.kubernetes.io/last-applied-configuration",
  "davit.dev/mlp-sources",
  "davit.dev/mlp-changed-keys",
];

/** Deployers add these for their own use. They do not prove ownership, and do not count as a change of content. */
export const BOOKKEEPING: readonly FieldPath[] = [
  ...MANAGEMENT_LABELS.map((key) => ["metadata", "labels", key]),
  ...MANAGEMENT_ANNOTATIONS.map((key) => ["metadata", "annotations", key]),
];

const ADOPTABLE = new Set(["kapp", "Helm", "mlp", "Flux", "ApplySet"]);

/** A sentence for an object that a tool claims, if its whole app can be taken over. */
export function adoptionHint({ tool }: ForeignOwner): string | undefined {
  return ADOPTABLE.has(tool)
    ? `To take over its whole app, run davit adopt --from ${tool.toLowerCase()}.`
    : undefined;
}
