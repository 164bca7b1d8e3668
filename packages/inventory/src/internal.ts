// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { localUser } from "./lock.ts";
export { formerMembers, noPredecessor } from "./predecessors/find.ts";
export { listOwnedForDeletion } from "./predecessors/kapp-inherited.ts";
export { listPredecessors } from "./predecessors/kapp-record.ts";
export { checkOutOfReach } from "./predecessors/reach.ts";
export { listLabelled } from "./predecessors/search.ts";
export { clearExpired } from "./expired.ts";
export { mayStoreJournal, readJournal, writeJournal } from "./journals.ts";
export { type Heads, readRevision } from "./read.ts";
export { deleteParts, partsOf } from "./secrets.ts";
export { writeSnapshot } from "./snapshots.ts";
export { staleRecord } from "./write.ts";
