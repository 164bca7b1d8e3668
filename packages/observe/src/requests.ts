import {
  type ApiType,
  equalJson,
  isObject,
  type Json,
  type JsonObject,
  type Ref,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import type { Cluster, Target } from "@davit/kube";
import { hasSameContent, isStale, type WriteRequest, withContent } from "@davit/plan/internal";

/** The server's caches of namespaces, roles and CRDs follow a write by up to a second or two. */
export const CACHE_LAG_MS = 3000;

export function targetOf({ type, ref }: { type: ApiType; ref: Ref }): Target {
  return { type, namespace: ref.namespace, name: ref.name };
}

export function sendWrite(
  cluster: Cluster,
  { verb, body, live, fieldManager, ...subject }: WriteRequest,
  options: { readonly dryRun?: boolean; readonly force: boolean; readonly signal?: AbortSignal },
): Promise<Resource> {
  const [target, settings] = [targetOf(subject), { fieldManager, ...options }];
  const patch = (operations: Json) => cluster.patch(target, operations, { ...settings, type: "json" });
  const first =
    verb === "overwrite"
      ? patch([{ op: "replace", path: "", value: body }])
      : cluster[verb](target, body, settings);
  if (!live) return first;
  return despiteStatus(cluster, { target, live, signal: options.signal }, first, (now, resourceVersion) => {
    if (verb !== "overwrite")
      return cluster[verb](target, withValue(body, VERSION, resourceVersion), settings);
    const { uid, managedFields = now.metadata.managedFields } = body.metadata;
    const next = withValue(withContent(now, body), ["metadata", "managedFields"], managedFields);
    // Replacing the version makes it a precondition that fails with a plain 409, unlike a `test`.
    const guards = Object.entries({ uid, resourceVersion }).filter(([, value]) => value);
    return patch([
      ...operationsBetween(now, next, ""),
      ...guards.map(([key, value]) => ({ op: "replace", path: `/metadata/${key}`, value })),
    ]);
  });
}

const VERSION = ["metadata", "resourceVersion"];
const GUARDED_RETRIES = 3;

/**
 * Repeats a write whose precondition failed for a change to the status alone. A controller may write that faster
 * than a round trip, so the last attempt has no version, and is guarded by the uid and the read just before it.
 */
export async function despiteStatus<T>(
  cluster: Cluster,
  { target, live, signal }: { target: Target; live: Resource; signal?: AbortSignal },
  first: Promise<T>,
  again: (now: Resource, resourceVersion: string | undefined) => Promise<T>,
): Promise<T> {
  for (let [attempt, count] = [first, 0]; ; count++) {
    try {
      return await attempt;
    } catch (error) {
      const now = isStale(error) && count <= GUARDED_RETRIES && (await cluster.get(target, { signal }));
      if (!now || !isSameButForStatus(live, now)) throw error;
      attempt = again(now, count < GUARDED_RETRIES ? now.metadata.resourceVersion : undefined);
    }
  }
}

function isSameButForStatus(before: Resource, now: Resource): boolean {
  const rest = ({ metadata: { uid, deletionTimestamp, annotations = {}, managedFields = [] } }: Resource) => [
    `${uid} ${deletionTimestamp}`,
    annotations,
    ...managedFields
      .filter(({ subresource }) => subresource !== "status")
      .map(({ manager = "" }) => manager)
      .sort(),
  ];
  return now.status !== undefined && equalJson(rest(before), rest(now)) && hasSameContent(before, now);
}

function operationsBetween(from: JsonObject, to: JsonObject, parent: string): Json[] {
  return Object.keys({ ...from, ...to }).flatMap((key) => {
    const [old, value] = [valueAt(from, [key]), valueAt(to, [key])];
    const path = `${parent}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
    if (isObject(old) && isObject(value)) return operationsBetween(old, value, path);
    if (equalJson(old, value)) return [];
    return [value === undefined ? { op: "remove", path } : { op: "add", path, value }];
  });
}
