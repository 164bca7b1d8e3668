import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { codesOf, failureOf, LOCK, namesOf, neverReady, setUp } from "./support.ts";

const { configMap } = samples;
const [settings, extra, old] = ["settings", "extra", "old"].map((name) => configMap(name));

describe.concurrent("the lock", () => {
  test("keeps a second run waiting, which is told for whom", async (context) => {
    const { admin, deploy, objectWrites, placed } = await setUp(context, { proxy: true });
    await admin.api.create({
      ...placed(LOCK),
      data: { holder: "other", seconds: "3600" },
    });
    const events = [];
    const run = deploy([settings], { onEvent: (event) => events.push(event) });

    await context.expect.poll(() => events).toEqual([{ type: "locked-out", name: "shop", holder: "other" }]);
    expect(objectWrites()).toEqual([]);
    await admin.api.delete(placed(LOCK));
    expect(namesOf((await run).applied)).toEqual(["settings"]);
  });

  test("of a run that died is taken over once it expires", async (context) => {
    const { admin, deploy, get, placed } = await setUp(context);
    await admin.api.create({ ...placed(LOCK), data: { holder: "dead", seconds: "1" } });
    expect(namesOf((await deploy([settings])).applied)).toEqual(["settings"]);
    expect(await get(LOCK)).toBeUndefined();
  });

  test("of each member of a group is waited for at once, and not in turn", async (context) => {
    const { admin, apply, namespace, placed, planApps } = await setUp(context);
    const locks = ["a", "b"].map((name) => placed({ ...LOCK, metadata: { name: `davit.lock.app.${name}` } }));
    for (const lock of locks) await admin.api.create({ ...lock, data: { holder: "dead", seconds: "3600" } });
    const waitedFor = [];
    const onEvent = ({ type, name }) => type === "locked-out" && waitedFor.push(name);
    const run = apply(await planApps({ a: [settings], b: [extra] }, { group: { namespace, name: "all" } }), {
      onEvent,
    });

    await context.expect.poll(() => waitedFor).toHaveLength(2);
    for (const lock of locks) await admin.api.delete(lock);
    expect(namesOf((await run).applied)).toEqual(["settings", "extra"]);
  });

  test("is released although a renewal lands just before", async (context) => {
    const { admin, deploy, get, placed, proxy } = await setUp(context, { proxy: true });
    const remove = proxy.intercept(async (request) => {
      if (request.method !== "DELETE" || !request.lock) return;
      remove();
      await admin.api.patch(placed(LOCK), { data: { renewed: "2030-01-01T00:00:00.000000Z" } });
    });
    await deploy([settings]);
    expect(await get(LOCK)).toBeUndefined();
  });
});

describe.concurrent("a run that loses the lock", () => {
  /** Starts a run that would prune `old` once `web` is ready, and returns when it waits for that. */
  async function waitingRun(context) {
    const scene = await setUp(context, { proxy: true });
    await scene.startWith(settings, old);
    const events = [];
    const options = { leaseSeconds: 4, onEvent: ({ type }) => events.push(type) };
    const failure = failureOf(scene.deploy([settings, neverReady], options));
    await context.expect.poll(() => events).toContain("waiting");
    scene.proxy.reset();
    return { ...scene, failure };
  }

  test("to another writes nothing more, and leaves the other's lock alone", async (context) => {
    const { admin, failure, get, placed, proxy } = await waitingRun(context);
    await admin.api.patch(placed(LOCK), { data: { holder: "other" } });

    expect(codesOf(await failure)).toEqual(["LOCK_LOST"]);
    expect(proxy.writes().filter((request) => !request.lock)).toEqual([]);
    expect((await get(LOCK)).data.holder).toBe("other");
  });

  test("by failing to renew it writes nothing more", async (context) => {
    const { failure, proxy } = await waitingRun(context);
    proxy.intercept((request) => (request.lock && request.method === "PUT" ? { status: 403 } : undefined));

    expect(codesOf(await failure)).toEqual(["LOCK_LOST"]);
    expect(proxy.writes().filter((request) => !request.lock)).toEqual([]);
  });
});

describe.concurrent("an interrupted run", () => {
  test("finishes the write under way, starts no other, records it and releases the lock", async (context) => {
    const { deploy, entries, get, objectWrites, onWrite, startWith, uids } = await setUp(context, {
      proxy: true,
    });
    await startWith(old);
    const interrupt = new AbortController();
    onWrite("PATCH", "extra", () => interrupt.abort());

    const error = await failureOf(
      deploy([extra, settings], { signal: interrupt.signal, concurrency: 1, allowMassDelete: true }),
    );
    expect(codesOf(error)).toEqual(["INTERRUPTED"]);
    expect(objectWrites()).toEqual(["PATCH extra"]);
    expect([namesOf(error.result.applied), namesOf(error.result.notDone)]).toEqual([
      ["extra"],
      ["old", "settings"],
    ]);
    const recorded = await entries();
    expect([recorded.extra.uid, recorded.old.uid]).toEqual(await uids(extra, old));
    expect(await get(LOCK)).toBeUndefined();
  });

  test("finishes a recreate whose delete has been sent", async (context) => {
    const { deploy, get, onWrite, startWith } = await setUp(context, { proxy: true });
    const sealed = (key) => ({ ...configMap("sealed", { key }), immutable: true });
    await startWith(sealed("one"));
    const interrupt = new AbortController();
    onWrite("DELETE", "sealed", () => interrupt.abort());

    await failureOf(deploy([sealed("two")], { recreate: true, signal: interrupt.signal }));
    expect((await get(sealed("two"))).data).toEqual({ key: "two" });
  });

  test("releases a lock that it was interrupted while taking", async (context) => {
    const { deploy, get, objectWrites, onWrite, proxy } = await setUp(context, { proxy: true });
    const interrupt = new AbortController();
    onWrite("POST", LOCK.metadata.name, () => interrupt.abort());

    expect(codesOf(await failureOf(deploy([settings], { signal: interrupt.signal })))).toEqual([
      "INTERRUPTED",
    ]);
    await context.expect.poll(() => proxy.writes()[0].status).toBe(201);
    expect(await get(LOCK)).toBeUndefined();
    expect(objectWrites()).toEqual([]);
  });

  test("writes nothing if it was interrupted before it began", async (context) => {
    const { apply, plan, proxy } = await setUp(context, { proxy: true });
    const error = await failureOf(apply(await plan([settings]), { signal: AbortSignal.abort() }));
    expect(codesOf(error)).toEqual(["INTERRUPTED"]);
    expect(proxy.writes()).toEqual([]);
  });
});

test.concurrent("a run that times out prunes nothing and releases the lock", async (context) => {
  const { deploy, startWith, uids } = await setUp(context);
  await startWith(settings, old);
  const before = await uids(old);

  expect(codesOf(await failureOf(deploy([settings, neverReady], { timeoutMs: 1000 })))).toContain("TIMEOUT");
  expect(await uids(old, LOCK)).toEqual([...before, undefined]);
});
