import { orderOf, type Policy } from "@davit/config";
import { compareText, groupBy, kindKey, kindOf, type Ref, refKey, refOf, type Resource } from "@davit/core";
import { orderApplies, orderDeletes, type OrderNode, type Step } from "@davit/order";
import { runsOnce } from "@davit/status";
import type { Candidate } from "./guard/gate.ts";
import { isWrite, type Phase, type Upsert } from "./model/change.ts";
import { CONTAINER_KINDS, crdRef, namespaceRef } from "./model/kinds.ts";
import type { AppPlan, Plan } from "./model/plan.ts";
import type { Draft } from "./writes/draft.ts";

/** `phases` has the hooks that run. Of those with one weight, the Jobs and Pods come last, one at a time and by name. */
function nodesOf(
  resources: readonly Resource[],
  policy: Policy,
  phases: ReadonlyMap<Resource, Phase> = new Map(),
): OrderNode[] {
  const inTurn = [...phases]
    .flatMap(([resource, phase]) => (phase !== "with" && runsOnce(resource) ? [resource] : []))
    .sort((left, right) => compareText(left.metadata.name, right.metadata.name));
  return resources.map((resource) => {
    const node = orderOf(resource, policy, phases.get(resource));
    const turn = inTurn.indexOf(resource) + 1;
    return turn > 0 ? { ...node, stage: [...(node.stage ?? []), turn] } : node;
  });
}

/** What could not be validated yet comes after that which it waits for, unless its author's own order says otherwise. */
function afterTheirCauses(
  nodes: readonly OrderNode[],
  deferred: ReadonlyMap<string, Ref>,
): readonly OrderNode[] {
  if (deferred.size === 0) return nodes;
  const causes = new Set([...deferred.values()].map(refKey));
  return nodes.map((node) => {
    const key = refKey(refOf(node.resource));
    const cause = deferred.get(key);
    const rule =
      cause && ({ operation: "apply", position: "after", group: refKey(cause), priority: -1 } as const);
    const groups = causes.has(key) ? [...(node.groups ?? []), key] : node.groups;
    return { ...node, groups, rules: rule ? [...(node.rules ?? []), rule] : node.rules };
  });
}

/** The step at which an app of a project starts, and that at which any app is ready. */
export const startOf = (app: string) => `#${app}#start`;
export const endOf = (app: string) => `#${app}`;

/** Each app's own graph. It starts when those that it needs are ready, which in a group is the member before it. */
export function scheduleApplies(
  apps: readonly AppPlan[],
  draftsByApp: ReadonlyMap<string, readonly Draft[]>,
  changes: readonly Upsert[],
): Step[] {
  // Everything comes after its Namespace and CRD anyway.
  const deferred = new Map(
    changes.flatMap((change) =>
      "deferred" in change && change.deferred && !CONTAINER_KINDS.has(kindKey(change.deferred))
        ? [[refKey(change.ref), change.deferred] as const]
        : [],
    ),
  );
  const causesOf = causesIn(apps.length > 1 ? changes : []);
  const changesOf = groupBy(changes, ({ app }) => app);
  const steps = new Map<string, Step>();
  let previous: string[] = [];
  for (const { record, policy, needs } of apps) {
    const { name } = record.app;
    const drafts = draftsByApp.get(name) ?? [];
    const resources = drafts.map(({ desired }) => desired);
    const phases = new Map(
      drafts.flatMap(({ desired, phase }) => (phase ? [[desired, phase] as const] : [])),
    );
    if (needs) steps.set(startOf(name), { id: startOf(name), after: needs.map(endOf) });
    const start = needs ? [startOf(name)] : previous;
    const scoped = (id: string) => (id.startsWith("#") ? `#${name}${id}` : id);
    // With nothing to write, order is only needed to find a cycle, which a Config can bring without changing any object.
    const all = changesOf.get(name);
    const needsNoOrder =
      policy.ruleBindings.length + policy.groupBindings.length === 0 &&
      all?.every((change) => change.op === "unchanged" && !change.stuckPods);
    const graph = needsNoOrder
      ? (all ?? [])
          .filter((change) => !isDone(change))
          .map(({ ref }) => refKey(ref))
          .sort()
          .map((id) => ({ id, after: [] }))
      : orderApplies(afterTheirCauses(nodesOf(resources, policy, phases), deferred));
    const own = graph.map(({ id, after }) => {
      const others = (causesOf.get(id) ?? []).filter((cause) => needs && steps.has(cause));
      return { id: scoped(id), after: [...(after.length > 0 ? after.map(scoped) : start), ...others] };
    });
    const end = { id: endOf(name), after: [...start, ...own.map(({ id }) => id)] };
    for (const step of [...own, end]) steps.set(step.id, step);
    previous = [end.id];
  }
  return [...steps.values()];
}

/** Whether a run has nothing to wait for in it, and nothing to say of it. */
function isDone(change: Upsert): boolean {
  if (change.op !== "unchanged") return false;
  const { state, paused, silent } = change.readiness;
  return state === "ready" && !paused && !silent;
}

/** By the key of each write, the writes without which the server may refuse it. They count even where no need says so. */
function causesIn(changes: readonly Upsert[]): Map<string, string[]> {
  const writes = changes.filter(isWrite);
  const written = new Set(writes.map(({ ref }) => refKey(ref)));
  return new Map(
    writes.map((change) => {
      const causes = [
        namespaceRef(change.ref.namespace),
        crdRef(change.type),
        ...(("deferred" in change && change.deferred && [change.deferred]) || []),
      ];
      return [refKey(change.ref), [...new Set(causes.map(refKey))].filter((key) => written.has(key))];
    }),
  );
}

/** The delete hooks of the apps that go, members in reverse. */
export function scheduleDeleteHooks(
  ending: readonly AppPlan[],
  draftsByApp: ReadonlyMap<string, readonly Draft[]>,
): Plan["deleteHooks"] {
  const stepsOf = (phase: Phase) => {
    const own = [...draftsByApp].map(
      ([app, drafts]) => [app, drafts.filter((draft) => draft.phase === phase)] as const,
    );
    return scheduleApplies(
      ending.toReversed().map((app) => ({ ...app, needs: undefined })),
      new Map(own),
      [],
    );
  };
  return ending.length > 0 ? { pre: stepsOf("pre"), post: stepsOf("post") } : undefined;
}

/** Members in reverse. A Namespace or CRD may have any member's objects in it, so in a group those go last. */
export function scheduleDeletes(apps: readonly AppPlan[], doomed: readonly Candidate[]): string[][] {
  const byApp = groupBy(doomed, ({ app }) => app.name);
  const nodes = apps.toReversed().map(({ record, policy }) => {
    const resources = (byApp.get(record.app.name) ?? []).map(({ live }) => live);
    return nodesOf(resources, policy);
  });
  if (nodes.length === 1) return orderDeletes(nodes.flat());
  const isContainer = ({ resource }: { resource: Resource }) => CONTAINER_KINDS.has(kindOf(resource));
  return [
    ...nodes.flatMap((own) => orderDeletes(own.filter((node) => !isContainer(node)))),
    ...orderDeletes(nodes.flat().filter(isContainer)),
  ];
}
