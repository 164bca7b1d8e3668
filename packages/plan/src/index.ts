export type { Candidate } from "./guard/gate.ts";
export { guard, type GuardOptions } from "./guard/guard.ts";
export type { AppInput, Placement } from "./input/wanted.ts";
export type { Intent } from "./intent.ts";
export { makePlan, type MakePlanOptions } from "./make-plan.ts";
export { APP_LABEL, markOf } from "./mark.ts";
export type { Served, Surroundings } from "./observed.ts";
export {
  type AppPlan,
  type Change,
  type Create,
  type Delete,
  type FieldOverride,
  type Handover,
  hasChanges,
  type Held,
  type Hold,
  type Import,
  isAction,
  isWrite,
  type MassDelete,
  obstacleIn,
  type Plan,
  reasonsOf,
  type Recreate,
  type Release,
  type Removal,
  type Retain,
  type Seen,
  type Skip,
  type Unchanged,
  type Update,
  type Write,
} from "./plan.ts";
export type { AppId, AppRecord, Entry, Predecessor, Revision, Snapshot } from "./record.ts";
export type { World } from "./world.ts";
export type { ObjectOptions } from "./writes/draft-of.ts";
