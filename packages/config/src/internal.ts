// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { CHANGED_AT, CONFIG_CHECKSUM } from "./annotations.ts";
export { LABEL_RULES_HINT, labelKeysOf, newLabelling, withLabels } from "./labelling.ts";
export { isDeployerManager, isHandEditManager } from "./managers.ts";
export { adoptionHint, BOOKKEEPING } from "./owners.ts";
export { asksForDeployLogs, deployLogContainers } from "./pod-logs.ts";
export { parseVersionName, referenceRewriter, versionName } from "./references.ts";
export { KAPP_VERSION } from "./sections.ts";
export { withCarried, withStamps } from "./stamps.ts";
export type { Deletion, Occasion, Phase } from "./treatment.ts";
export { wildcard } from "./wildcard.ts";
