export { CHANGED_AT, CONFIG_CHECKSUM } from "./annotations.ts";
export { builtInConfig } from "./built-in-config.ts";
export { isConfigDocument } from "./config-document.ts";
export { type Labelling, labelKeysOf, newLabelling, withLabels } from "./labelling.ts";
export { needsNoName } from "./naming.ts";
export { orderOf } from "./order.ts";
export { type ForeignOwner, foreignOwner, isDeployerManager } from "./owners.ts";
export {
  defaultPolicy,
  type GroupBinding,
  joinPolicies,
  type LabelRule,
  type Policy,
  type PreflightCheck,
  type ReferenceRule,
  type RuleBinding,
} from "./policy.ts";
export { type PolicyReading, readPolicy } from "./read-policy.ts";
export { parseVersionName, referenceRewriter, versionName } from "./references.ts";
export { KAPP_VERSION } from "./sections.ts";
export { withStamps } from "./stamps.ts";
export { type Occasion, type Phase, type Treatment, treatmentOf, type UpdateStrategy } from "./treatment.ts";
export { asksForDeployLogs, deployLogContainers } from "./pod-logs.ts";
