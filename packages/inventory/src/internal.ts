// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { clearExpired, staleRecord } from "./write.ts";
export { mayStoreJournal, writeJournal, writeSnapshot } from "./revisions.ts";
export { knownNames, type Named } from "./known-names.ts";
export { localUser } from "./lock.ts";
export { listPredecessors } from "./predecessors/kapp-record.ts";
export { listLabelled } from "./predecessors/search.ts";
export { readProject, staleProject, writeProject } from "./project.ts";
export { type Heads, readHeads, readRevision } from "./read.ts";
export { deleteParts, partsOf } from "./secrets.ts";
export { storeOf } from "./store.ts";
export { appOfRecord, checkNamespace } from "./names.ts";
