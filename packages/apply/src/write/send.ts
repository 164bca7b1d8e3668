import { setTimeout as sleep } from "node:timers/promises";
import { formatRef, kindKey, type Ref, refKey, type Refusal, type Resource } from "@davit/core";
import { ApiError } from "@davit/kube";
import { CACHE_LAG_MS, sendWrite } from "@davit/observe/internal";
import {
  applyManifest,
  CONTAINER_KINDS,
  FIELD_MANAGER,
  isStale,
  type Send,
  stalePlan,
  type Upsert,
} from "@davit/plan/internal";
import { type Addressed, type Run, settingsOf } from "../run.ts";

/** A webhook's endpoints and certificate follow its backend's readiness. */
const WEBHOOK_START_MS = 30_000;

export interface Written {
  readonly sent: Resource;
  readonly live: Resource;
  /** Someone else made the object just before we would have. */
  readonly adopted?: true;
}

type Sent = Upsert & { readonly deferred?: Ref };

/** One guarded server-side apply. */
export function send(run: Run, change: Sent, body: Resource, over?: Parameters<typeof applyManifest>[3]) {
  return applyManifest(senderFor(run, change), change, body, over);
}

/** Makes a small edit to an object, unless it has changed since it was read. */
export function sendEdit(
  { cluster, control }: Run,
  { type, ref }: Addressed,
  { live, next }: { live: Resource; next: Resource },
  fieldManager = FIELD_MANAGER,
): Promise<Resource> {
  const write = { verb: "overwrite", type, ref, live, body: next, fieldManager } as const;
  return sendWrite(cluster, write, { force: false, signal: control.halt });
}

export function senderFor(
  run: Run,
  change: Sent,
  { force = settingsOf(run, change).forceConflicts } = {},
): Send {
  const { cluster, control } = run;
  return (write) => despiteLag(run, change, () => sendWrite(cluster, write, { force, signal: control.halt }));
}

/** Repeats a request while the server refuses it for a passing reason, such as a webhook that is starting. */
export async function despiteLag<T>(run: Run, { deferred }: Sent, request: () => Promise<T>): Promise<T> {
  const started = performance.now();
  for (let pauseMs = 50; ; pauseMs = Math.min(2 * pauseMs, 2000)) {
    try {
      return await request();
    } catch (error) {
      const limitMs = error instanceof ApiError ? retryLimitFor(run, deferred, error.refusal) : 0;
      if (performance.now() - started >= limitMs || run.control.stop.aborted) throw error;
      await sleep(pauseMs);
    }
  }
}

function retryLimitFor(
  { plan, options }: Run,
  deferred: Ref | undefined,
  { status, message }: Refusal,
): number {
  if (status === 500 && /failed calling webhook|conversion webhook/.test(message))
    return (options.blockedTimeoutMs ?? WEBHOOK_START_MS) || Number.POSITIVE_INFINITY;
  if (!deferred || status === 409) return 0;
  if (status === 403 || status === 404) return CACHE_LAG_MS;
  // A new CRD is served with its schema, but the server goes by the old form of anything else for a moment.
  const isNew = ({ op, ref }: { op: string; ref: Ref }) =>
    op === "create" && refKey(ref) === refKey(deferred);
  return CONTAINER_KINDS.has(kindKey(deferred)) && plan.changes.some(isNew) ? 0 : CACHE_LAG_MS;
}

export const changedSincePlan = (ref: Ref, how: string) => stalePlan(`${formatRef(ref)} ${how}`, ref);

/** A precondition can fail again and again on an object that a controller is busy with. */
const MOST_ATTEMPTS = 20;

/** Repeats a guarded write while its precondition fails. On a retry, the attempt must read the object anew. */
export async function untilFresh<T>(ref: Ref, attempt: (isRetry: boolean) => Promise<T>): Promise<T> {
  for (let count = 0; count < MOST_ATTEMPTS; count++) {
    try {
      return await attempt(count > 0);
    } catch (error) {
      if (!isStale(error)) throw error;
    }
  }
  throw changedSincePlan(ref, "has not stopped changing");
}
