export { orderOf } from "./annotations/order.ts";
export { treatmentOf } from "./annotations/read.ts";
export type { Treatment, UpdateStrategy } from "./annotations/settings.ts";
export { builtInConfig } from "./built-in/as-config.ts";
export { defaultPolicy } from "./built-in/rules.ts";
export { isConfigDocument } from "./document/read.ts";
export type { Labelling } from "./mutations/labels.ts";
export { foreignOwner, type ForeignOwner } from "./other-tools/owners.ts";
export {
  type DeletionRule,
  type GroupBinding,
  joinPolicies,
  type LabelRule,
  type Policy,
  type PreflightCheck,
  type ReferenceRule,
  type RuleBinding,
} from "./policy.ts";
export { needsNoName, type PolicyReading, readPolicy } from "./read-policy.ts";
