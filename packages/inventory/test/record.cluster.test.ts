import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { deleteRecord, listRecords, readRecord, writeRecord } from "../src/index.ts";
import { readRevision } from "../src/read.ts";
import { bulk, entry, failureOf, setUp } from "./support.ts";

const headOf = ({ namespace, name }) => samples.configMap({ name: `davit.app.${name}`, namespace });

async function shardsIn({ admin, namespace }) {
  const found = await admin.api.list("v1", "ConfigMap", { namespace, labelSelector: "davit.dev/role=shard" });
  return found.map(({ metadata }) => metadata.name);
}

/** Runs `action` before the first request that matches. */
function before(proxy, matches, action) {
  let done = false;
  proxy.intercept(async (request) => {
    if (done || !matches(request)) return;
    done = true;
    await action();
  });
}

function failOnce(proxy, matches, fault) {
  const faults = [fault];
  proxy.intercept((request) => (matches(request) ? faults.pop() : undefined));
}

const writesHead = ({ method, body }) => method !== "GET" && body?.metadata?.name?.startsWith("davit.app.");

test.concurrent("a record is absent, written, read, rewritten and deleted", async (context) => {
  const { cluster, app } = await setUp(context);
  expect(await readRecord(cluster, app)).toEqual({ app, entries: [] });
  const first = await writeRecord(cluster, { app, entries: [entry("a", { pending: true })] });
  expect(await readRecord(cluster, app)).toEqual(first);
  const second = await writeRecord(cluster, { ...first, entries: [] });
  expect(await readRevision(cluster, app)).toBe(second.revision);
  await deleteRecord(cluster, second);
  expect(await readRevision(cluster, app)).toBeUndefined();
});

test.concurrent("the longest name can be stored", async (context) => {
  const { cluster, namespace } = await setUp(context);
  const app = { namespace, name: "a".repeat(200) };
  const record = await writeRecord(cluster, { app, group: app.name, entries: [] });
  expect(await listRecords(cluster, { namespace, group: app })).toMatchObject([{ record }]);
});

test.concurrent("a record that may not be read is not absent", async (context) => {
  const { cluster, app, proxy } = await setUp(context, { proxy: true });
  proxy.intercept(() => ({ status: 403 }));
  expect((await failureOf(readRecord(cluster, app))).code).toBe("FORBIDDEN");
});

describe.concurrent("compare-and-swap", () => {
  test("a stale record neither overwrites nor deletes", async (context) => {
    const { cluster, app, proxy } = await setUp(context, { proxy: true });
    const stale = await writeRecord(cluster, { app, entries: [entry("a")] });
    await writeRecord(cluster, { ...stale, entries: [entry("b")] });
    proxy.reset();
    for (const record of [stale, { app, entries: [] }]) {
      expect((await failureOf(writeRecord(cluster, record))).code).toBe("STALE_PLAN");
      expect((await failureOf(deleteRecord(cluster, record))).code).toBe("STALE_PLAN");
    }
    expect(proxy.writes()).toEqual([]);
  });

  test.for([
    ["create", false, writeRecord],
    ["rewrite", true, writeRecord],
    ["delete", true, deleteRecord],
  ])("a writer that gets in just before our %s wins", async ([, exists, operation], context) => {
    const { cluster, rival, app, proxy } = await setUp(context, { proxy: true });
    const blank = { app, entries: [] };
    const base = exists ? await writeRecord(cluster, blank) : blank;
    before(
      proxy,
      ({ method }) => method !== "GET",
      () => writeRecord(rival, { ...base, entries: [entry("theirs")] }),
    );
    expect((await failureOf(operation(cluster, { ...base, entries: [entry("ours")] }))).code).toBe(
      "STALE_PLAN",
    );
    expect((await readRecord(cluster, app)).entries).toEqual([entry("theirs")]);
  });

  test("a record that is deleted just before our write is stale too", async (context) => {
    const { cluster, app, proxy, admin } = await setUp(context, { proxy: true });
    const base = await writeRecord(cluster, { app, entries: [] });
    before(proxy, writesHead, () => admin.api.delete(headOf(app)));
    expect((await failureOf(writeRecord(cluster, { ...base, entries: [entry("a")] }))).code).toBe(
      "STALE_PLAN",
    );
  });

  test("an annotation by another tool is no second writer", async (context) => {
    const { cluster, app, proxy, admin } = await setUp(context, { proxy: true });
    const base = await writeRecord(cluster, { app, entries: [] });
    before(proxy, writesHead, () =>
      admin.api.patch(headOf(app), { metadata: { annotations: { backup: "done" } } }),
    );
    const written = await writeRecord(cluster, { ...base, entries: [entry("a")] });
    expect(await readRecord(cluster, app)).toEqual(written);
  });

  test("our own write, whose answer was lost, is no second writer", async (context) => {
    const { cluster, app, proxy } = await setUp(context, { proxy: true });
    const loseAnswer = () => failOnce(proxy, ({ method }) => method !== "GET", "reset-after");
    let record = { app, entries: [] };
    for (const name of ["created", "rewritten"]) {
      loseAnswer();
      record = await writeRecord(cluster, { ...record, entries: [entry(name)] });
      expect(await readRecord(cluster, app)).toEqual(record);
    }
    loseAnswer();
    await deleteRecord(cluster, record);
    expect(await readRevision(cluster, app)).toBeUndefined();
  });
});

