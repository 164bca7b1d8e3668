import type { Ref, Resource, Source } from "@davit/core";
import { isWrite, type Plan } from "@davit/plan";

/** A manifest that a plan sends. */
export interface Written {
  readonly ref: Ref;
  /** After the rebase. */
  readonly desired: Resource;
  readonly source: Source;
  readonly isNew: boolean;
  /** Whether the server has accepted it in a dry run, which includes RBAC's test for escalation. */
  readonly isValidated: boolean;
}

export function writtenBy({ changes, validate }: Plan): Written[] {
  return changes.filter(isWrite).map((change) => ({
    ref: change.ref,
    desired: "rebased" in change ? change.rebased : change.desired,
    source: change.source,
    isNew: change.op === "create",
    isValidated: validate && !("deferred" in change && change.deferred),
  }));
}
