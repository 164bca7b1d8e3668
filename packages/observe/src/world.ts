import type { Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";
import {
  type AppInput,
  type AppRecord,
  type DraftOptions,
  draftOf,
  leavesOldPods,
  ledgerOf,
  liveAt,
  markOf,
  resolveInput,
  type Served,
  unwantedObjects,
  type World,
} from "@davit/plan";
import { rehearse } from "./dry-run.ts";
import { queriesFor, readObjects } from "./objects.ts";
import { gather } from "./requests.ts";
import { readSurroundings } from "./surroundings.ts";

/** What a run is about. */
export interface Scope {
  /** Every app of the run, in order. One that has no input is being removed. */
  readonly records: readonly AppRecord[];
  readonly inputs: readonly AppInput[];
  readonly served: Served;
}

export interface ObserveOptions extends Partial<DraftOptions> {
  /** Whether the run will wait for rollouts. If not, pods are read, to see what they still use. */
  readonly wait?: boolean;
  readonly signal?: AbortSignal;
}

/** Reads all that `makePlan` needs: the live objects, the server's dry runs, and what a delete would take along. */
export async function observe(cluster: Cluster, scope: Scope, options: ObserveOptions = {}): Promise<World> {
  const { records, inputs, served } = scope;
  const { recreate = false, takeOwnership = false, validate = true, wait = true, signal } = options;
  const wanted = resolveInput(inputs, served);
  const marks = records.map(({ app }) => markOf(app));
  const entries = records.flatMap((record) => record.entries);
  const live = await readObjects(cluster, queriesFor(entries, wanted), { served, marks, signal });

  const ledger = ledgerOf(records);
  const rehearsed = await gather(
    wanted.map((object) => {
      const redraft = (now?: Resource) => draftOf(object, now, ledger, { recreate, takeOwnership, validate });
      return rehearse(cluster, redraft(liveAt(live, object.ref)), { redraft, signal });
    }),
  );

  const unwanted = unwantedObjects(
    records,
    rehearsed.map(({ draft }) => draft),
    live,
  );
  const replaced = rehearsed.flatMap(
    ({ draft, dryRun }) => (dryRun?.outcome === "replaceable" && draft.live) || [],
  );
  const surroundings = await readSurroundings(
    cluster,
    [...unwanted.map((candidate) => candidate.live), ...replaced],
    {
      served,
      deleting: unwanted.map(({ entry }) => entry.ref),
      staying: rehearsed.flatMap(({ draft }) => draft.live ?? []),
      pods: unwanted.length > 0 && leavesOldPods(wanted, wait),
      signal,
    },
  );
  return { server: cluster.server, records, inputs, live, rehearsed, surroundings };
}
