import { type Resource, refKey, splitApiVersion } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { unlessForbidden } from "@davit/kube/internal";
import {
  copiesToUndo,
  type LiveObjects,
  markOf,
  neighboursOf,
  type Rehearsed,
  typeLookup,
  type Undo,
  type Undoing,
  undoingOf,
} from "@davit/plan/internal";
import { readObjects } from "./objects.ts";
import { gather, targetOf } from "./requests.ts";
import { dryRunRestore } from "./restoring.ts";
import type { Scope } from "./world.ts";

interface Options {
  /** The recorded objects. */
  readonly live: LiveObjects;
  readonly hooks: readonly Rehearsed[];
  readonly signal?: AbortSignal;
}

/** Reads the objects of a journal and what they are tied to, and asks the server about each write of the undo. */
export async function observeUndo(
  cluster: Cluster,
  scope: Scope,
  undo: Undo,
  { live: recorded, hooks, signal }: Options,
): Promise<{ undoing: Undoing; live: LiveObjects; rehearsed: Rehearsed[] }> {
  const { records, served } = scope;
  const lookUp = typeLookup(served);
  const copies = copiesToUndo(undo).map(({ copy }) => copy);
  const queries = copies
    .filter(({ ref, before }) => {
      const known = recorded.get(refKey(ref));
      return known === undefined || (known && before && known.apiVersion !== before.apiVersion);
    })
    .map(({ ref, plural, before }) => ({
      ref,
      plural,
      version: before ? splitApiVersion(before.apiVersion).version : "",
      recorded: false,
    }));
  const marks = records.map(({ app }) => markOf(app));
  const live = new Map([...recorded, ...(await readObjects(cluster, queries, { served, marks, signal }))]);

  const neighbours = new Map(
    copies.flatMap((copy) => neighboursOf(copy, lookUp)).map((ref) => [refKey(ref), ref]),
  );
  await gather(
    [...neighbours]
      .filter(([key]) => !live.has(key))
      .map(async ([key, ref]) => {
        const type = lookUp(ref);
        const reading = type ? cluster.get(targetOf({ type, ref }), { signal }) : Promise.resolve(undefined);
        const found: Resource | null | undefined = await unlessForbidden(reading.then((one) => one ?? null));
        if (found !== undefined) live.set(key, found);
      }),
  );

  const undoing = undoingOf(undo, {
    ...scope,
    live,
    hooks: new Set(hooks.map(({ draft }) => refKey(draft.ref))),
  });
  const rehearsed = await gather(
    undoing.drafts.map(async (draft) => ({
      draft,
      dryRun: draft.needsDryRun ? await dryRunRestore(cluster, draft, signal) : undefined,
    })),
  );
  return { undoing, live, rehearsed };
}
