// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { dryRunCreate } from "./dry-run.ts";
export { markSelector } from "./objects.ts";
export { type Ancestor, ancestry } from "./pods/ancestry.ts";
export { currentPodsOf } from "./pods/current.ts";
export { labelledPods, membersOf } from "./pods/descendants.ts";
export { followLogs, type LogFollower } from "./pods/follow-logs.ts";
export { type HopelessPod, hopelessPod } from "./pods/hopeless.ts";
export type { PreflightCheck } from "./preflight/preflight.ts";
export { objectionToReplacement } from "./replacement.ts";
export { isStale, targetOf, toleratingNulls, withPrecondition } from "./requests.ts";
export { readSurroundings, type SurroundingsOptions } from "./surroundings.ts";
