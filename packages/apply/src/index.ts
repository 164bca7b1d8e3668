export { applyPlan } from "./apply-plan.ts";
export { ApplyError, type ApplyEvent, type ApplyResult, type WriteOp } from "./events.ts";
export { ensureNamespace, type EnsureNamespaceOptions } from "./lock/ensure-namespace.ts";
export type { ApplyOptions } from "./options.ts";
