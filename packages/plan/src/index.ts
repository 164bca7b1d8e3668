export { planForget, selectEntries } from "./forget.ts";
export { undeclaredObjects } from "./guard/candidates.ts";
export { CONFIG_KINDS, configUsedBy, leavesOldPods } from "./guard/config-in-use.ts";
export { emptyInputProblems } from "./guard/consent.ts";
export type { Candidate } from "./guard/gate.ts";
export { guard, ownedByHeld } from "./guard/guard.ts";
export { ownersOf } from "./guard/owners.ts";
export { refusalToRecreate } from "./guard/recreate.ts";
export { isFurniture, isRoutineKind } from "./guard/routine.ts";
export { completeSnapshot, isUnproven, lastGood, summaryOf, trimHistory } from "./history.ts";
export { type Edit, prepare } from "./input/prepare.ts";
export { baseKeyOf, versionOf } from "./input/versions.ts";
export { type AppInput, type Placement, resolveInput, type Wanted } from "./input/wanted.ts";
export { completionOf, jobOutcome } from "./jobs.ts";
export { CONTAINER_KINDS, CRD, crdRef, isNeverRecreated, NAMESPACE, namespaceRef } from "./kinds.ts";
export { makePlan, type PlanOptions } from "./make-plan.ts";
export { APP_LABEL, appliedFields, describeMark, FIELD_MANAGER, markOf, markOn } from "./mark.ts";
export { isClaimable, isRecordedAs, type Ledger, ledgerOf, otherTool } from "./ownership.ts";
export {
  type AppPlan,
  type Change,
  type Create,
  type Delete,
  type Handover,
  type Held,
  type Hold,
  hasChanges,
  type Import,
  isAction,
  isRemoval,
  isUpsert,
  isWrite,
  type Retain,
  type Skip,
  type Write,
  type MassDelete,
  massDeleteProblem,
  obstacleIn,
  type Override,
  type Plan,
  type Recreate,
  type Release,
  reasonsOf,
  type Removal,
  type Seen,
  type Unchanged,
  type Update,
  type Upsert,
} from "./plan.ts";
export {
  type AppId,
  type AppRecord,
  type Entry,
  type Predecessor,
  type Retired,
  type Revision,
  type Snapshot,
  STATE_LABEL,
} from "./record.ts";
export {
  type LiveObjects,
  liveAt,
  type Served,
  type Surroundings,
  seenClosely,
  typeLookup,
  uidOf,
} from "./observed.ts";
export { asTaken, withMembers, withPredecessor } from "./takeover.ts";
export { readinessRulesOf } from "./waiting.ts";
export { changesContent } from "./writes/content.ts";
export { dueHooks } from "./writes/hooks.ts";
export type { World } from "./world.ts";
export { type DryRun, type Rehearsed } from "./writes/decide.ts";
export { type Draft, type DraftOptions, draftOf, type Overrides, type Present } from "./writes/draft.ts";
export { fingerprintOf } from "./writes/fingerprint.ts";
export { guessApplied } from "./writes/guess.ts";
export { handOver } from "./writes/handover.ts";
export { leftoversOf } from "./writes/leftovers.ts";
export { immutableFields } from "./writes/immutable.ts";
export { afterHandover, mergeLocally } from "./writes/preview.ts";
export { rebaseOnto, withLiveReplicas } from "./writes/rebase-onto.ts";
export { rejectionOf, withoutRefusedNulls } from "./writes/rejection.ts";
