export { acquireLock, type Lock, type LockOptions } from "./lock.ts";
export { checkName } from "./names.ts";
export { type Listed, listRecords, readRecord, readRevision } from "./read.ts";
export { deleteRecord, staleRecord, writeRecord } from "./write.ts";
export { findPredecessor } from "./predecessors/find.ts";
export { listOwnedForDeletion } from "./predecessors/kapp.ts";
export {
  type ListedPredecessor,
  type ListPredecessorsOptions,
  listPredecessors,
} from "./predecessors/kapp-record.ts";
export { listLabelled } from "./predecessors/search.ts";
export type { SearchOptions, TakeoverSource } from "./predecessors/source.ts";
export { deleteSnapshots, readSnapshot, writeSnapshot } from "./snapshots.ts";
