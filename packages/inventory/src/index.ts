export { acquireLock, type Lock, type LockOptions } from "./lock.ts";
export { checkName } from "./names.ts";
export { type Listed, listRecords, readRecord, readRevision } from "./read.ts";
export { deleteRecord, staleRecord, writeRecord } from "./write.ts";
