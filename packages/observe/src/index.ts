export { type RehearseOptions, rehearse } from "./dry-run.ts";
export { markSelector, type Query, type ReadOptions, readObjects } from "./objects.ts";
export { objectionToReplacement } from "./replacement.ts";
export { gather, guarded, isStale, targetOf, toleratingNulls, unlessForbidden } from "./requests.ts";
export { readSurroundings, type SurroundingsOptions } from "./surroundings.ts";
