import { setTimeout as sleep } from "node:timers/promises";
import { objectPolicy } from "@davit/config";
import { type ApiType, DavitError, formatRef, kindKey, type Ref, type Resource, stringAt } from "@davit/core";
import { targetOf, unlessForbidden } from "@davit/observe";
import { CRD, type Upsert, uidOf } from "@davit/plan";
import { readiness } from "@davit/status";
import { policyOf, type Run } from "./run.ts";

interface Subject {
  readonly type: ApiType;
  readonly ref: Ref;
}

const POLL_MS = 500;

/** Each state of one object from `known` on, ending with undefined once it is gone. It polls only if it must. */
async function* statesOf(
  run: Run,
  subject: Subject,
  { known, justWritten, signal }: { known: Resource; justWritten: boolean; signal: AbortSignal },
): AsyncGenerator<Resource | undefined> {
  yield known;
  const uid = uidOf(known);
  const feed = await run.feeds.open(subject.type, subject.ref.namespace);
  let last = feed.sightingOf(uid);
  // The feed was open before our write, so it will show it. Any other object is in its first list, or not ours.
  while (!feed.broken && (last || justWritten)) {
    if (last && !isOlder(last.object, known)) yield last.object;
    if (last?.removed) break;
    if (feed.sightingOf(uid) === last) await feed.news(uid, signal);
    signal.throwIfAborted();
    last = feed.sightingOf(uid);
  }
  for (;;) {
    const live = await run.cluster.get(targetOf(subject), { signal });
    yield live && uidOf(live) === uid ? live : undefined;
    await sleep(POLL_MS, undefined, { signal });
  }
}

/** A watch can lag behind the answer to a write. */
function isOlder(left: Resource, right: Resource): boolean {
  return Number(left.metadata.resourceVersion) < Number(right.metadata.resourceVersion);
}

/** Tells what is being waited for: as events, and as a problem if the run ends before it does. */
async function reporting(
  run: Run,
  ref: Ref,
  wait: (report: (message: string) => void) => Promise<void>,
): Promise<boolean> {
  let last: string | undefined;
  try {
    await wait((message) => {
      if (message !== last) run.emit({ type: "waiting", ref, message });
      last = message;
    });
    return last !== undefined;
  } catch (error) {
    if (last === undefined || !run.control.ranOut) throw error;
    throw new DavitError({
      code: "NOT_READY",
      message: `Still waiting for ${formatRef(ref)}: ${last}.`,
      ref,
    });
  }
}

export function isAwaited(run: Run, change: Upsert): boolean {
  // Nothing can be written through a CRD before it is served.
  return (
    kindKey(change.ref) === CRD || (run.wait && objectPolicy(change.desired, policyOf(run, change)).wait)
  );
}

/** Waits until an object is ready at the generation of `known`. Calls `unblock` if a wait rule says so earlier. */
export async function untilReady(
  run: Run,
  change: Upsert,
  known: Resource,
  unblock: () => void,
): Promise<Resource> {
  const { ref } = change;
  const options = { waitRules: policyOf(run, change).waitRules, generation: known.metadata.generation };
  if (readiness(known, options).state === "ready" || (await bindsOnFirstUse(run, known))) return known;
  const fail = (why: string) =>
    new DavitError({ code: "NOT_READY", message: `${formatRef(ref)} ${why}.`, ref, source: change.source });

  let ready = known;
  await reporting(run, ref, async (report) => {
    const justWritten = change.op !== "unchanged";
    for await (const live of statesOf(run, change, { known, justWritten, signal: run.control.stop })) {
      if (!live) throw fail("was deleted before it was ready");
      const { state, message, unblocks } = readiness(live, options);
      if (state === "failed") throw fail(`failed: ${message.replace(/\.$/, "")}`);
      ready = live;
      if (state === "ready") return;
      if (unblocks) unblock();
      report(message);
    }
  });
  run.emit({ type: "ready", ref });
  return ready;
}

/** Waits until an object that is terminating has gone. */
export async function untilGone(
  run: Run,
  subject: Subject,
  known: Resource,
  signal = run.control.stop,
): Promise<void> {
  await reporting(run, subject.ref, async (report) => {
    for await (const live of statesOf(run, subject, { known, justWritten: false, signal })) {
      if (!live) return;
      if (live.metadata.deletionTimestamp !== undefined) report(readiness(live).message);
    }
  });
}

const STORAGE_CLASSES: ApiType = {
  group: "storage.k8s.io",
  version: "v1",
  kind: "StorageClass",
  plural: "storageclasses",
  namespaced: false,
};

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
