import type { Policy } from "@davit/config";
import { groupBy, type GroupKind, kindKey, type Matcher } from "@davit/core";

const DEFINITIONS = new Set([
  "CustomResourceDefinition.apiextensions.k8s.io",
  "Namespace",
  "ClusterRole.rbac.authorization.k8s.io",
]);

/** An object is in the first stage that has its kind. */
const STAGES: readonly { has: (kind: GroupKind, custom: readonly GroupKind[]) => boolean; awaited?: true }[] =
  [
    { has: (kind) => DEFINITIONS.has(kindKey(kind)), awaited: true },
    { has: ({ kind }) => kind.endsWith("Class"), awaited: true },
    { has: (kind, custom) => custom.some((other) => kindKey(other) === kindKey(kind)) },
    { has: () => true },
  ];

/** Whether the later stages wait until objects of this kind are ready. */
export function isAwaitedStage(kind: GroupKind): boolean {
  return STAGES.some(({ has, awaited }) => awaited && has(kind, []));
}

/** The stages as ordering rules. They give way to what an object cannot do without, and to its own annotations. */
export function stagePolicy(kinds: readonly GroupKind[], custom: readonly GroupKind[]): Partial<Policy> {
  const distinct = [...groupBy(kinds, kindKey).values()].map(([first]) => first);
  const byStage = groupBy(distinct, (kind) => STAGES.findIndex(({ has }) => has(kind, custom)));
  const stages = STAGES.map((_, index) => {
    const of = (byStage.get(index) ?? []).map(({ group, kind }): Matcher => ({ type: "is", group, kind }));
    return { match: { type: "any", of } as const, group: `davit.dev/stage-${index + 1}` };
  });
  return {
    groupBindings: stages,
    ruleBindings: stages.map(({ match }, index) => ({
      match,
      rules: stages
        .slice(0, index)
        .map(({ group }) => ({ operation: "apply", position: "after", group, priority: 0 })),
    })),
  };
}
