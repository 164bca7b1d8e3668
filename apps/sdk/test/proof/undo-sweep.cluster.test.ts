import { samples } from "@davit/testkit";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { connect, DavitError, deleteApp, deploy, hasChanges, history, plan, undo } from "../../src/index.ts";
import { essenceOf } from "../undo-support.ts";
import { faultsFor, inject, requestNamer } from "./faults.ts";
import { admin, connectDirectly, count, LONG, placed, printCounts, TIMEOUT_MS } from "./support.ts";

// A fault strikes one write of a run, or of its undo. An undo without faults must then bring back the first state.

const { configMap, object, serviceAccount } = samples;
const WORKERS = LONG ? 16 : 6;

const token = (data) => object("v1", "Secret", "token", { data });
const sealed = (version) => ({ ...configMap("sealed", { version }), immutable: true });
const steady = ["a", "b", "c"].map((name) => serviceAccount(name));
const FIRST = [
  ...steady,
  configMap("settings", { a: "1", old: "1" }),
  token({}),
  sealed("1"),
  configMap("old"),
];
const SECOND = [
  ...steady,
  configMap("settings", { a: "2" }),
  token({ key: "Mg==" }),
  sealed("2"),
  configMap("new"),
];
const ALL = [...FIRST, configMap("new")];

const RUNS = {
  deploy: (cluster, app) => deploy(cluster, { ...app, resources: SECOND, recreate: true }),
  delete: (cluster, app) => deleteApp(cluster, app),
};

async function setStage(direct) {
  const app = { app: "shop", namespace: await admin.createNamespace(), timeoutMs: 60_000 };
  await deploy(direct, { ...app, resources: FIRST });
  await admin.api.patch(placed(token(), app.namespace), { data: { key: "MQ==" } }, { manager: "someone" });
  const look = async () =>
    (await Promise.all(ALL.map((one) => admin.api.get(placed(one, app.namespace))))).map(essenceOf);
  return { app, look, first: await look() };
}

/** Runs `action` through the proxy, with a fault if there is one. Resolves to its error. */
async function strike(proxy, { namespace }, item, action) {
  proxy.reset();
  const cluster = await connect({ kubeconfig: proxy.kubeconfig });
  const injected = item && inject(proxy, item, { namespace, onStop: () => cluster.close() });
  const error = await action(cluster).then(
    () => undefined,
    (failure) => failure,
  );
  cluster.close();
  await expect.poll(() => injected?.settled() ?? true, { timeout: 30_000 }).toBe(true);
  // Deleting a lock that could not be released stands for its expiry.
  const locks = await admin.api.list("v1", "ConfigMap", { namespace, labelSelector: "davit.dev/role=lock" });
  await Promise.all(locks.map((lock) => admin.api.delete(lock)));
  return error;
}

async function trial({ direct, proxy, run, struck }, item) {
  const { app, look, first } = await setStage(direct);
  if (struck === "its undo") await RUNS[run](direct, app);
  const action = (cluster) => (struck === "its undo" ? undo(cluster, app) : RUNS[run](cluster, app));
  const error = await strike(proxy, app, item, action);
  const writes = proxy.writes().map(requestNamer(app.namespace));
  if (error && (!(error instanceof DavitError) || error.code === "INTERNAL" || !item || item.fault.harmless))
    throw error;

  const latest = (await history(direct, app)).at(-1);
  const isUndone = latest.number === 1 || (latest.action === "undo" && latest.outcome === "succeeded");
  if (item?.thenDeploys && !isUndone) {
    await deploy(direct, { ...app, resources: SECOND, recreate: true, allowMassDelete: true });
    const settings = await admin.api.get(placed(configMap("settings"), app.namespace));
    expect(settings.data, "what the next deploy leaves").toEqual({ a: "2" });
    expect(await admin.api.get(placed(configMap("old"), app.namespace)), "what it prunes").toBeUndefined();
    return writes;
  }
  if (!isUndone) await undo(direct, app);
  expect(await look(), "the objects").toEqual(first);
  expect(hasChanges(await plan(direct, { ...app, resources: FIRST })), "changes for the old input").toBe(
    false,
  );
  return writes;
}

async function startProxy() {
  const proxy = await admin.startProxy();
  onTestFinished(() => proxy.stop());
  return proxy;
}

const SWEEPS = ["deploy", "delete"].flatMap((run) =>
  ["itself", "its undo"].map((struck) => ({ run, struck })),
);

test.for(SWEEPS)(
  "a $run is undone after a fault at any write of $struck",
  { timeout: TIMEOUT_MS },
  async (sweep) => {
    const direct = await connectDirectly();
    const writes = await trial({ ...sweep, direct, proxy: await startProxy() });
    const all = writes
      .filter(({ kind }) => !/^PUT .*\/davit\.lock\./.test(kind))
      .sort((left, right) => left.kind.localeCompare(right.kind, "en"))
      .flatMap((request) =>
        faultsFor(request).flatMap((fault) =>
          (fault.stops && sweep.struck === "its undo" ? [false, true] : [false]).map((thenDeploys) => ({
            request,
            fault,
            thenDeploys,
          })),
        ),
      );
    const [cases] = LONG ? [all] : fc.sample(fc.subarray(all, { minLength: 6, maxLength: 6 }), 1);
    const [counts, violations, queue] = [{ writes: writes.length }, [], cases.values()];
    async function work() {
      const proxy = await startProxy();
      for (const item of queue) {
        const name = `${item.fault.name} at ${item.request.kind} #${item.request.occurrence}`;
        await trial({ ...sweep, direct, proxy }, item).catch((error) =>
          violations.push(`${name}: ${error.message}`),
        );
        count(counts, "faults");
      }
    }
    await Promise.all(cases.slice(0, WORKERS).map(work));
    printCounts(`a ${sweep.run}, with a fault in ${sweep.struck}`, {
      ...counts,
      violations: violations.length,
    });
    expect(violations).toEqual([]);
  },
);
