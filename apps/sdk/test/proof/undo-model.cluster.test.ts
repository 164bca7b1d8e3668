import { podSpec, samples } from "@davit/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { forget, history, rollback, undo } from "../../src/index.ts";
import { proxied, setUp } from "../support.ts";
import { essenceOf } from "../undo-support.ts";
import { admin, count, idOf, LONG, printCounts, snapshot, TIMEOUT_MS } from "./support.ts";

// One app deploys, fails at any write, rolls back, forgets and is deleted, beside a stranger. What a run does is not
// predicted. Its undo must leave every object as it was before, values and owners, with the stranger's later edit.

const KEYS = ["a", "b", "c"];
const WEB = "Deployment/web";
const IDS = ["ConfigMap/one", "ConfigMap/two", "Secret/one", WEB];
// The history keeps every step, and the gate lets the run's own objects go.
const OPTIONS = {
  app: "shop",
  allowEmpty: true,
  allowMassDelete: true,
  allowDelete: ["cm", "secret", "deploy"],
  concurrency: 1,
  historyLimit: 100,
  wait: false,
};

/** The values are a ConfigMap's or Secret's keys, or a container's variables. */
function manifestOf(id, values = {}) {
  const [kind, name] = id.split("/");
  const pairs = Object.entries(values);
  if (id !== WEB)
    return samples.object("v1", kind, name, {
      data: Object.fromEntries(pairs.map(([key, value]) => [key, btoa(value)])),
    });
  const env = pairs.map(([key, value]) => ({ name: key, value }));
  const containers = [{ ...podSpec("ready").containers[0], env }];
  return samples.deployment(name, { spec: { replicas: 0 }, pod: { containers } });
}

const anId = fc.constantFrom(...IDS);
const aValue = fc.constantFrom("1", "2", "3");
const someValues = fc.dictionary(fc.constantFrom(...KEYS), aValue, { minKeys: 1, noNullPrototype: true });
const anInput = fc.dictionary(anId, someValues, { noNullPrototype: true });
const ending = {
  failAt: fc.option(fc.nat(3), { nil: undefined, freq: 2 }),
  fate: fc.constantFrom("stays", "stays", "undone", "undone", "undone twice"),
  editedSince: fc.option(anId, { nil: undefined }),
};
const step = (does, weight, fields) => ({
  weight,
  arbitrary: fc.record({ does: fc.constant(does), ...fields }),
});
const aStep = fc.oneof(
  step("deploy", 8, { input: anInput, atomic: fc.boolean(), ...ending }),
  step("rollback", 1, ending),
  step("forget", 1, { id: fc.option(anId, { nil: undefined }), ...ending }),
  step("delete", 2, ending),
  step("edit", 4, { id: anId, key: fc.constantFrom(...KEYS, "theirs"), value: aValue }),
  step("remove", 1, { id: anId }),
  step("plant", 1, { id: anId, values: someValues }),
);

const RUNS = {
  deploy: (app, { input, atomic }) =>
    app.deploy(
      Object.entries(input).map(([id, values]) => manifestOf(id, values)),
      { ...OPTIONS, atomic },
    ),
  rollback: (app) => rollback(app.cluster, OPTIONS),
  forget: (app, { id }) => forget(app.cluster, { ...OPTIONS, objects: id && [id] }),
  delete: (app) => app.remove(OPTIONS),
};

const STRANGER = {
  async edit(app, { id, key, value }) {
    const manifest = app.placed(manifestOf(id, { [key]: value }));
    const [{ name, env }] = manifest.spec?.template.spec.containers ?? [{}];
    const patch =
      id === WEB
        ? { spec: { template: { spec: { containers: [{ name, env }] } } } }
        : { data: manifest.data };
    const place = id === WEB ? "/apis/apps/v1" : "/api/v1";
    const path = `${place}/namespaces/${app.namespace}/${id.toLowerCase().replace("/", "s/")}`;
    const options = { body: patch, contentType: "application/strategic-merge-patch+json" };
    if (await app.get(manifest)) await admin.api.request("PATCH", `${path}?fieldManager=stranger`, options);
  },
  remove: (app, { id }) => admin.api.delete(app.placed(manifestOf(id))),
  async plant(app, { id, values }) {
    await STRANGER.remove(app, { id });
    await admin.api.create(app.placed(manifestOf(id, values)));
  },
};

