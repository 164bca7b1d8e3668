// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { baseKeyOf } from "./lifecycle/versions.ts";
export { ownedByHeld } from "./guard/guard.ts";
export { isTransientKind, mayComeWithNamespace } from "./guard/namespace-defaults.ts";
export { ancestorsOf, ownersOf } from "./guard/owners.ts";
export { type Recheck, recheckDeletes, recheckUpdate } from "./guard/recheck.ts";
export { neededBy, referencesIn } from "./guard/references.ts";
export { refusalToRecreate } from "./guard/refusals.ts";
export { completionOf, jobOutcome } from "./lifecycle/jobs.ts";
export { readinessRulesOf } from "./lifecycle/readiness.ts";
export { isStuck } from "./lifecycle/stuck-pods.ts";
export { isUpsert, type Upsert } from "./model/change.ts";
export { CONTAINER_KINDS, CRD, crdRef } from "./model/kinds.ts";
export { type Listed, liveAt, typeKey } from "./model/live.ts";
export { CREATE_NAMESPACE } from "./input/namespaces.ts";
export { asReleased } from "./writes/released.ts";
export { staleness } from "./writes/staleness.ts";
export {
  appliedFields,
  describeMark,
  markOn,
  REPLACE_MANAGER,
  UNDO_MANAGER,
} from "./model/mark.ts";
export { runScripts, type Send } from "./model/port.ts";
export {
  deletedAt,
  existing,
  EXPIRY_LABEL,
  expiryOf,
  lockName,
  recordName,
  type Retired,
  ROLE_LABEL,
  STATE_LABEL,
} from "./model/record.ts";
export type { PlanRequest } from "./model/request.ts";
export { stalePlan } from "./model/stale.ts";
export { readWorld } from "./read-world.ts";
export {
  completeSnapshot,
  isUnfinishedUndo,
  needsGoodRevision,
  lastGood,
  summaryOf,
  trimHistory,
} from "./records/history.ts";
export { movesIn } from "./records/entries.ts";
export { isClaimable, isRecordedAs, otherTool } from "./records/ownership.ts";
export { asTaken } from "./records/takeover.ts";
export { hasSameContent, withContent } from "./undo/content.ts";
export { copiesFor, copyAgain, type Observed, observedIn, recordCopyOf, touchedBy } from "./undo/copies.ts";
export { creatable } from "./undo/deleted.ts";
export { hasOwners, restoredOwners } from "./undo/field-owners.ts";
export { type Copy, isFuller, storable, type UndoneRun } from "./undo/journal.ts";
export { revert } from "./undo/revert.ts";
export type { Restore } from "./undo/steps.ts";
export { dryRunUpdate, withOwners } from "./writes/dry-run-update.ts";
export { fingerprintOf } from "./writes/fingerprint.ts";
export { handOver, withHandover } from "./writes/handover.ts";
export { isUnreadable } from "./writes/leftovers.ts";
export { mergeLocally, replacementFor } from "./writes/merge.ts";
export { rebaseOnto, withLiveReplicas } from "./writes/rebase-onto.ts";
export { rejectionOf, unknownFieldsIn } from "./writes/rejection.ts";
export { applyManifest, isStale, writeWhole } from "./writes/requests.ts";
export { sharedValuesOf } from "./writes/shared.ts";
export { unknownFieldsWarning, withoutUnknown } from "./writes/unknown-fields.ts";
export { hooksFor } from "./lifecycle/stored-hooks.ts";
export { inputOfChart, releaseFor } from "./charts/release.ts";
export type { HelmRelease } from "./model/port.ts";
export { factsOf, lastCharted } from "./records/history.ts";
export { answerOf, servedKindOf } from "./charts/assumptions.ts";
export { checkSelected, findMembers, withEnded } from "./commands/members.ts";
export { normalize } from "./input/normalize.ts";
export { namespaceFor } from "./input/wanted.ts";
export { describeGroup, groupOf, idOfGroup, isSameGroup } from "./model/group.ts";
export { exists, KEPT_MS, notFound } from "./model/record.ts";
export { changedApps } from "./records/history.ts";
export { endOf, startOf } from "./schedule.ts";
export { runOf, runsToUndo } from "./undo/choose.ts";
export { withRisks } from "./risks/risks.ts";
export { restarts } from "./risks/workloads.ts";
export { selectorOfMarks } from "./model/mark.ts";
