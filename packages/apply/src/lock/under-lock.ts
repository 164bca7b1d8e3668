import type { Cluster } from "@davit/kube";
import type { Control } from "../control.ts";

/** The cluster as a run sees it: while a renewal of its lock is overdue, each write waits, and so does each retry. */
export function underLock(cluster: Cluster, control: Control): Cluster {
  const held = <Options>(options: Options) => ({ ...options, beforeAttempt: () => control.locksHeld() });
  return {
    ...cluster,
    apply: (target, body, options) => cluster.apply(target, body, held(options)),
    create: (target, body, options) => cluster.create(target, body, held(options)),
    replace: (target, body, options) => cluster.replace(target, body, held(options)),
    patch: (target, body, options) => cluster.patch(target, body, held(options)),
    delete: (target, options) => cluster.delete(target, held(options)),
  };
}
