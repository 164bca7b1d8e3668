import type { Resource } from "@davit/core";
import { ApiError, type Cluster, type Target } from "@davit/kube";
import { hasSameContent, UNDO_MANAGER, withoutTaken } from "@davit/plan/internal";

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
