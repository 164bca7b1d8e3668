import { objectAt, type Ref, type Resource, valueAt } from "@davit/core";

export const KEEP = "davit.dev/keep";
export const RECREATE = "davit.dev/recreate";
export const WAIT = "davit.dev/wait";
export const DEPENDS_ON = "config.kubernetes.io/depends-on";
export const CHANGE_GROUP = "kapp.k14s.io/change-group";
export const CHANGE_RULE = "kapp.k14s.io/change-rule";
export const DELETE_STRATEGY = "kapp.k14s.io/delete-strategy";
export const DISABLE_WAIT = "kapp.k14s.io/disable-wait";
export const DISABLE_BUILT_IN_RULES = "kapp.k14s.io/disable-default-change-group-and-rules";

type Place = "annotations" | "labels";

/** An annotation or a label as text, even where YAML made a boolean or null of it. */
export function textAt(resource: Resource, place: Place, key: string): string | undefined {
  const value = valueAt(resource, ["metadata", place, key]);
  if (value === undefined) return undefined;
  return typeof value === "object" ? "" : String(value);
}

export function keysAt(resource: Resource, place: Place): string[] {
  return Object.keys(objectAt(resource, ["metadata", place]));
}

/** kapp repeats some annotations by adding `.anything` to the key. */
export function withoutSuffix(key: string): string {
  return /^kapp\.k14s\.io\/(?:change-group|change-rule|versioned-explicit-ref)(?=\.)/.exec(key)?.[0] ?? key;
}

const isNot =
  (...refusals: string[]) =>
  (value: string) =>
    !refusals.includes(value);

/** Values arrive trimmed and in lower case. A value that is not understood keeps: that is the safe mistake. */
const KEEP_MARKS: readonly { key: string; keeps: (value: string) => boolean; alsoLabel?: true }[] = [
  { key: KEEP, keeps: isNot("false"), alsoLabel: true },
  { key: "helm.sh/resource-policy", keeps: isNot("false", "delete") },
  { key: DELETE_STRATEGY, keeps: isNot("false", "") },
  { key: "cli-utils.sigs.k8s.io/on-remove", keeps: isNot("false", "delete") },
  { key: "client.lifecycle.config.k8s.io/deletion", keeps: isNot("false", "delete") },
  // These two are worded the other way round, so "false" keeps.
  { key: "kustomize.toolkit.fluxcd.io/prune", keeps: isNot("enabled"), alsoLabel: true },
  { key: "kustomize.toolkit.fluxcd.io/reconcile", keeps: isNot("enabled"), alsoLabel: true },
  { key: "kustomize.toolkit.fluxcd.io/ssa", keeps: (value) => value === "ignore", alsoLabel: true },
  {
    key: "argocd.argoproj.io/sync-options",
    keeps: (value) =>
      value.split(",").some((option) => /^(?:prune|delete)=(?!true$)/.test(option.replace(/\s/g, ""))),
  },
];

/** The first annotation, ours or another tool's, that says never to delete this object. */
export function keepMark(resource: Resource): string | undefined {
  return KEEP_MARKS.find(({ key, keeps, alsoLabel }) => {
    const says = (place: Place) => {
      const value = textAt(resource, place, key);
      return value !== undefined && keeps(value.trim().toLowerCase());
    };
    return says("annotations") || (alsoLabel && says("labels"));
  })?.key;
}

const DEPENDENCY = /^([^/\s]*)\/(?:namespaces\/([^/\s]+)\/)?([^/\s]+)\/([^/]+)$/;

/** The items of a depends-on list, each with its identity if it is well formed. */
export function parseDependsOn(value: string): { text: string; ref: Ref | undefined }[] {
  return value
    .split(",")
    .map((item) => item.trim())
    .filter((text) => text !== "")
    .map((text) => {
      const [whole, group = "", namespace = "", kind = "", name = ""] = DEPENDENCY.exec(text) ?? [];
      return { text, ref: whole === undefined ? undefined : { group, kind, namespace, name } };
    });
}
