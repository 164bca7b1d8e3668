import { groupBy, type Resource, refKey, refOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { unlessForbidden } from "@davit/kube/internal";
import {
  type AppInput,
  type AppRecord,
  dueHooks,
  isStuck,
  PODS,
  questionsIn,
  setAtRisk,
  type Rehearsed,
  resolveInput,
  type Served,
  uidOf,
  type Undeclared,
  undeclaredObjects,
  type World,
} from "@davit/plan/internal";
import { Rehearsal, type RehearsalOptions } from "./rehearsal.ts";
import { gather } from "./requests.ts";
import { readSurroundings } from "./surroundings.ts";
import { observeUndo } from "./undoing.ts";

/** What a run is about. */
export interface Scope {
  /** Every app of the run, in order. One that has no input is being removed. */
  readonly records: readonly AppRecord[];
  readonly inputs: readonly AppInput[];
  readonly served: Served;
}

export interface ObserveOptions extends RehearsalOptions {
  /** Whether the run will wait for rollouts. If not, what their old pods use is held. The default is true. */
  readonly wait?: boolean;
  /** For the apps that have no input. */
  readonly policy?: Pick<World, "deletionRules">;
  /** Which of the recorded objects that the input lacks may be pruned. By default, all. */
  readonly prune?: boolean | ((live: Resource) => boolean);
}

/** Reads all that `makePlan` needs: the live objects, the server's dry runs, and what a delete would take along. */
export async function observe(cluster: Cluster, scope: Scope, options: ObserveOptions = {}): Promise<World> {
  const { inputs, served } = scope;
  const { wait, intent, signal, policy: { deletionRules } = {} } = options;
  const rehearsal = new Rehearsal(cluster, scope, options);
  const declared = await rehearsal.of(resolveInput(inputs, served));
  const undo =
    intent?.action === "undo"
      ? await observeUndo(cluster, scope, intent, { live: rehearsal.live, hooks: declared, signal })
      : undefined;
  const { live = rehearsal.live, undoing } = undo ?? {};
  const records = undoing?.records ?? scope.records;
  const withoutHooks = undo ? [...declared, ...undo.rehearsed] : declared;
  const prune = undoing ? (object: Resource) => undoing.made.has(uidOf(object)) : options.prune;
  const outOfScope = outOfScopeIn([...live.values()], { ...options, prune });
  const undeclared = undeclaredObjects({ records, inputs, rehearsed: withoutHooks, live, outOfScope });

  const rehearsed = await withDueHooks(rehearsal, withoutHooks, {
    records,
    undeclared,
    isRollback: intent?.action === "rollback" || undo !== undefined,
    isUndo: undo !== undefined,
  });
  const read = { records, inputs, live, rehearsed, outOfScope, undoing, wait, deletionRules };
  const [surroundings, stuckPods] = await Promise.all([
    readSurroundings(cluster, questionsIn(read, undeclared), { served, signal }),
    readStuckPods(cluster, rehearsed, signal),
  ]);
  return { server: cluster.server, ...read, surroundings, stuckPods };
}

/** Pods are only listed beside a StatefulSet that is not ready. */
async function readStuckPods(cluster: Cluster, rehearsed: readonly Rehearsed[], signal?: AbortSignal) {
  const sets = groupBy(
    rehearsed.flatMap((item) => setAtRisk(item) ?? []),
    ({ live }) => live.metadata.namespace,
  );
  const found = [...sets].map(async ([namespace, some]) => {
    const labelSelector = "statefulset.kubernetes.io/pod-name";
    const { items = [] } =
      (await unlessForbidden(cluster.list(PODS, { namespace, labelSelector, signal }))) ?? {};
    return some.map(
      (set) => [refKey(refOf(set.live)), items.filter((pod) => isStuck(pod, set.live, set))] as const,
    );
  });
  return new Map((await gather(found)).flat());
}

/** Whether an app's hooks run depends on what else changes, so they are rehearsed last. */
async function withDueHooks(
  rehearsal: Rehearsal,
  rehearsed: readonly Rehearsed[],
  {
    records,
    ...scene
  }: {
    records: readonly AppRecord[];
    undeclared: readonly Undeclared[];
    isRollback: boolean;
    isUndo: boolean;
  },
): Promise<readonly Rehearsed[]> {
  const hooks = rehearsed.filter(({ draft }) => draft.skip === "hook");
  if (hooks.length === 0) return rehearsed;
  const entries = records.flatMap((record) => record.entries);
  const redone = new Map<Rehearsed, Rehearsed>();
  for (const record of records) {
    const isOwn = ({ draft }: Rehearsed) => draft.app.name === record.app.name;
    const occasion = dueHooks(record, {
      rehearsed: rehearsed.filter(isOwn),
      entries,
      ...scene,
    });
    if (!occasion) continue;
    await gather(
      hooks.filter(isOwn).map(async (hook) => redone.set(hook, await rehearsal.again(hook, occasion))),
    );
  }
  return rehearsed.map((item) => redone.get(item) ?? item);
}

function outOfScopeIn(
  objects: readonly (Resource | null)[],
  { filter, prune = true }: ObserveOptions,
): Set<string> | undefined {
  if (!filter && prune === true) return undefined;
  const isInScope = (live: Resource) =>
    (typeof prune === "boolean" ? prune : prune(live)) && (filter?.(live) ?? true);
  return new Set(objects.flatMap((live) => (live && !isInScope(live) ? uidOf(live) : [])));
}
