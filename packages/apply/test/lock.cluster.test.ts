import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { codesOf, failureOf, LOCK, namesOf, setUp } from "./support.ts";

const { configMap, deployment } = samples;
const [settings, extra, old] = ["settings", "extra", "old"].map((name) => configMap(name));
const stuck = deployment("web", { behaviour: "unready" });

describe("the lock", () => {
  test("keeps a second run waiting, which is told for whom", async () => {
    const { admin, deploy, objectWrites, placed } = await setUp();
    await admin.api.create({
      ...placed(LOCK),
      data: { holder: "other", seconds: "3600" },
    });
    const events = [];
    const run = deploy([settings], { onEvent: (event) => events.push(event) });

    await expect.poll(() => events).toEqual([{ type: "locked-out", name: "shop", holder: "other" }]);
    expect(objectWrites()).toEqual([]);
    await admin.api.delete(placed(LOCK));
    expect(namesOf((await run).applied)).toEqual(["settings"]);
  });

  test("of a run that died is taken over once it expires", async () => {
    const { admin, deploy, get, placed } = await setUp();
    await admin.api.create({ ...placed(LOCK), data: { holder: "dead", seconds: "1" } });
    expect(namesOf((await deploy([settings])).applied)).toEqual(["settings"]);
    expect(await get(LOCK)).toBeUndefined();
  });

  test("of each member of a group is waited for at once, and not in turn", async () => {
    const { admin, apply, namespace, placed, planApps } = await setUp();
    const locks = ["a", "b"].map((name) => placed({ ...LOCK, metadata: { name: `davit.lock.app.${name}` } }));
    for (const lock of locks) await admin.api.create({ ...lock, data: { holder: "dead", seconds: "3600" } });
    const waitedFor = [];
    const onEvent = ({ type, name }) => type === "locked-out" && waitedFor.push(name);
    const run = apply(await planApps({ a: [settings], b: [extra] }, { group: { namespace, name: "all" } }), {
      onEvent,
    });

    await expect.poll(() => waitedFor).toHaveLength(2);
    for (const lock of locks) await admin.api.delete(lock);
    expect(namesOf((await run).applied)).toEqual(["settings", "extra"]);
  });

  test("is released although a renewal lands just before", async () => {
    const { admin, deploy, get, placed, proxy } = await setUp();
    const remove = proxy.intercept(async (request) => {
      if (request.method !== "DELETE" || !request.lock) return;
      remove();
      await admin.api.patch(placed(LOCK), { data: { renewed: "2030-01-01T00:00:00.000000Z" } });
    });
    await deploy([settings]);
    expect(await get(LOCK)).toBeUndefined();
  });
});

describe("a run that loses the lock", () => {
  /** Starts a run that would prune `old` once `web` is ready, and returns when it waits for that. */
  async function waitingRun() {
    const context = await setUp();
    await context.deploy([settings, old]);
    const events = [];
    const options = { leaseSeconds: 4, onEvent: ({ type }) => events.push(type) };
    const failure = failureOf(context.deploy([settings, stuck], options));
    await expect.poll(() => events).toContain("waiting");
    context.proxy.reset();
    return { ...context, failure };
  }

  test("to another writes nothing more, and leaves the other's lock alone", async () => {
    const { admin, failure, get, placed, proxy } = await waitingRun();
    await admin.api.patch(placed(LOCK), { data: { holder: "other" } });

    expect(codesOf(await failure)).toEqual(["LOCK_LOST"]);
    expect(proxy.writes().filter((request) => !request.lock)).toEqual([]);
    expect((await get(LOCK)).data.holder).toBe("other");
  });

  test("by failing to renew it writes nothing more", async () => {
    const { failure, proxy } = await waitingRun();
    proxy.intercept((request) => (request.lock && request.method === "PUT" ? { status: 403 } : undefined));

    expect(codesOf(await failure)).toEqual(["LOCK_LOST"]);
    expect(proxy.writes().filter((request) => !request.lock)).toEqual([]);
  });
});

describe("an interrupted run", () => {
  test("finishes the write under way, starts no other, records it and relocks the lock", async () => {
    const { deploy, entries, get, objectWrites, onWrite, proxy, uids } = await setUp();
    await deploy([old]);
    proxy.reset();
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

  test("finishes a recreate whose delete has been sent", async () => {
    const { deploy, get, onWrite } = await setUp();
    const sealed = (key) => ({ ...configMap("sealed", { key }), immutable: true });
    await deploy([sealed("one")]);
    const interrupt = new AbortController();
    onWrite("DELETE", "sealed", () => interrupt.abort());

    await failureOf(deploy([sealed("two")], { recreate: true, signal: interrupt.signal }));
    expect((await get(sealed("two"))).data).toEqual({ key: "two" });
  });

  test("relocks a lock that it was interrupted while taking", async () => {
    const { deploy, get, objectWrites, onWrite, proxy } = await setUp();
    const interrupt = new AbortController();
    onWrite("POST", LOCK.metadata.name, () => interrupt.abort());

    expect(codesOf(await failureOf(deploy([settings], { signal: interrupt.signal })))).toEqual([
      "INTERRUPTED",
    ]);
    await expect.poll(() => proxy.writes()[0].status).toBe(201);
    expect(await get(LOCK)).toBeUndefined();
    expect(objectWrites()).toEqual([]);
  });

  test("writes nothing if it was interrupted before it began", async () => {
    const { apply, plan, proxy } = await setUp();
    const error = await failureOf(apply(await plan([settings]), { signal: AbortSignal.abort() }));
    expect(codesOf(error)).toEqual(["INTERRUPTED"]);
    expect(proxy.writes()).toEqual([]);
  });
});

test("a run that times out prunes nothing and relocks the lock", async () => {
  const { deploy, uids } = await setUp();
  await deploy([settings, old]);
  const before = await uids(old);

  expect(codesOf(await failureOf(deploy([settings, stuck], { timeoutMs: 1000 })))).toContain("TIMEOUT");
  expect(await uids(old, LOCK)).toEqual([...before, undefined]);
});
