export type { Served } from "@davit/core";
export type { Candidate } from "./guard/gate.ts";
export { guard, type GuardOptions } from "./guard/guard.ts";
export { inputOf } from "./input/input.ts";
export type { AppInput, Placement } from "./input/wanted.ts";
export { makePlan, type MakePlanOptions } from "./make-plan.ts";
export type { Consent, FormerOwner, Intent, Selection, WriteOptions } from "./model/intent.ts";
export type { Surroundings } from "./model/live.ts";
export { APP_LABEL, markOf } from "./model/mark.ts";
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
} from "./model/plan.ts";
export { type Port, queriesFor, type Query, type Store } from "./model/port.ts";
export type { AppId, AppRecord, Entry, Predecessor, Revision, Snapshot } from "./model/record.ts";
export type { World } from "./model/world.ts";
export { createPlan, type Planned } from "./planner.ts";
export type { ObjectOptions } from "./writes/draft-of.ts";
