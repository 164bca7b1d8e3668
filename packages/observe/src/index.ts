export { queriesFor, type Query, readObjects, type ReadObjectsOptions } from "./objects.ts";
export { descendantsOf, type Family } from "./pods/descendants.ts";
export { diagnose } from "./pods/diagnose.ts";
export type { LogLine, LogSource } from "./pods/log-source.ts";
export { readLogs } from "./pods/read-logs.ts";
export { preflight, type PreflightOptions } from "./preflight/preflight.ts";
export { observe, type ObserveOptions, type Scope } from "./world.ts";
