// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { despiteDiscoveryLag, isUnserved } from "./discovery-lag.ts";
export { dryRunCreate } from "./dry-run.ts";
export { markSelector, readObjectsOnce } from "./objects.ts";
export { ancestry } from "./pods/ancestry.ts";
export { labelledPods, membersOf } from "./pods/descendants.ts";
export { followLogs } from "./pods/follow-logs.ts";
export { hopelessPod } from "./pods/hopeless.ts";
export { objectionToReplacement } from "./replacement.ts";
export { CACHE_LAG_MS, isStale, targetOf, toleratingNulls, withPrecondition } from "./requests.ts";
export { readSurroundingsOnce } from "./surroundings.ts";
export { writeWhole } from "./restoring.ts";
