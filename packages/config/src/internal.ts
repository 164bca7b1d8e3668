// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { CHANGED_AT, CONFIG_CHECKSUM } from "./annotations/keys.ts";
export { KAPP_VERSION } from "./document/sections.ts";
export { withCarried, withStamps } from "./mutations/annotations.ts";
export { LABEL_RULES_HINT, labelKeysOf, newLabelling, withLabels } from "./mutations/labels.ts";
export { parseVersionName, referenceRewriter, versionName } from "./mutations/versioned-names.ts";
export { isDeployerManager } from "./other-tools/field-managers.ts";
export { asksForDeployLogs, deployLogContainers } from "./other-tools/kapp-logs.ts";
export { wildcard } from "./other-tools/kapp-wildcard.ts";
export { adoptionHint, BOOKKEEPING } from "./other-tools/owners.ts";
export { isHelmHook } from "./annotations/hooks.ts";
