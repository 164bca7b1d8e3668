export { queriesFor, type Query } from "@davit/plan";
export { readObjects, type ReadObjectsOptions } from "./objects.ts";
export { descendantsOf, type Family } from "./pods/family.ts";
export { diagnose } from "./pods/diagnose.ts";
export { type LogLine, type LogSource, readLogs } from "./pods/logs.ts";
export { observe, type ObserveOptions, portOf, type Scope } from "./port.ts";
export { preflight, type PreflightOptions } from "./preflight/preflight.ts";
