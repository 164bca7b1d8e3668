// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { emptyInputProblems } from "./guard/consent.ts";
export { ownedByHeld } from "./guard/guard.ts";
export { isNamespaceDefault, isTransientKind } from "./guard/namespace-defaults.ts";
export { ancestorsOf, ownersOf } from "./guard/owners.ts";
export { type Recheck, recheckDeletes, recheckUpdate } from "./guard/recheck.ts";
export { neededBy } from "./guard/references.ts";
export { refusalToRecreate } from "./guard/refusals.ts";
export { completionOf, FINISHED, isFinished, jobOutcome } from "./lifecycle/jobs.ts";
export { readinessRulesOf } from "./lifecycle/readiness.ts";
export { isStuck } from "./lifecycle/stuck-pods.ts";
export { baseKeyOf } from "./lifecycle/versions.ts";
export { CONTAINER_KINDS, CRD, crdRef, mayHavePods, NAMESPACE, namespaceRef } from "./model/kinds.ts";
export { type Listed, liveAt, type LiveObjects, type Questions, seenClosely, typeKey } from "./model/live.ts";
export {
  appliedFields,
  describeMark,
  FIELD_MANAGER,
  markKeysOf,
  markOn,
  UNDO_MANAGER,
  withoutMarks,
} from "./model/mark.ts";
export { isUpsert, massDeleteProblem, type Upsert } from "./model/plan.ts";
export type { ReadOptions, Send, WriteRequest } from "./model/port.ts";
export {
  deletedAt,
  existing,
  exists,
  EXPIRY_LABEL,
  expiryOf,
  lockName,
  RECORD_PREFIX,
  recordName,
  type Retired,
  STATE_LABEL,
} from "./model/record.ts";
export type { PlanRequest } from "./model/request.ts";
export { runScripts } from "./model/scripts.ts";
export { readWorld } from "./read-world.ts";
export {
  completeSnapshot,
  isUnfinishedUndo,
  isUnproven,
  lastGood,
  summaryOf,
  trimHistory,
} from "./records/history.ts";
export { movesIn } from "./records/moves.ts";
export { isClaimable, isRecordedAs, otherTool } from "./records/ownership.ts";
export type { Taken } from "./records/taken.ts";
export { asTaken } from "./records/takeover.ts";
export { hasSameContent } from "./undo/content.ts";
export { copiesFor, type Observed, observedIn, touchedBy } from "./undo/copies.ts";
export { creatable } from "./undo/creatable.ts";
export { hasOwners, restoredOwners } from "./undo/field-owners.ts";
export { type Copy, isFuller, type Journal, storable, type UndoneRun } from "./undo/journal.ts";
export { revert } from "./undo/revert.ts";
export type { Restore } from "./undo/steps.ts";
export { fingerprintOf } from "./writes/fingerprint.ts";
export { handOver, withHandover } from "./writes/handover.ts";
export { mergeLocally } from "./writes/preview.ts";
export { rebaseOnto, withLiveReplicas } from "./writes/rebase-onto.ts";
export { rejectionOf } from "./writes/rejection.ts";
export { applyManifest, isStale, writeWhole } from "./writes/requests.ts";
