import { type GroupKind, invalidOption, type Ref } from "@davit/core";

/** kubectl's abbreviations for the kinds that are named most often. */
const SHORT_NAMES = new Map([
  ["pvc", "persistentvolumeclaim"],
  ["pv", "persistentvolume"],
  ["ns", "namespace"],
  ["crd", "customresourcedefinition"],
  ["cm", "configmap"],
  ["sts", "statefulset"],
  ["deploy", "deployment"],
  ["ds", "daemonset"],
  ["cj", "cronjob"],
  ["svc", "service"],
  ["sa", "serviceaccount"],
  ["ing", "ingress"],
]);

/** Reads `KIND` or `KIND/NAME`. The kind may be plural and have its group, in any letter case. There are no wildcards. */
export function selectorOf(text: string): (ref: Ref) => boolean {
  const [, written, name] = /^([A-Za-z][A-Za-z0-9.-]*)(?:\/([^/]+))?$/.exec(text) ?? [];
  if (written === undefined) {
    throw invalidOption(
      `${JSON.stringify(text)} is not KIND or KIND/NAME.`,
      "Write it like PersistentVolumeClaim/data.",
    );
  }
  const kind = SHORT_NAMES.get(written.toLowerCase()) ?? written.toLowerCase();
  const isKind = (other: GroupKind) =>
    spellingsOf(other.kind.toLowerCase()).some((form) => form === kind || `${form}.${other.group}` === kind);
  return (ref) => isKind(ref) && (name === undefined || name === ref.name);
}

function spellingsOf(kind: string): string[] {
  return [kind, `${kind}s`, `${kind}es`, kind.replace(/y$/, "ies")];
}

export function selectorFor({ kind, name }: Ref): string {
  return `${kind}/${name}`;
}
