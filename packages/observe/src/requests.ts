import { type ApiType, DavitError, type Problem, type Ref, type Resource } from "@davit/core";
import { ApiError, type Target } from "@davit/kube";
import { withoutRefusedNulls } from "@davit/plan/internal";

/** The server's caches of namespaces, roles and CRDs follow a write by up to a second or two. */
export const CACHE_LAG_MS = 3000;

export function targetOf({ type, ref }: { type: ApiType; ref: Ref }): Target {
  return { type, namespace: ref.namespace, name: ref.name };
}

/** Like `Promise.all`, but it lets all finish and reports every problem, each once. */
export async function gather<T>(tasks: readonly Promise<T>[]): Promise<T[]> {
  const values: T[] = [];
  const problems = new Map<string, Problem>();
  for (const result of await Promise.allSettled(tasks)) {
    if (result.status === "fulfilled") values.push(result.value);
    else if (!(result.reason instanceof DavitError)) throw result.reason;
    else for (const problem of result.reason.problems) problems.set(problem.message, problem);
  }
  if (problems.size > 0) throw new DavitError([...problems.values()]);
  return values;
}

/** Sends a manifest, and again without the nulls that the server refuses. */
export async function toleratingNulls<T>(
  manifest: Resource,
  send: (body: Resource) => Promise<T>,
): Promise<T> {
  try {
    return await send(manifest);
  } catch (error) {
    const repaired = error instanceof ApiError ? withoutRefusedNulls(manifest, error.refusal) : manifest;
    if (repaired === manifest) throw error;
    return toleratingNulls(repaired, send);
  }
}

/** The body of an apply that only succeeds over this version of this object or, given none, if there is no object. */
export function withPrecondition(
  manifest: Resource,
  over?: { uid?: string; resourceVersion?: string },
): Resource {
  // No stored object has version 1, and the server ignores the version when it creates.
  const precondition = over
    ? { uid: over.uid, resourceVersion: over.resourceVersion }
    : { resourceVersion: "1" };
  // On Node 20, adding keys after a spread is 25 times slower than this.
  return { ...manifest, metadata: Object.assign({}, manifest.metadata, precondition) };
}

/** Whether a precondition failed, as opposed to a clash between field managers. */
export function isStale(error: unknown): boolean {
  if (!(error instanceof ApiError)) return false;
  const { status, reason, causes } = error.refusal;
  return (
    status === 409 &&
    reason === "Conflict" &&
    !causes.some((cause) => cause.reason === "FieldManagerConflict")
  );
}