/** Refuses one write to the app's objects. */
function refuseOneWrite(proxy, failAt) {
  let writes = 0;
  return proxy.intercept(({ method, path, dryRun }) =>
    method !== "GET" && !dryRun && /\/(one|two|web)$/.test(path) && writes++ === failAt
      ? { status: 400, message: "refused for the test" }
      : undefined,
  );
}

/** Each object's essence, and whether the record lists it. */
async function look(app) {
  const { objects, records } = await snapshot(
    app.namespace,
    IDS.map((id) => manifestOf(id)),
  );
  const stateOf = (object) => {
    const { uid, labels } = object.metadata;
    const entry = records.get("shop")?.find(({ kind, name }) => `${kind}/${name}` === idOf(object));
    return { ...essenceOf(object), isOurs: entry?.uid === uid && labels?.["davit.dev/app"] !== undefined };
  };
  return Object.fromEntries(IDS.map((id) => [id, objects.has(id) ? stateOf(objects.get(id)) : undefined]));
}

const LATE = { metadata: { annotations: { late: "yes" } } };

function withLateEdit(state, id) {
  const { notes, owners } = state[id];
  const late = { "f:metadata": { "f:annotations": { "f:late": {} } } };
  return {
    ...state,
    [id]: { ...state[id], notes: { ...notes, late: "yes" }, owners: { ...owners, "late Apply": late } },
  };
}

const latestOf = async (app) => (await history(app.cluster, OPTIONS).catch(() => [])).at(-1);

async function run(app, next, counts) {
  const [before, earlier] = [await look(app), await latestOf(app)];
  const stop = refuseOneWrite(app.disturbed.proxy, next.failAt);
  const error = await RUNS[next.does](next.failAt === undefined ? app : app.disturbed, next).then(
    () => undefined,
    (failure) => failure,
  );
  stop();
  const isRefused = error?.message.includes("refused for the test");
  if (error && !isRefused)
    expect(["NO_REVISION", "APP_NOT_FOUND", "INVALID_OPTION"], error.message).toContain(error.code);
  if (isRefused && next.atomic) {
    expect(await look(app), "after --atomic").toEqual(before);
    return count(counts, "by --atomic");
  }
  const latest = await latestOf(app);
  if (next.fate === "stays" || latest?.number === earlier?.number || !latest?.journal) return undefined;

  let [expected, after] = [before, await look(app)];
  const id = next.editedSince;
  if (id && before[id] && after[id] && !before[id].notes.late) {
    const { apiVersion, kind, metadata } = app.placed(manifestOf(id));
    await admin.api.apply(
      { apiVersion, kind, metadata: { ...metadata, ...LATE.metadata } },
      { manager: "late" },
    );
    [expected, after] = [withLateEdit(before, id), withLateEdit(after, id)];
    count(counts, "edits before an undo");
  }
  await undo(app.cluster, OPTIONS);
  expect(await look(app), `after the undo of a ${next.does}`).toEqual(expected);
  count(counts, isRefused ? "undos of a failure" : `undos of a ${next.does}`);
  const last = next.fate === "undone twice" && (await latestOf(app));
  if (!last?.undoes || !last.journal) return undefined;
  await undo(app.cluster, OPTIONS);
  expect(await look(app), "after the undo of an undo").toEqual(after);
  return count(counts, "undos of an undo");
}

test("any run and then its undo leave the objects as they were", { timeout: TIMEOUT_MS }, async () => {
  const counts = {};
  await fc.assert(
    fc.asyncProperty(fc.array(aStep, { minLength: 12, maxLength: 30, size: "max" }), async (steps) => {
      const direct = await setUp({ admin });
      const app = { ...direct, disturbed: await proxied(direct) };
      count(counts, "sequences");
      for (const next of steps) {
        await (RUNS[next.does] ? run(app, next, counts) : STRANGER[next.does](app, next));
        count(counts, "steps");
      }
    }),
    { numRuns: LONG ? 60 : 3, endOnFailure: true },
  );
  printCounts("the model test of undoing", counts);
  expect(Object.keys(counts).filter((name) => name.startsWith("undos"))).not.toEqual([]);
});
