import { defaultPolicy } from "@davit/config";
import { compareRefs } from "@davit/core";
import { openingRecord } from "./entries.ts";
import type { Undeclared } from "./guard/candidates.ts";
import { isRemoved } from "./guard/from-world.ts";
import { isUnproven } from "./history.ts";
import type { AppPlan, Plan } from "./plan.ts";
import type { AppId, AppRecord, Entry, Predecessor, Snapshot } from "./record.ts";
import type { World } from "./world.ts";
import type { Draft } from "./writes/draft.ts";

/** What has been decided for the whole run. The maps are by the name of an app. */
interface Decisions {
  readonly world: World;
  readonly undeclared: readonly Undeclared[];
  readonly drafts: ReadonlyMap<string, readonly Draft[]>;
  readonly entries: ReadonlyMap<string, readonly Entry[]>;
}

interface Options {
  readonly action?: Plan["action"];
  readonly group?: AppId;
  readonly predecessors?: ReadonlyMap<string, readonly Predecessor[]>;
}

/** What becomes of one app's record and history. */
export function appPlanOf(
  stored: AppRecord,
  { world, undeclared, drafts, entries }: Decisions,
  { action, group, predecessors }: Options,
): AppPlan {
  const { name } = stored.app;
  const input = world.inputs.find(({ app }) => app.name === name);
  const policy = input?.policy ?? defaultPolicy;
  const partial = world.outOfScope !== undefined;
  const unproven = input !== undefined && isUnproven(stored, partial);
  // An adoption comes with no Config, so the rules of the last deploy stand.
  const record = input && action !== "adopt" ? { ...stored, waitRules: policy.waitRules } : stored;
  const remove = isRemoved(name, world, undeclared);
  return {
    ...openingRecord(record, entries.get(name) ?? [], {
      group: group?.name ?? stored.group,
      partial: partial && !remove,
      unproven,
    }),
    remove,
    policy,
    takeovers: predecessors?.get(name)?.map(({ description }) => description) ?? [],
    // A delete of a part leaves the rest as a state to return to.
    snapshot: remove ? undefined : { resources: declaredIn(drafts.get(name) ?? []), policy, partial },
  };
}

/** A version and its original come from one manifest. */
function declaredIn(drafts: readonly Draft[]): Snapshot["resources"] {
  const inOrder = drafts
    .filter(({ skip }) => skip !== "filtered")
    .sort((left, right) => compareRefs(left.ref, right.ref));
  return [...new Set(inOrder.map(({ desired, declared = desired }) => declared))];
}
