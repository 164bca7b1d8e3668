export { isConfigDocument } from "./config-document.ts";
export { type ObjectPolicy, objectPolicy } from "./object-policy.ts";
export { type ForeignOwner, foreignOwner, isDeployerManager } from "./owners.ts";
export { defaultPolicy, type GroupBinding, type Policy, type RuleBinding } from "./policy.ts";
export { type PolicyReading, readPolicy } from "./read-policy.ts";
export type { Labelling } from "./labelling.ts";
export { asksForDeployLogs, deployLogContainers } from "./pod-logs.ts";
