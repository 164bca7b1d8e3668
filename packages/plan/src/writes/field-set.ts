import {
  formatPath,
  groupBy,
  hasFields,
  isObject,
  type Json,
  type JsonObject,
  parseJson,
  stringifyJson,
} from "@davit/core";

/** One member of a managedFields set: steps such as `f:spec`, `k:{"name":"web"}` or `v:"finalizer"`. */
export type Member = readonly string[];

export function membersOf(tree: Json | undefined, prefix: Member = []): Member[] {
  if (!isObject(tree)) return [];
  const entries = Object.entries(tree);
  if (entries.length === 0) return prefix.length > 0 ? [prefix] : [];
  return entries.flatMap(([key, inner]) => (key === "." ? [prefix] : membersOf(inner, [...prefix, key])));
}

export function treeOf(members: readonly Member[]): JsonObject {
  const deeper = members.filter((member) => member.length > 0);
  const branches = groupBy(deeper, ([step = ""]) => step);
  const itself = branches.size > 0 && members.some((member) => member.length === 0);
  return Object.fromEntries([
    ...(itself ? [[".", {}] as const] : []),
    ...[...branches].map(([step, same]) => [step, treeOf(same.map((member) => member.slice(1)))] as const),
  ]);
}

export function memberAt(path: readonly (string | number)[]): Member {
  return path.map((key) => `f:${key}`);
}

export function isWithin(member: Member, prefix: Member): boolean {
  return prefix.every((step, index) => member[index] === step);
}

/** The fields by which a `k:` step picks its list item. */
export function keyFields(step: string): JsonObject {
  const key = parseJson(step.slice(2));
  return isObject(key) ? key : {};
}

/** Whether a step into a list is the one for this item. */
export function picks(step: string, item: Json): boolean {
  return step.startsWith("k:") ? hasFields(item, keyFields(step)) : step === `v:${stringifyJson(item)}`;
}

/** `spec.containers[name=web].image` */
export function formatMember(member: Member): string {
  const steps = member.map((step) => {
    if (step.startsWith("f:")) return formatPath(["_", step.slice(2)]).slice(1);
    if (!step.startsWith("k:")) return `[${step.slice(2)}]`;
    const pairs = Object.entries(keyFields(step)).map(
      ([key, value]) => `${key}=${typeof value === "string" ? value : stringifyJson(value)}`,
    );
    return `[${pairs.join(",")}]`;
  });
  return steps.join("").replace(/^\./, "");
}
