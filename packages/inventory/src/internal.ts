// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export {
  type ListedPredecessor,
  listPredecessors,
  type ListPredecessorsOptions,
} from "./predecessors/kapp-record.ts";
export { listOwnedForDeletion } from "./predecessors/kapp.ts";
export { listLabelled } from "./predecessors/search.ts";
export type { SearchOptions } from "./predecessors/source.ts";
export { readRevision } from "./read.ts";
export { deleteSnapshots, writeSnapshot } from "./snapshots.ts";
export { staleRecord } from "./write.ts";
export { formerMembers } from "./predecessors/find.ts";
