import { setTimeout as sleep } from "node:timers/promises";
import { kindKey, type Ref, type Refusal, type Resource, refKey } from "@davit/core";
import { ApiError } from "@davit/kube";
import { CACHE_LAG_MS, targetOf, toleratingNulls, withPrecondition } from "@davit/observe/internal";
import { CRD, FIELD_MANAGER, type Upsert } from "@davit/plan/internal";
import type { Run } from "./run.ts";

/** A webhook's endpoints and certificate follow its backend's readiness. */
const WEBHOOK_START_MS = 30_000;

type Sent = Upsert & { readonly deferred?: Ref };

/** One guarded server-side apply. */
export function send(
  run: Run,
  change: Sent,
  { body, over }: { body: Resource; over?: { uid?: string; resourceVersion?: string } },
): Promise<Resource> {
  const { cluster, control, plan } = run;
  return despiteLag(run, change, () =>
    toleratingNulls(body, (manifest) => {
      const options = { fieldManager: FIELD_MANAGER, force: plan.forceConflicts, signal: control.mayWrite() };
      return cluster.apply(targetOf(change), withPrecondition(manifest, over), options);
    }),
  );
}

/** Repeats a write only while its refusal is one that time mends. */
export async function despiteLag<T>(run: Run, change: Sent, write: () => Promise<T>): Promise<T> {
  const started = performance.now();
  for (let pauseMs = 50; ; pauseMs = Math.min(2 * pauseMs, 2000)) {
    try {
      return await write();
    } catch (error) {
      const patienceMs = error instanceof ApiError ? patienceFor(run, change.deferred, error.refusal) : 0;
      if (performance.now() - started >= patienceMs || run.control.stop.aborted) throw error;
      await sleep(pauseMs);
    }
  }
}

function patienceFor(
  { plan, options }: Run,
  deferred: Ref | undefined,
  { status, message }: Refusal,
): number {
  if (status === 500 && /failed calling webhook|conversion webhook/.test(message))
    return (options.blockedTimeoutMs ?? WEBHOOK_START_MS) || Number.POSITIVE_INFINITY;
  if (!deferred || status === 409) return 0;
  if (status === 403 || status === 404) return CACHE_LAG_MS;
  // A new CRD is served with its schema, but a changed one is served with the old for a moment.
  const isChanged = ({ op, ref }: { op: string; ref: Ref }) =>
    op !== "create" && refKey(ref) === refKey(deferred);
  const hasOldVersion = kindKey(deferred) === CRD || deferred.group === "admissionregistration.k8s.io";
  return hasOldVersion && plan.changes.some(isChanged) ? CACHE_LAG_MS : 0;
}
