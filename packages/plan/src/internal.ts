// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export {
  CLAIMS,
  clusterType,
  CONFIG_MAPS,
  CRDS,
  LEASES,
  namespacedType,
  PODS,
  SECRETS,
} from "./api-types.ts";
export { planRelease, selectEntries } from "./forget.ts";
export { selectorFor, selectorOf } from "./guard/allow-delete.ts";
export { type Undeclared, undeclaredObjects } from "./guard/candidates.ts";
export { emptyInputProblems } from "./guard/consent.ts";
export { questionsIn } from "./guard/from-world.ts";
export { ownedByHeld } from "./guard/guard.ts";
export { ancestorsOf, ownersOf } from "./guard/owners.ts";
export { neededBy } from "./guard/references.ts";
export { guardUpdates, refusalToRecreate } from "./guard/refusals.ts";
export { isFurniture, isRoutineKind } from "./guard/routine.ts";
export {
  type Attempt,
  dependsOnOthers,
  questionsAbout,
  type Removals,
  sceneFor,
  type Situation,
} from "./guard/situation.ts";
export {
  completeSnapshot,
  isGood,
  isUnfinishedUndo,
  isUnproven,
  lastGood,
  summaryOf,
  trimHistory,
} from "./history.ts";
export { movesIn } from "./moves.ts";
export { type Edit, prepare } from "./input/prepare.ts";
export { baseKeyOf, versionOf } from "./input/versions.ts";
export { asFiltered, resolveInput, type Wanted } from "./input/wanted.ts";
export { completionOf, FINISHED, isFinished, jobOutcome, runsOnce } from "./jobs.ts";
export {
  CONTAINER_KINDS,
  CRD,
  crdRef,
  isNeverRecreated,
  mayHavePods,
  NAMESPACE,
  namespaceRef,
} from "./kinds.ts";
export {
  appliedFields,
  describeMark,
  FIELD_MANAGER,
  markKeysOf,
  markOn,
  UNDO_MANAGER,
  withoutMarks,
} from "./mark.ts";
export {
  type Listed,
  liveAt,
  type LiveObjects,
  type Questions,
  seenClosely,
  typeKey,
  typeLookup,
  uidOf,
} from "./observed.ts";
export { isClaimable, isRecordedAs, type Ledger, ledgerOf, otherTool } from "./ownership.ts";
export { isRemoval, isUpsert, massDeleteProblem, type Upsert } from "./plan.ts";
export {
  deletedAt,
  EXPIRY_LABEL,
  exists,
  expiryOf,
  lockName,
  RECORD_PREFIX,
  recordName,
  type Retired,
  STATE_LABEL,
} from "./record.ts";
export { asTaken, withMembers, withPredecessor } from "./takeover.ts";
export type { Undo, UndoneRun } from "./intent.ts";
export { isStuck, setAtRisk } from "./stuck-pods.ts";
export { revisionsToUndo } from "./undo/choose.ts";
export { neighboursOf } from "./undo/comeback.ts";
export { contentOf, hasSameContent } from "./undo/content.ts";
export { copiesFor, type Observed, observedIn, touchedBy } from "./undo/copies.ts";
export { dropsConverter, dropsStoredVersion } from "./undo/crds.ts";
export { creatable, withoutTaken } from "./undo/creatable.ts";
export { hasOwners, restoredOwners } from "./undo/field-owners.ts";
export { type Copy, isFuller, type Journal, storable } from "./undo/journal.ts";
export { revert } from "./undo/revert.ts";
export type { Restore } from "./undo/steps.ts";
export { copiesToUndo, hiddenBy, type Undoing, undoingOf } from "./undo/undo.ts";
export { irreversible, uncopiedValues } from "./undo/warnings.ts";
export { readinessRulesOf } from "./waiting.ts";
export { firstFew, withoutControls } from "./words.ts";
export { changesContent } from "./writes/content.ts";
export type { DryRun, Rehearsed } from "./writes/decide.ts";
export { draftOf, type DraftOptions } from "./writes/draft-of.ts";
export type { Draft, Present } from "./writes/draft.ts";
export { fingerprintOf } from "./writes/fingerprint.ts";
export { guessApplied } from "./writes/guess.ts";
export { handOver, withHandover } from "./writes/handover.ts";
export { dueHooks } from "./writes/hooks.ts";
export { immutableFields } from "./writes/immutable.ts";
export { leftoversOf } from "./writes/leftovers.ts";
export { afterHandover, mergeLocally } from "./writes/preview.ts";
export { rebaseOnto, withLiveReplicas } from "./writes/rebase-onto.ts";
export { rejectionOf, withoutRefusedNulls } from "./writes/rejection.ts";
