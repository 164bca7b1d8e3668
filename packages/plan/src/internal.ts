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
  isUnproven,
  lastGood,
  mayHaveDeleted,
  summaryOf,
  trimHistory,
} from "./history.ts";
export { movesIn } from "./moves.ts";
export { type Edit, prepare } from "./input/prepare.ts";
export { baseKeyOf, versionOf } from "./input/versions.ts";
export { asFiltered, resolveInput, type Wanted } from "./input/wanted.ts";
export { completionOf, jobOutcome, runsOnce } from "./jobs.ts";
export {
  CONTAINER_KINDS,
  CRD,
  crdRef,
  isNeverRecreated,
  mayHavePods,
  NAMESPACE,
  namespaceRef,
} from "./kinds.ts";
export { appliedFields, describeMark, FIELD_MANAGER, markOn } from "./mark.ts";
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
export { lockName, RECORD_PREFIX, recordName, type Retired, STATE_LABEL } from "./record.ts";
export { asTaken, withMembers, withPredecessor } from "./takeover.ts";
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
