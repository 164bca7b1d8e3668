export { type ApplyOptions, applyPlan } from "./apply-plan.ts";
export { ApplyError, type ApplyEvent, type ApplyResult, type WriteOp } from "./events.ts";
