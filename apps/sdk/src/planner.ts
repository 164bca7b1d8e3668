import { refKey } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { gather, type Query, readObjects, readSurroundings, rehearse } from "@davit/observe";
import {
  type AppId,
  type AppRecord,
  draftOf,
  ledgerOf,
  liveAt,
  makePlan,
  markOf,
  type Plan,
  resolveInput,
  type Served,
  selectorOf,
  unwantedObjects,
  type Wanted,
} from "@davit/plan";
import type { Input } from "./input.ts";
import type { PlanningOptions } from "./options.ts";

/** What a command is about. An app that has a record and no input is being removed. */
export interface Scope {
  readonly group?: AppId;
  readonly records: readonly AppRecord[];
  readonly input: Input;
  readonly served: Served;
}

export const NO_INPUT: Input = { apps: [], warnings: [], skipped: [] };

/** Reads the world, asks the server, and decides. Every command that changes objects plans through here. */
export async function planScope(
  cluster: Cluster,
  scope: Scope,
  options: PlanningOptions & { signal?: AbortSignal },
): Promise<Plan> {
  const { group, records, input, served } = scope;
  const { recreate = false, takeOwnership = false, validate = true, wait = true, signal } = options;
  const { forceConflicts = true, allowEmpty = false, allowMassDelete = false, allowDelete = [] } = options;
  // A mistyped selector is refused even when nothing is held.
  for (const selector of allowDelete) selectorOf(selector);

  const wanted = resolveInput(input.apps, served);
  const marks = records.map(({ app }) => markOf(app));
  const live = await readObjects(cluster, queriesFor(wanted, records), { served, marks, signal });

  const ledger = ledgerOf(records);
  const rehearsed = await gather(
    wanted.map((object) => {
      const redraft = (now: ReturnType<typeof liveAt>) =>
        draftOf(object, now, ledger, { recreate, takeOwnership, validate });
      return rehearse(cluster, redraft(liveAt(live, object.ref)), { redraft, signal });
    }),
  );

  const unwanted = unwantedObjects(
    records,
    rehearsed.map(({ draft }) => draft),
    live,
  );
  const replaced = rehearsed.flatMap(({ draft, dryRun }) =>
    draft.live && dryRun?.outcome === "replaceable" ? [draft.live] : [],
  );
  const surroundings = await readSurroundings(
    cluster,
    [...unwanted.map((candidate) => candidate.live), ...replaced],
    {
      served,
      deleting: unwanted.map(({ entry }) => entry.ref),
      pods: !wait,
      signal,
    },
  );

  const { apps: inputs, warnings, skipped } = input;
  return makePlan(
    { server: cluster.server, group, records, inputs, live, rehearsed, surroundings, warnings, skipped },
    { forceConflicts, allowEmpty, allowMassDelete, allowDelete },
  );
}

export function queriesFor(wanted: readonly Wanted[], records: readonly AppRecord[]): Query[] {
  const queries = new Map<string, Query>();
  for (const { ref, plural } of records.flatMap(({ entries }) => entries)) {
    queries.set(refKey(ref), { ref, plural, recorded: true });
  }
  for (const { ref, type } of wanted) {
    queries.set(refKey(ref), {
      ref,
      plural: type.plural,
      version: type.version,
      recorded: queries.has(refKey(ref)),
    });
  }
  return [...queries.values()];
}
