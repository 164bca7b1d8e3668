import { ApplyError, type ApplyResult } from "@davit/apply";
import { kindKey, type Ref, type Resource, valueAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Planned } from "@davit/plan";
import type { ApplyOptions } from "../options/options.ts";
import { execute } from "../run/run.ts";

/** One line of the caller's inventory. It is plain data, and each entry of a change set is one. */
export interface ListedObject {
  readonly ref: Ref;
  /** With it, another object under the same name is never taken for this one. */
  readonly uid?: string;
  /** It existed before its owner applied it, so deleting it is held. */
  readonly adopted?: true;
  /** The annotation by which its manifest says to keep it. The live object may lack it. */
  readonly kept?: string;
  /** It is a Job that removes itself, so a wait takes its absence for success. */
  readonly expires?: true;
}

export type Outcome =
  | { readonly action: "created" | "configured" | "unchanged" | "deleted" }
  | {
      readonly action: "skipped";
      readonly reason: "excluded" | "exists" | "not-owned" | "kept" | "held";
      readonly message: string;
      /** For a held object, the values of `allowDelete` that together let it go. Empty if nothing does. */
      readonly allowDelete?: readonly string[];
    };

export type ChangeSetEntry = ListedObject & Outcome;
export type ChangeSet = readonly ChangeSetEntry[];

/** A call that stopped part way. What it did not get to is in `result.notDone`. */
export class ChangeSetError extends ApplyError {
  override readonly name: string = "ChangeSetError";
  readonly changeSet: ChangeSet;

  constructor({ problems, result, cause }: ApplyError, changeSet: ChangeSet) {
    super(problems, result, { cause });
    this.changeSet = changeSet;
  }
}

/** A line for each entry, such as `Deployment/shop/web configured`. */
export function formatChangeSet(changeSet: ChangeSet): string {
  return changeSet
    .map(({ ref: { kind, namespace, name }, ...outcome }) => {
      const subject = [kind, namespace, name].filter(Boolean).join("/");
      return `${subject} ${outcome.action}${outcome.action === "skipped" ? ` (${outcome.message})` : ""}`;
    })
    .join("\n");
}

/** Leaves out the fields that are not set, since callers store and compare entries. */
export function knownOf({ uid, adopted, kept }: Omit<ListedObject, "ref">): Omit<ListedObject, "ref"> {
  return { ...(uid && { uid }), ...(adopted && { adopted }), ...(kept && { kept }) };
}

export function expiryOf(ref: Ref, manifest: Resource): Pick<ListedObject, "expires"> {
  const hasTtl = valueAt(manifest, ["spec", "ttlSecondsAfterFinished"]) != null;
  return kindKey(ref) === "Job.batch" && hasTtl ? { expires: true } : {};
}

/** Carries out a plan, and tells what it did as a change set, even if it fails. */
export async function executeForChangeSet(
  cluster: Cluster,
  { plan, observed }: Planned,
  { changeSetOf, ...options }: ApplyOptions & { readonly changeSetOf: (result: ApplyResult) => ChangeSet },
): Promise<ChangeSet> {
  options.onEvent?.({ type: "planned", plan });
  try {
    // An undo would read the record of an app of the owner's name.
    return changeSetOf(
      await execute(cluster, { current: () => plan, observed }, { ...options, atomic: false }),
    );
  } catch (error) {
    throw error instanceof ApplyError ? new ChangeSetError(error, changeSetOf(error.result)) : error;
  }
}
