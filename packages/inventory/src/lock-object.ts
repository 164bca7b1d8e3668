import { refusalOf, type Resource, stringAt, uidOf } from "@davit/core";
import type { Cluster, Target } from "@davit/kube";
import { FIELD_MANAGER } from "@davit/plan";

/** One contender for the ConfigMap that is a lock. Every write is a compare-and-swap. */
export interface Contender {
  readonly cluster: Cluster;
  readonly target: Target;
  readonly labels: Readonly<Record<string, string>>;
  readonly holder: string;
  readonly seconds: number;
}

export function holderOf(lock: Resource): string {
  return stringAt(lock, ["data", "holder"]) ?? "";
}

export function isRenewedAt(lock: Resource, stamp: Date): boolean {
  return stringAt(lock, ["data", "renewed"]) === stamp.toISOString();
}

export function durationMsOf(lock: Resource, fallbackSeconds: number): number {
  return 1000 * (Number(stringAt(lock, ["data", "seconds"])) || fallbackSeconds);
}

/** Writes ourselves in as the holder, over `lock` or where there is none. Returns the lock as it then stands. */
export async function claim(
  { cluster, target, labels, holder, seconds }: Contender,
  lock: Resource | undefined,
  { stamp, signal }: { stamp: Date; signal: AbortSignal },
): Promise<Resource | undefined> {
  const { uid, resourceVersion } = lock?.metadata ?? {};
  const body = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: target.name, namespace: target.namespace, labels, uid, resourceVersion },
    data: { holder, seconds: String(seconds), renewed: stamp.toISOString() },
  };
  // A renewal must not queue behind the run's writes.
  const options = { fieldManager: FIELD_MANAGER, urgent: lock !== undefined, signal };
  try {
    return await (lock ? cluster.replace(target, body, options) : cluster.create(target, body, options));
  } catch (error) {
    // Someone was faster, or we were ourselves and the answer was lost.
    if (refusalOf(error)?.status === 409 || (lock && refusalOf(error)?.status === 404))
      return cluster.get(target, options);
    throw error;
  }
}

const SURRENDER_TIMEOUT_MS = 5000;

/** Deletes the lock if it is ours. It never rejects: a lock that stays expires. */
export async function surrender({ cluster, target, holder }: Contender): Promise<void> {
  const signal = AbortSignal.timeout(SURRENDER_TIMEOUT_MS);
  for (;;) {
    try {
      const lock = await cluster.get(target, { signal });
      if (!lock || holderOf(lock) !== holder) return;
      await cluster.delete(target, {
        uid: uidOf(lock),
        resourceVersion: lock.metadata.resourceVersion,
        signal,
      });
      return;
    } catch (error) {
      // A renewal that was on its way may land between the two.
      if (refusalOf(error)?.status !== 409) return;
    }
  }
}
