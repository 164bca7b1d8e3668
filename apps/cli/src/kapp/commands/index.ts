export { listChanges, trimChanges } from "./app-change.ts";
export { removeApp } from "./delete.ts";
export { deployApp } from "./deploy.ts";
export { deployMembers, removeMembers } from "./group.ts";
export { inspectApp, listConfigMaps } from "./inspect.ts";
export { label, list } from "./list.ts";
export { printLogs } from "./logs.ts";
export { rename } from "./rename.ts";
export { deployConfig, diffFiles, inspectFiles, version } from "./tools.ts";
