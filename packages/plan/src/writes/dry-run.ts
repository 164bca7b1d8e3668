import {
  DavitError,
  equalJson,
  formatRef,
  type Refusal,
  refusalOf,
  type Resource,
  type Served,
  withValue,
} from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import type { Settings } from "../model/intent.ts";
import { liveAt } from "../model/live.ts";
import { FIELD_MANAGER } from "../model/mark.ts";
import { type Port, queriesFor } from "../model/port.ts";
import { changesContent } from "./content.ts";
import type { DryRun } from "./decide.ts";
import type { Absent, Draft, Present } from "./draft.ts";
import { immutableFields } from "./immutable.ts";
import { leftoversOf } from "./leftovers.ts";
import { afterHandover, guessApplied, mergeLocally } from "./preview.ts";
import { withLiveReplicas } from "./rebase-onto.ts";
import { applyManifest, isStale } from "./requests.ts";

const MOST_ATTEMPTS = 10;

/** Repeats a dry run on a newer read for as long as its precondition fails. */
export async function whileChanging<T>(
  { wanted, served, live: first }: { wanted: Wanted; served: Served; live: Resource | undefined },
  port: Port,
  attempt: (live: Resource | undefined) => Promise<T>,
): Promise<T> {
  const { ref } = wanted;
  let live = first;
  for (let count = 0; count < MOST_ATTEMPTS; count++) {
    try {
      return await attempt(live);
    } catch (error) {
      if (!isStale(error)) throw error;
      live = liveAt(await port.read(queriesFor([], [wanted]), { served, marks: [] }), ref);
    }
  }
  throw new DavitError({
    code: "STALE_PLAN",
    message: `${formatRef(ref)} keeps changing while it is being planned.`,
    hint: "Find what writes to it with `kubectl get --show-managed-fields -o yaml`.",
    ref,
  });
}

/** Asks the server what a draft would do. With `approximate`, a local merge stands in where that is forbidden. */
export async function dryRun(draft: Draft, port: Port, { approximate }: Settings): Promise<DryRun> {
  const answer = await (draft.live ? dryRunChange(draft, port) : dryRunCreate(draft, port));
  // Admission answers 403 too, and that is a verdict on the object.
  const { status, message = "" } = "refusal" in answer ? answer.refusal : {};
  if (!approximate || status !== 403 || !/ cannot \w+ resource/.test(message)) return answer;
  if (!draft.live) return { outcome: "accepted", preview: draft.desired, local: true };
  const { rebased, live, handover } = draft;
  return { outcome: "accepted", preview: guessApplied(rebased, live), handover, local: true };
}

const requestFor = ({ type, ref }: Draft, body: Resource) => ({
  type,
  ref,
  body,
  fieldManager: FIELD_MANAGER,
});

async function dryRunCreate(draft: Absent, port: Port): Promise<DryRun> {
  const { desired, terminating } = draft;
  const { refusal } = await answerTo(
    terminating
      ? port.dryRun({ verb: "create", ...requestFor(draft, desired) })
      : applyManifest(port.dryRun, draft, desired),
  );
  // The name is only checked once the object has been found valid.
  if (!refusal || refusal.reason === "AlreadyExists") return { outcome: "accepted", preview: desired };
  return { outcome: "refused", refusal };
}

async function dryRunChange(draft: Present, port: Port): Promise<DryRun> {
  if (draft.recreate === "always") return dryRunRecreate(draft, [], port);
  const update = await dryRunUpdate(draft, port);
  const immutable = update.outcome === "refused" ? immutableFields(draft.ref, update.refusal) : undefined;
  const isAsked =
    draft.recreate === "if-changed" &&
    update.outcome === "accepted" &&
    changesContent({ draft, dryRun: update });
  return (immutable && draft.recreate) || isAsked ? dryRunRecreate(draft, immutable ?? [], port) : update;
}

export async function dryRunRecreate(
  draft: Present,
  immutable: readonly string[],
  port: Port,
): Promise<DryRun> {
  const { live, rebased } = draft;
  const { objection, preview } = await port.dryRunRecreate(
    requestFor(draft, withLiveReplicas(rebased, live)),
    live,
  );
  return objection
    ? { outcome: "irreplaceable", refusal: objection }
    : { outcome: "replaceable", immutable, preview };
}

async function dryRunUpdate(draft: Present, port: Port): Promise<DryRun> {
  const { live, rebased } = draft;
  const { result: applied, refusal } = await answerTo(
    applyManifest(port.dryRun, draft, rebased, live.metadata),
  );
  if (refusal && immutableFields(draft.ref, refusal)) return { outcome: "refused", refusal };

  const handover = refusal ? leftoversOf(draft, refusal) : draft.handover;
  if (!handover)
    return refusal ? { outcome: "refused", refusal } : { outcome: "accepted", applied, preview: applied };
  const merged = applied ? afterHandover(applied, handover) : mergeLocally(rebased, live, handover);
  if (applied && equalJson(merged, withValue(applied, ["metadata", "managedFields"], undefined)))
    return { outcome: "accepted", applied, preview: applied, handover };
  const replaced = await answerTo(port.dryRun({ verb: "replace", ...requestFor(draft, merged) }));
  if (!replaced.refusal) return { outcome: "accepted", applied, preview: replaced.result, handover };
  if (refusal)
    return { outcome: "refused", refusal: replaced.refusal.status === 422 ? replaced.refusal : refusal };
  // The apply itself is valid; only the server's defaults are missing from this preview.
  return { outcome: "accepted", applied, preview: merged, handover };
}

/** These say nothing about the object. */
const NOT_AN_ANSWER = new Set([401, 429, 502, 503, 504]);

type Answer = { result: Resource; refusal?: undefined } | { result?: undefined; refusal: Refusal };

export async function answerTo(request: Promise<Resource>): Promise<Answer> {
  try {
    return { result: await request };
  } catch (error) {
    const refusal = refusalOf(error);
    if (!refusal || isStale(error) || NOT_AN_ANSWER.has(refusal.status)) throw error;
    return { refusal };
  }
}
