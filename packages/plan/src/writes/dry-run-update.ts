import { equalJson, type Refusal, type Resource, withValue } from "@davit/core";
import type { Handover, Reset } from "../model/change.ts";
import { FIELD_MANAGER, REPLACE_MANAGER } from "../model/mark.ts";
import type { Send } from "../model/port.ts";
import type { DryRun } from "./decide.ts";
import type { Overwriting } from "./draft.ts";
import { immutableFields } from "./immutable.ts";
import { inOneVersion, isUnreadable, suspectsOf } from "./leftovers.ts";
import { afterHandover, replacementFor } from "./merge.ts";
import { answerTo, applyManifest } from "./requests.ts";
import { staleDefaults } from "./stale-defaults.ts";

type Outcome = Extract<DryRun, { outcome: "accepted" | "refused" }>;

/** Finds the write that gives what a fresh install would: an apply if that does, or else a replace. */
export async function dryRunUpdate(subject: Overwriting, send: Send): Promise<Outcome> {
  const { ref, live, rebased } = subject;
  const applied = await dryRunApply(subject, send);
  const refusal = applied.outcome === "refused" ? applied.refusal : undefined;
  if (refusal && (immutableFields(ref, refusal) || !mayBeLeftovers(refusal))) return applied;

  // Without the server's answer, anything that is live may stay.
  const next = applied.outcome === "accepted" ? applied.preview : live;
  const resets = [...(subject.resets ?? []), ...(await staleDefaults(subject, next, send))];
  if (!refusal && !subject.resets && resets.length === 0) return applied;
  const handover =
    refusal && isUnreadable(refusal) ? inOneVersion(rebased, subject.handover) : subject.handover;
  return withoutLeftovers({ ...subject, handover, resets }, send);
}

const mayBeLeftovers = (refusal: Refusal) =>
  isUnreadable(refusal) || (refusal.status === 422 && refusal.causes.some(({ field }) => field !== ""));

async function dryRunApply(subject: Overwriting, send: Send): Promise<Outcome> {
  const { type, ref, live, rebased, handover } = subject;
  const { result: applied, refusal } = await answerTo(applyManifest(send, subject, rebased, live));
  if (refusal) return { outcome: "refused", refusal };
  const body = handover && afterHandover(applied, handover);
  if (!body || equalJson(body, withValue(applied, ["metadata", "managedFields"], undefined)))
    return { outcome: "accepted", applied, preview: applied, handover };
  const replaced = await answerTo(
    send({ verb: "overwrite", type, ref, body, live, fieldManager: FIELD_MANAGER }),
  );
  if (replaced.refusal?.status === 422) return { outcome: "refused", refusal: replaced.refusal };
  // If only that is refused, the apply is valid all the same, and the preview lacks the server's defaults.
  return { outcome: "accepted", applied, preview: replaced.result ?? body, handover };
}

const MOST_SUSPECTS = 30;

/** Dry-runs the replace, and takes out each of others' fields without which the server has fewer complaints. */
async function withoutLeftovers(
  subject: Overwriting & { readonly handover?: Handover; readonly resets: readonly Reset[] },
  send: Send,
): Promise<Outcome> {
  const { type, ref, live, rebased, handover } = subject;
  const attempt = async (resets: readonly Reset[]) => {
    const body = replacementFor(rebased, live, { handover, resets });
    const request = send({ verb: "overwrite", type, ref, body, live, fieldManager: REPLACE_MANAGER });
    return { resets, ...(await answerTo(request)) };
  };
  let best = await attempt(subject.resets);
  const suspects =
    best.refusal && mayBeLeftovers(best.refusal) ? suspectsOf(rebased, live, best.refusal) : [];
  for (const member of suspects.slice(0, MOST_SUSPECTS)) {
    if (!best.refusal || immutableFields(ref, best.refusal)) break;
    const next = await attempt([...best.resets, { member }]);
    const { status = 422, causes = [] } = next.refusal ?? {};
    if (status === 422 && causes.length < best.refusal.causes.length) best = next;
  }
  if (best.refusal) return { outcome: "refused", refusal: best.refusal };
  return { outcome: "accepted", applied: best.result, preview: best.result, handover, resets: best.resets };
}

/** An object with the managedFields that its first apply would give it, if it has none. */
export async function withOwners(subject: Pick<Overwriting, "type" | "ref" | "live">, send: Send) {
  const { apiVersion, kind, metadata } = subject.live;
  if (metadata.managedFields) return subject.live;
  const bare: Resource = {
    apiVersion,
    kind,
    metadata: { name: metadata.name, namespace: metadata.namespace },
  };
  const { result } = await answerTo(applyManifest(send, subject, bare, subject.live));
  return withValue(subject.live, ["metadata", "managedFields"], result?.metadata.managedFields);
}
