import { compareText, groupBy, refKey } from "@davit/core";
import type { App, Category, Member } from "./app.ts";
import type { BuiltInRule } from "./built-in-rules.ts";
import type { Constraint } from "./graph.ts";
import type { OrderRule } from "./node.ts";

type Operation = OrderRule["operation"];

function constrain(
  subjects: readonly Member[],
  position: OrderRule["position"],
  targets: readonly Member[],
): Constraint {
  const [earlier, later] = position === "before" ? [subjects, targets] : [targets, subjects];
  return { earlier: earlier.map(({ vertex }) => vertex), later: later.map(({ vertex }) => vertex) };
}

export function reverse({ earlier, later }: Constraint): Constraint {
  return { earlier: later, later: earlier };
}

/** Files each member under each of its keys, once, in the members' order. */
function fileUnder(
  members: readonly Member[],
  keysOf: (member: Member) => readonly (string | undefined)[],
): Map<string, Member[]> {
  const filed = new Map<string, Member[]>();
  for (const member of members) {
    for (const key of keysOf(member)) {
      if (key === undefined) continue;
      const others = filed.get(key);
      if (!others) filed.set(key, [member]);
      else if (others.at(-1) !== member) others.push(member);
    }
  }
  return filed;
}

/** In the direction of applying. */
export function dependencyConstraints({ members, byId }: App): Constraint[] {
  return members.flatMap((member) => {
    if (!member.node.dependsOn?.length) return [];
    const targets = member.node.dependsOn.flatMap(
      (ref) =>
        byId.get(refKey(ref)) ??
        byId.get(refKey({ ...ref, namespace: ref.namespace || member.ref.namespace })) ??
        [],
    );
    return constrain(
      [member],
      "after",
      [...new Set(targets)].sort((left, right) => left.vertex - right.vertex),
    );
  });
}

/** Each stage waits for all the earlier ones, and not for the last alone, whose members may have given way. */
export function stageConstraints({ members }: App): Constraint[] {
  if (members.every(({ node }) => !node.stage)) return [];
  const sorted = members.toSorted(compareStages);
  const starts = [...sorted.entries()]
    .filter(([index, member]) => compareStages(sorted[index - 1] ?? member, member) !== 0)
    .map(([index]) => index);
  return starts.map((start, index) =>
    constrain(sorted.slice(start, starts[index + 1]), "after", sorted.slice(0, start)),
  );
}

function compareStages(
  { node: { stage: left = [] } }: Member,
  { node: { stage: right = [] } }: Member,
): number {
  const length = Math.max(left.length, right.length);
  return Array.from({ length }, (_, index) => (left[index] ?? 0) - (right[index] ?? 0)).find(Boolean) ?? 0;
}

/** One constraint for all the objects that carry the same rule. The optional ones come strongest first. */
export function userConstraints(
  app: App,
  operation: Operation,
): { required: Constraint[]; optional: Constraint[] } {
  const carried = app.members.flatMap((member) =>
    (member.node.rules ?? [])
      .filter((rule) => rule.operation === operation)
      .map((rule) => ({ member, rule })),
  );
  const groups = fileUnder(carried.length > 0 ? app.members : [], ({ node, ref }) => [
    ...(node.groups ?? []),
    `kind:${ref.kind}`,
  ]);
  const all = [...groupBy(carried, ({ rule }) => `${rule.priority} ${rule.position} ${rule.group}`)]
    .sort(([left], [right]) => compareText(left, right))
    .map(([, carriers]) => {
      const { position, group, priority } = carriers[0].rule;
      const subjects = [...new Set(carriers.map(({ member }) => member))];
      return { priority, ...constrain(subjects, position, groups.get(group) ?? []) };
    });
  return {
    required: all.filter(({ priority }) => priority === undefined),
    optional: all
      .filter(({ priority }) => priority !== undefined)
      .sort((left, right) => (right.priority ?? 0) - (left.priority ?? 0)),
  };
}

export function builtInConstraints(
  app: App,
  operation: Operation,
  rules: readonly BuiltInRule[],
): Constraint[] {
  return rules.flatMap((rule) => {
    if (rule.operation === operation) return expand(app, rule);
    return operation === "delete" && !rule.oneWay ? expand(app, rule).map(reverse) : [];
  });
}

function expand(app: App, { subjects: carriers, position, groups, only }: BuiltInRule): Constraint[] {
  const membersOf = (categories: readonly Category[]) =>
    ([] as Member[]).concat(...categories.map((category) => app.byCategory.get(category) ?? []));
  const targets = membersOf(groups);
  if (targets.length === 0) return [];
  const subjects = membersOf(carriers).filter(({ node }) => node.builtInRules !== false);
  if (!only) return [constrain(subjects, position, targets)];

  const subjectsByKey = fileUnder(subjects, (subject) => only.subjectKeys(subject, app));
  if (subjectsByKey.size === 0) return [];
  const targetsByKey = fileUnder(targets, (target) => only.targetKeys(target, app));
  return [...subjectsByKey].map(([key, linked]) => constrain(linked, position, targetsByKey.get(key) ?? []));
}
