import type { Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";
import {
  type AppInput,
  type AppRecord,
  dueHooks,
  questionsIn,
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
  const { records, inputs, served } = scope;
  const { wait, discarded, signal, policy: { deletionRules } = {} } = options;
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
  const read = { records, inputs, live, rehearsed, outOfScope, discarded, wait, deletionRules };
  const surroundings = await readSurroundings(cluster, questionsIn(read, undeclared), { served, signal });
  return { server: cluster.server, ...read, surroundings };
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
