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
  uidOf,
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
  /** A rollback has hooks of its own. */
  readonly action?: string;
}

/** Reads all that `makePlan` needs: the live objects, the server's dry runs, and what a delete would take along. */
export async function observe(cluster: Cluster, scope: Scope, options: ObserveOptions = {}): Promise<World> {
  const { records, inputs, served } = scope;
  const { wait = true, discarded, signal } = options;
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

  const hooks = withoutHooks.filter(({ draft }) => draft.skip === "hook");
  const redone = new Map<Rehearsed, Rehearsed>();
  for (const record of hooks.length > 0 ? records : []) {
    const isOwn = ({ draft }: Rehearsed) => draft.app.name === record.app.name;
    const occasion = dueHooks(record, {
      rehearsed: withoutHooks.filter(isOwn),
      undeclared,
      isRollback: options.action === "rollback",
    });
    await gather(
      hooks
        .filter((hook) => occasion && isOwn(hook))
        .map(async (hook) => redone.set(hook, await rehearsal.again(hook, occasion))),
    );
  }
  const rehearsed = withoutHooks.map((item) => redone.get(item) ?? item);

  const unwanted = undeclared.filter(({ retained }) => !retained);
  const replaced = rehearsed.flatMap(
    ({ draft, dryRun }) => (dryRun?.outcome === "replaceable" && draft.live) || [],
  );
  const surroundings = await readSurroundings(
    cluster,
    [...unwanted.map((candidate) => candidate.live), ...replaced],
    {
      served,
      deleting: unwanted.map(({ entry }) => entry.ref),
      staying: [
        ...rehearsed.flatMap(({ draft }) => draft.live ?? []),
        ...undeclared.flatMap((object) => (object.retained ? object.live : [])),
      ],
      pods:
        unwanted.length > 0 &&
        leavesOldPods(
          rehearsed.map(({ draft: { ref, desired, skip } }) => ({
            ref,
            desired,
            skipped: skip !== undefined && skip !== "hook",
          })),
          wait && !outOfScope,
        ),
      signal,
    },
  );
  return { server: cluster.server, records, inputs, live, rehearsed, outOfScope, discarded, surroundings };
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
