export { acquireLock, type LockOptions } from "./lock.ts";
export type { Lock } from "./lock-holder.ts";
export { checkName } from "./names.ts";
export { findPredecessor } from "./predecessors/find.ts";
export type { TakeoverSource } from "./predecessors/source.ts";
export { type ListedRecord, listRecords, readRecord } from "./read.ts";
export { readSnapshot } from "./revisions.ts";
export { deleteRecord, writeRecord } from "./write.ts";