test.concurrent.for([
  ["a record of a newer format", { data: { format: "3" } }, "NEWER_FORMAT"],
  ["someone else's ConfigMap under the record's name", { metadata: { labels: null } }, "DAMAGED_RECORD"],
])("%s is not read, rewritten or deleted", async ([, patch, code], context) => {
  const { cluster, app, proxy, admin } = await setUp(context, { proxy: true });
  await writeRecord(cluster, { app, entries: [] });
  await admin.api.patch(headOf(app), patch);
  proxy.reset();
  const record = { app, entries: [], revision: await readRevision(cluster, app) };
  const calls = [readRecord(cluster, app), writeRecord(cluster, record), deleteRecord(cluster, record)];
  expect(await Promise.all(calls.map(failureOf))).toMatchObject([{ code }, { code }, { code }]);
  expect(proxy.writes()).toEqual([]);
});

test.concurrent("a list has the readable records in order, and the others with their problem", async (context) => {
  const { cluster, namespace, admin } = await setUp(context);
  const id = (name) => ({ namespace, name });
  for (const name of ["c", "b", "a"])
    await writeRecord(cluster, {
      app: id(name),
      group: name === "c" ? "all" : undefined,
      entries: [entry(name)],
    });
  await admin.api.patch(headOf(id("b")), { data: { "record.json": "{" } });
  expect(await listRecords(cluster, { namespace })).toMatchObject([
    { app: id("a"), record: { entries: [entry("a")] }, updatedAt: expect.any(String) },
    { app: id("b"), problem: { code: "DAMAGED_RECORD" } },
    { app: id("c"), record: { group: "all" } },
  ]);
  expect(await listRecords(cluster, { namespace, group: id("all") })).toMatchObject([{ app: id("c") }]);
});

describe.concurrent("past the size of a ConfigMap", () => {
  // Just past the 900 KiB that the head takes, so each has one shard.
  const [first, second] = [bulk(920, "first"), bulk(920, "second")];

  test("shards are replaced, and go when the record shrinks or is deleted, but another app's stay", async (context) => {
    const world = await setUp(context);
    const { cluster, app } = world;
    const other = await writeRecord(cluster, { app: { ...app, name: "other" }, entries: first });
    const theirs = await shardsIn(world);
    let record = { app };
    for (const entries of [first, second]) {
      record = await writeRecord(cluster, { ...record, entries });
      expect(await shardsIn(world)).toHaveLength(2);
    }
    expect(await readRecord(cluster, app)).toEqual(record);
    await writeRecord(cluster, { ...record, entries: [] });
    expect(await shardsIn(world)).toEqual(theirs);
    await deleteRecord(cluster, other);
    expect(await shardsIn(world)).toEqual([]);
  });

  test("a write that dies before the switch leaves the old record whole, and the next one clears up", async (context) => {
    const world = await setUp(context, { proxy: true });
    const { cluster, rival, app, proxy } = world;
    const old = await writeRecord(rival, { app, entries: first });
    failOnce(proxy, writesHead, { status: 403 });
    await failureOf(writeRecord(cluster, { ...old, entries: second }));
    expect(await readRecord(rival, app)).toEqual(old);
    await writeRecord(cluster, { ...old, entries: [] });
    expect(await shardsIn(world)).toEqual([]);
  });

  test("the shards of a first large write that died go with the record", async (context) => {
    const world = await setUp(context, { proxy: true });
    const { cluster, app, proxy } = world;
    const small = await writeRecord(cluster, { app, entries: [] });
    failOnce(proxy, writesHead, { status: 403 });
    await failureOf(writeRecord(cluster, { ...small, entries: first }));
    await deleteRecord(cluster, small);
    expect(await shardsIn(world)).toEqual([]);
  });

  test("a reader whose shards are replaced under it gets the new record", async (context) => {
    const { cluster, rival, app, proxy } = await setUp(context, { proxy: true });
    const old = await writeRecord(rival, { app, entries: first });
    before(
      proxy,
      ({ path }) => path.includes("davit.shard."),
      () => writeRecord(rival, { ...old, entries: second }),
    );
    expect((await readRecord(cluster, app)).entries).toEqual(second);
  });

  test("a lost shard is damage, and the record can still be deleted", async (context) => {
    const world = await setUp(context);
    const { cluster, app, admin, namespace } = world;
    await writeRecord(cluster, { app, entries: first });
    const [name] = await shardsIn(world);
    await admin.api.delete(samples.configMap({ name, namespace }));
    expect((await failureOf(readRecord(cluster, app))).code).toBe("DAMAGED_RECORD");
    await deleteRecord(cluster, { app, entries: [], revision: await readRevision(cluster, app) });
    expect(await admin.api.get(headOf(app))).toBeUndefined();
  });
});
