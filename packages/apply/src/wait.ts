import { setTimeout as sleep } from "node:timers/promises";
import { treatmentOf } from "@davit/config";
import { DavitError, formatRef, kindKey, matches, type Resource, stringAt } from "@davit/core";
import { hasStatus, unlessForbidden } from "@davit/kube/internal";
import { targetOf } from "@davit/observe/internal";
import { clusterType, CRD, isWrite, readinessRulesOf, type Upsert } from "@davit/plan/internal";
import { readiness } from "@davit/status";
import { patiently } from "./patiently.ts";
import { policyOf, type Run } from "./run.ts";
import { POLL_MS, statesOf, type Watched } from "./states.ts";

export function isAwaited(run: Run, { ref, desired, hook, wait }: Upsert): boolean {
  // Nothing can be written through a CRD before it is served, and what follows a hook counts on its work.
  return kindKey(ref) === CRD || (wait ?? treatmentOf(desired).wait ?? (hook !== undefined || run.wait));
}

/** Waits until an object is ready at the generation of `known`. Calls `unblock` if a wait rule says so earlier. */
export async function untilReady(
  run: Run,
  change: Upsert,
  known: Resource,
  { unblock, onFailed }: { unblock: () => void; onFailed: () => Promise<void> },
): Promise<Resource> {
  const { ref, desired, source } = change;
  const { scripts, objectTimeoutMs, stallTimeoutMs } = run.options;
  const rules = readinessRulesOf(desired, policyOf(run, change));
  const fixed = { scripts, startedAtMs: Date.now(), generation: known.metadata.generation, ...rules };
  const judge = (live: Resource) => readiness(live, { nowMs: Date.now(), ...fixed });
  if (judge(known).state === "ready" || (await bindsOnFirstUse(run, known))) return known;

  const fail = (why: string) =>
    new DavitError({ code: "NOT_READY", message: `${formatRef(ref)} ${why}.`, ref, source });
  const limits = {
    limitMs: treatmentOf(desired).timeoutMs ?? objectTimeoutMs,
    stallMs: stallTimeoutMs,
    signal: run.control.stop,
  };
  const polls = rules.waitRules?.some(({ script, match }) => script !== undefined && matches(match, known));
  let hasFailed = false;
  const ready = await patiently(run, ref, limits, async (patience) => {
    const following = { known, justWritten: isWrite(change), polls, signal: patience.signal };
    for await (const live of statesOf(run, change, following)) {
      if (!live) break;
      const verdict = judge(live);
      patience.live = live;
      hasFailed = verdict.state === "failed";
      if (hasFailed) throw fail(`failed: ${verdict.message.replace(/\.$/, "")}`);
      if (verdict.state === "ready") return live;
      if (verdict.unblocks) unblock();
      patience.see(verdict, live);
    }
    throw fail("was deleted before it was ready");
  }).catch(async (error: unknown) => {
    if (hasFailed) await onFailed().catch((other: unknown) => run.control.report(other));
    throw error;
  });
  run.emit({ type: "ready", ref });
  return ready;
}

/** Waits until an object that is terminating has gone. */
export function untilGone(
  run: Run,
  subject: Watched,
  known: Resource,
  signal = run.control.stop,
): Promise<void> {
  const { objectTimeoutMs: limitMs, stallTimeoutMs: stallMs } = run.options;
  return patiently(run, subject.ref, { limitMs, stallMs, signal }, async (patience) => {
    for await (const live of statesOf(run, subject, { known, justWritten: false, signal: patience.signal })) {
      if (!live) return;
      if (live.metadata.deletionTimestamp !== undefined) patience.see(readiness(live));
    }
  });
}

/** Waits for someone else to make an object. Its kind may not be served yet either. */
export function untilItExists(run: Run, subject: Watched): Promise<Resource> {
  const limits = { limitMs: run.options.blockedTimeoutMs, signal: run.control.stop };
  return patiently(run, subject.ref, limits, async (patience) => {
    const { signal } = patience;
    for (;;) {
      const live = await run.cluster.get(targetOf(subject), { signal }).catch((error: unknown) => {
        if (!hasStatus(error, 404)) throw error;
      });
      if (live && !live.metadata.deletionTimestamp) return live;
      patience.see({ message: "someone else is to create it" });
      await sleep(POLL_MS, undefined, { signal });
    }
  });
}

const STORAGE_CLASSES = clusterType("storage.k8s.io", "StorageClass", "storageclasses");

/** Such a claim only binds once a pod uses it, and pods are applied after claims. A class we may not read may be one. */
async function bindsOnFirstUse({ cluster, control }: Run, live: Resource): Promise<boolean> {
  const name = stringAt(live, ["spec", "storageClassName"]);
  if (live.kind !== "PersistentVolumeClaim" || !name || stringAt(live, ["status", "phase"]) !== "Pending")
    return false;
  const reading = cluster.get({ type: STORAGE_CLASSES, namespace: "", name }, { signal: control.stop });
  const late = reading.then(
    (storageClass) => stringAt(storageClass, ["volumeBindingMode"]) === "WaitForFirstConsumer",
  );
  return (await unlessForbidden(late)) ?? true;
}
