export { dryRunCreate } from "./dry-run.ts";
export { markSelector, type Query, queriesFor, type ReadOptions, readObjects } from "./objects.ts";
export { objectionToReplacement } from "./replacement.ts";
export { withPrecondition, isStale, targetOf, toleratingNulls, unlessForbidden } from "./requests.ts";
export { readSurroundings, type SurroundingsOptions } from "./surroundings.ts";
export { type ObserveOptions, observe, type Scope } from "./world.ts";
