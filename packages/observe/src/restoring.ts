import { type Resource, withValue } from "@davit/core";
import { ApiError, type Cluster, type Target } from "@davit/kube";
import {
  creatable,
  type Draft,
  type DryRun,
  hasSameContent,
  immutableFields,
  UNDO_MANAGER,
  withoutTaken,
} from "@davit/plan/internal";
import { answerTo, dryRunReplacement, MOST_ATTEMPTS } from "./dry-run.ts";
import { isStale, targetOf } from "./requests.ts";

interface Options {
  readonly target: Target;
  /** Without one, the object is created. */
  readonly live?: Resource;
  /** The journal's copy. */
  readonly before: Resource;
  readonly dryRun?: boolean;
  readonly signal?: AbortSignal;
}

/**
 * Writes all of an object's values in one request, which an apply cannot: it has one owner, and removes only what that
 * owned. `taken` are the addresses and ports that another Service has got since.
 */
export async function writeWhole(
  cluster: Cluster,
  object: Resource,
  options: Options,
): Promise<{ result: Resource; taken: string[] }> {
  const { target, live, before, dryRun, signal } = options;
  const settings = { fieldManager: UNDO_MANAGER, dryRun, signal };
  const metadata = { ...object.metadata, managedFields: live?.metadata.managedFields };
  if (live && hasSameContent(live, object)) return { result: live, taken: [] };
  try {
    // A patch needs no right that a deploy lacks. The version in the metadata is its precondition.
    const patch = [{ op: "replace", path: "", value: { ...object, metadata } }];
    const result = await (live
      ? cluster.patch(target, patch, { ...settings, type: "json" })
      : cluster.create(target, { ...object, metadata }, settings));
    return { result, taken: [] };
  } catch (error) {
    const without = error instanceof ApiError ? withoutTaken(object, error.refusal, before) : undefined;
    if (!without || without.service === object) throw error;
    const { result, taken } = await writeWhole(cluster, without.service, options);
    return { result, taken: [...without.taken, ...taken] };
  }
}

/** Asks the server what the write of a draft from a journal would do. */
export async function dryRunRestore(cluster: Cluster, draft: Draft, signal?: AbortSignal): Promise<DryRun> {
  const { live, desired, restore } = draft;
  const target = targetOf(draft);
  const options = { target, live, before: restore?.copy.before ?? desired, dryRun: true, signal };
  // The real write looks at the object again, so a newer version of it will do here.
  const attempt = async (object: Resource, count = 1): Promise<Resource> => {
    try {
      return (await writeWhole(cluster, object, options)).result;
    } catch (error) {
      const newer = isStale(error) && count < MOST_ATTEMPTS && (await cluster.get(target, { signal }));
      if (!newer) throw error;
      return attempt(
        withValue(object, ["metadata", "resourceVersion"], newer.metadata.resourceVersion),
        count + 1,
      );
    }
  };
  const { result = desired, refusal } = await answerTo(attempt(desired));
  if (!refusal || refusal.reason === "AlreadyExists") {
    const preview = withValue(result, ["metadata", "managedFields"], desired.metadata.managedFields);
    return { outcome: "accepted", preview };
  }
  const immutable = draft.live && draft.recreate && immutableFields(draft.ref, refusal);
  if (!draft.live || !immutable) return { outcome: "refused", refusal };
  return dryRunReplacement(cluster, { ...draft, rebased: creatable(desired) }, immutable, signal);
}
