export { listChanges, trimChanges } from "./app-change.ts";
export { appDelete } from "./delete.ts";
export { appDeploy } from "./deploy.ts";
export { groupDeploy, groupDelete } from "./group.ts";
export { inspectApp, listConfigMaps } from "./inspect.ts";
export { label, list } from "./list.ts";
export { printLogs } from "./logs.ts";
export { rename } from "./rename.ts";
export { deployConfig, diffFiles, inspectFiles, version } from "./tools.ts";
