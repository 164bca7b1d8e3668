import {
  DavitError,
  formatRef,
  type JsonObject,
  objectAt,
  refKey,
  type Resource,
  type Served,
} from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import type { Settings } from "../model/intent.ts";
import { liveAt } from "../model/live.ts";
import { FIELD_MANAGER } from "../model/mark.ts";
import { type Port, queriesFor } from "../model/port.ts";
import { changesContent } from "./content.ts";
import type { DryRun } from "./decide.ts";
import type { Absent, Draft, Present } from "./draft.ts";
import { dryRunUpdate } from "./dry-run-update.ts";
import { immutableFields } from "./immutable.ts";
import { mergeLocally } from "./merge.ts";
import { withLiveReplicas } from "./rebase-onto.ts";
import { answerTo, applyManifest, isStale } from "./requests.ts";
import { withoutUnknown } from "./unknown-fields.ts";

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
export async function dryRun(
  draft: Draft,
  port: Port,
  { approximate, served }: Settings & { served: Served },
): Promise<DryRun> {
  const answer = await (draft.live ? dryRunChange(draft, port) : dryRunCreate(draft, port));
  // Admission answers 403 too, and that is a verdict on the object.
  const { status, message = "" } = "refusal" in answer ? answer.refusal : {};
  const binding = /^.*ValidatingAdmissionPolicy '[^']+' with binding '([^']+)'/.exec(message)?.[1];
  if (binding && answer.outcome === "refused")
    return { ...answer, binding: await bindingSpec(binding, port, served) };
  if (!approximate || status !== 403 || !/ cannot \w+ resource/.test(message)) return answer;
  if (!draft.live) return { outcome: "accepted", preview: draft.desired, local: true };
  const { rebased, live, handover, resets } = draft;
  return { outcome: "accepted", preview: mergeLocally(rebased, live, { resets }), handover, local: true };
}

async function bindingSpec(name: string, port: Port, served: Served): Promise<JsonObject> {
  const ref = {
    group: "admissionregistration.k8s.io",
    kind: "ValidatingAdmissionPolicyBinding",
    namespace: "",
    name,
  };
  const query = { ref, plural: "validatingadmissionpolicybindings", version: "v1", recorded: false };
  const found = await port.read([query], { served, marks: [], partial: true });
  return objectAt(found.get(refKey(ref)), ["spec"]);
}

const requestFor = ({ type, ref }: Draft, body: Resource) => ({
  type,
  ref,
  body,
  fieldManager: FIELD_MANAGER,
});

async function dryRunCreate(draft: Absent, port: Port): Promise<DryRun> {
  const [{ terminating }, desired] = [draft, withoutUnknown(draft.desired, draft.unknown)];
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
  const update = await dryRunUpdate(draft, port.dryRun);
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
