export { builtInConfig } from "./built-in-config.ts";
export { isConfigDocument } from "./config-document.ts";
export type { Labelling } from "./labelling.ts";
export { needsNoName } from "./naming.ts";
export { orderOf } from "./order.ts";
export { foreignOwner, type ForeignOwner } from "./owners.ts";
export {
  defaultPolicy,
  type DeletionRule,
  type GroupBinding,
  joinPolicies,
  type LabelRule,
  type Policy,
  type PreflightCheck,
  type ReferenceRule,
  type RuleBinding,
} from "./policy.ts";
export { type PolicyReading, readPolicy } from "./read-policy.ts";
export { type Treatment, treatmentOf, type UpdateStrategy } from "./treatment.ts";
