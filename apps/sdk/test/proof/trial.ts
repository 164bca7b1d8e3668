import { samples } from "@davit/testkit";
import { expect, vi } from "vitest";
import { connect, DavitError } from "../../src/index.ts";
import { uniqueName } from "../support.ts";
import { inject, requestNamer } from "./faults.ts";
import { admin, expectApplied, expectExactly, idOf, markOn, placed, snapshot } from "./support.ts";

const STRANGER = "ConfigMap/stranger";
const idsIn = (apps) => Object.values(apps).flat().map(idOf);

/** A namespace in the scenario's first state, beside a stranger's object that has copied the app's label. */
export async function setStage(scenario, direct) {
  const namespace = uniqueName("sweep");
  const [before, after] = [scenario.before(namespace), scenario.after(namespace)];
  if (!scenario.makesNamespace) {
    await admin.api.create(samples.namespace(namespace));
    const labels = { "davit.dev/app": `${namespace}.${Object.keys(before)[0]}` };
    await admin.api.create(placed(samples.configMap({ name: "stranger", labels }), namespace));
  }
  if (idsIn(before).length > 0) await scenario.reach(direct, before, namespace);
  await scenario.prepare?.(admin.api, namespace);

  const manifests = [before, after].flatMap((apps) => Object.values(apps).flat());
  const look = () => snapshot(namespace, manifests);
  const { held = [], refused } = scenario;
  const remaining = held.length > 0 ? { shop: [...after.shop, ...held] } : after;
  const lasting = idsIn(before).filter(
    (id) => idsIn(remaining).includes(id) && !scenario.recreated?.includes(id),
  );
  const uidsIn = ({ objects }) => [STRANGER, ...lasting].map((id) => objects.get(id)?.metadata.uid);
  const uids = uidsIn(await look());
  return {
    namespace,
    before,
    after,
    remaining,
    refused,
    reach: (apps, cluster = direct) => scenario.reach(cluster, apps, namespace),
    /** The cluster now, in which every wanted and foreign object must still have its uid. */
    async check() {
      const world = await look();
      expect(uidsIn(world), "the uids of wanted and foreign objects").toEqual(uids);
      return world;
    },
  };
}

/** Runs the scenario's command through the proxy. Returns its error, if it failed. */
async function runThrough(proxy, stage, prepare = () => {}) {
  proxy.reset();
  const cluster = await connect({ kubeconfig: proxy.kubeconfig });
  prepare(cluster);
  try {
    await stage.reach(stage.after, cluster);
    return undefined;
  } catch (error) {
    return error;
  } finally {
    cluster.close();
  }
}

/** The requests of the command when nothing goes wrong, in an order that does not depend on timing. */
export async function requestsOf(stage, proxy, { writesOnly }) {
  expect((await runThrough(proxy, stage))?.code).toBe(stage.refused);
  return (
    (writesOnly ? proxy.writes() : proxy.requests)
      .map(requestNamer(stage.namespace))
      // Whether a run lasts long enough to renew its lock is up to the machine.
      .filter(({ kind }) => !/^PUT .*\/davit\.lock\./.test(kind))
      .sort((left, right) => left.kind.localeCompare(right.kind, "en"))
  );
}

/** One run with one fault, and the run after it. `reusable` says that the stage is in its first state again. */
export async function trial(stage, proxy, { request, fault, back }) {
  const { namespace, before, after, remaining, refused } = stage;
  let injected;
  const error = await runThrough(proxy, stage, (cluster) => {
    injected = inject(proxy, { request, fault }, { namespace, onStop: () => cluster.close() });
  });
  await vi.waitUntil(injected.settled, { timeout: 30_000 });
  if (refused) expect([Boolean(error), proxy.writes()], "the refusal, and no write").toEqual([true, []]);
  const excused = error?.code === refused || (injected.struck() && !fault.harmless);
  if (error) expectCleanFailure(error, { excused });
  if (error && proxy.writes().length === 0) return { outcome: "failed before any write", reusable: true };

  const midway = await stage.check();
  expectNothingUnrecorded(midway);
  const hasPruned = idsIn(before).some((id) => !idsIn(after).includes(id) && !midway.objects.has(id));
  if (hasPruned) expectApplied(midway, after);
  if (!error) expectExactly(midway, remaining, [STRANGER]);

  // Deleting a lock that could not be released stands for its expiry.
  const locks = await admin.api.list("v1", "ConfigMap", { namespace, labelSelector: "davit.dev/role=lock" });
  const mayLeaveLock = fault.stops || (!fault.harmless && request.kind.includes("lock"));
  if (!mayLeaveLock) expect(locks.map(idOf), "the locks left").toEqual([]);
  await Promise.all(locks.map((lock) => admin.api.delete(lock)));

  const goal = back ? before : after;
  await stage.reach(goal).catch((cause) => {
    throw new Error(`the next run failed: ${cause.message}`, { cause });
  });
  const end = await stage.check();
  expectExactly(end, back ? before : remaining, [STRANGER]);
  const adopted = [...end.records.values()].flat().filter((entry) => entry.adopted);
  expect(adopted, "our own objects that passed for someone else's").toEqual([]);
  const outcome = error ? "failed part way" : "came through";
  return { outcome: injected.struck() ? outcome : "not struck", reusable: back };
}

/** The record's own Namespace is the one object that is made before the record. */
function expectNothingUnrecorded({ namespace, objects, records }) {
  const unrecorded = [...objects.keys()].filter((id) => {
    const mark = markOn(objects.get(id));
    if (!mark || id === STRANGER || id === `Namespace/${namespace}`) return false;
    const entries = records.get(mark.slice(namespace.length + 1)) ?? [];
    return !entries.some(({ kind, name }) => id === `${kind}/${name}`);
  });
  expect(unrecorded, "objects that no record lists").toEqual([]);
}

function expectCleanFailure(error, { excused }) {
  const isExplained = error instanceof DavitError && error.problems.every(({ code }) => code !== "INTERNAL");
  if (!isExplained) throw new Error(`the run crashed: ${error.message}`, { cause: error });
  if (!excused) throw new Error(`the run failed for no good reason: ${error.message}`, { cause: error });
}
