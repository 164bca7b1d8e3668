import { numberAt, refusalOf, type Resource, stringAt, uidOf } from "@davit/core";
import type { Cluster, Target } from "@davit/kube";
import { FIELD_MANAGER } from "@davit/plan";

/** One contender's view of a Lease. Every write is a compare-and-swap. */
export interface Claimant {
  readonly cluster: Cluster;
  readonly target: Target;
  readonly labels: Readonly<Record<string, string>>;
  readonly holder: string;
  readonly seconds: number;
}

export function holderOf(lease: Resource): string {
  return stringAt(lease, ["spec", "holderIdentity"]) ?? "";
}

export function isRenewedAt(lease: Resource, stamp: Date): boolean {
  return Date.parse(stringAt(lease, ["spec", "renewTime"]) ?? "") === stamp.getTime();
}

export function durationMsOf(lease: Resource, fallbackSeconds: number): number {
  return 1000 * (numberAt(lease, ["spec", "leaseDurationSeconds"]) ?? fallbackSeconds);
}

/** Writes ourselves in as the holder, over `lease` or where there is none. Returns the Lease as it then stands. */
export async function claim(
  claimant: Claimant,
  lease: Resource | undefined,
  { stamp, signal }: { stamp: Date; signal: AbortSignal },
): Promise<Resource | undefined> {
  const { cluster, target, labels, holder, seconds } = claimant;
  const { uid, resourceVersion } = lease?.metadata ?? {};
  const body = {
    apiVersion: "coordination.k8s.io/v1",
    kind: "Lease",
    metadata: { name: target.name, namespace: target.namespace, labels, uid, resourceVersion },
    // The server wants microseconds.
    spec: {
      holderIdentity: holder,
      leaseDurationSeconds: seconds,
      renewTime: stamp.toISOString().replace("Z", "000Z"),
    },
  };
  const options = { fieldManager: FIELD_MANAGER, signal };
  try {
    return await (lease ? cluster.replace(target, body, options) : cluster.create(target, body, options));
  } catch (error) {
    // Someone was faster, or we were ourselves and the answer was lost.
    if (refusalOf(error)?.status === 409 || (lease && refusalOf(error)?.status === 404))
      return cluster.get(target, options);
    throw error;
  }
}

const SURRENDER_TIMEOUT_MS = 5000;

/** Deletes the Lease if it is ours. It never rejects: a Lease that stays expires. */
export async function surrender({ cluster, target, holder }: Claimant): Promise<void> {
  const signal = AbortSignal.timeout(SURRENDER_TIMEOUT_MS);
  for (;;) {
    try {
      const lease = await cluster.get(target, { signal });
      if (!lease || holderOf(lease) !== holder) return;
      await cluster.delete(target, {
        uid: uidOf(lease),
        resourceVersion: lease.metadata.resourceVersion,
        signal,
      });
      return;
    } catch (error) {
      // A renewal that was on its way may land between the two.
      if (refusalOf(error)?.status !== 409) return;
    }
  }
}
