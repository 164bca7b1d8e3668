import type { Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";
import {
  type AppInput,
  type AppRecord,
  dueHooks,
  leavesOldPods,
  type Rehearsed,
  resolveInput,
  type Served,
  type Surroundings,
  uidOf,
  type Undeclared,
  undeclaredObjects,
  type World,
} from "@davit/plan/internal";
import { Rehearsal, type RehearsalOptions } from "./rehearsal.ts";
import { gather } from "./requests.ts";
import { readSurroundings } from "./surroundings.ts";

/** What a run is about. */
export interface Scope {
  /** Every app of the run, in order. One that has no input is being removed. */
  readonly records: readonly AppRecord[];
  readonly inputs: readonly AppInput[];
  readonly served: Served;
}

export interface ObserveOptions extends RehearsalOptions {
  /** Whether the run will wait for rollouts. If not, pods are read, to see what they still use. */
  readonly wait?: boolean;
  /** Which of the recorded objects that the input lacks may be pruned. By default, all. */
  readonly prune?: boolean | ((live: Resource) => boolean);
}

/** Reads all that `makePlan` needs: the live objects, the server's dry runs, and what a delete would take along. */
export async function observe(cluster: Cluster, scope: Scope, options: ObserveOptions = {}): Promise<World> {
  const { records, inputs, served } = scope;
  const { wait = true, discarded, signal } = options;
  const isUndo = discarded !== undefined;
  const wanted = resolveInput(inputs, served);
  const rehearsal = new Rehearsal(cluster, scope, options);
  const withoutHooks = await rehearsal.of(wanted);
  const { live } = rehearsal;
  const outOfScope = outOfScopeIn([...live.values()], options);
  const undeclared = undeclaredObjects({
    records,
    inputs,
    rehearsed: withoutHooks,
    live,
    outOfScope,
    discarded,
  });

  const rehearsed = await withDueHooks(rehearsal, withoutHooks, {
    records,
    undeclared,
    isRollback: options.action === "rollback",
    isUndo,
  });
  // An undo only deletes what the pods that it leaves alone have done without.
  const surroundings = await surroundingsOf(
    cluster,
    { rehearsed, undeclared },
    { served, wait: wait && (!outOfScope || isUndo), isUndo, signal },
  );
  return { server: cluster.server, records, inputs, live, rehearsed, outOfScope, discarded, surroundings };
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

/** Around what is to be pruned or recreated. `wait` says whether the run waits for every rollout of the apps. */
function surroundingsOf(
  cluster: Cluster,
  { rehearsed, undeclared }: { rehearsed: readonly Rehearsed[]; undeclared: readonly Undeclared[] },
  { served, wait, isUndo, signal }: { served: Served; wait: boolean; isUndo: boolean; signal?: AbortSignal },
): Promise<Surroundings> {
  const unwanted = undeclared.filter(({ retained }) => !retained);
  const replaced = rehearsed.flatMap(
    ({ draft, dryRun }) => (dryRun?.outcome === "replaceable" && draft.live) || [],
  );
  const asWanted = ({ draft: { ref, desired, skip } }: Rehearsed) => ({
    ref,
    desired,
    skipped: skip !== undefined && skip !== "hook" && !isUndo,
  });
  return readSurroundings(cluster, [...unwanted.map(({ live }) => live), ...replaced], {
    served,
    deleting: unwanted.map(({ entry }) => entry.ref),
    staying: [
      ...rehearsed.flatMap(({ draft }) => draft.live ?? []),
      ...undeclared.flatMap(({ retained, live }) => (retained ? live : [])),
    ],
    pods: unwanted.length > 0 && leavesOldPods(rehearsed.map(asWanted), wait),
    signal,
  });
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
