import { setTimeout as sleep } from "node:timers/promises";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { acquireLock } from "../src/index.ts";
import { failureOf, setUp } from "./support.ts";

const lockOf = ({ namespace, name }, data) =>
  samples.object("v1", "ConfigMap", { name: `davit.lock.app.${name}`, namespace }, { data });

function contend(cluster, app, options) {
  const contender = { holders: [] };
  contender.done = acquireLock(cluster, app, {
    ...options,
    onWait: (holder) => contender.holders.push(holder),
  });
  contender.done.then(
    (lock) => Object.assign(contender, { lock }),
    () => {},
  );
  return contender;
}

test.concurrent("a free lock is taken with one request, and leaves nothing behind", async (context) => {
  const { cluster, app, proxy, admin } = await setUp(context, { proxy: true });
  const lock = await acquireLock(cluster, app);
  expect(lock.waited).toBe(false);
  expect(proxy.requests).toHaveLength(1);
  expect((await admin.api.get(lockOf(app))).data.seconds).toBe("15");
  await lock.release();
  expect(await admin.api.get(lockOf(app))).toBeUndefined();
});

test.concurrent("another app, and a group of the same name, have locks of their own", async (context) => {
  const { cluster, app } = await setUp(context);
  const locks = await Promise.all([
    acquireLock(cluster, app),
    acquireLock(cluster, app, { of: "group" }),
    acquireLock(cluster, { ...app, name: "other" }),
  ]);
  expect(locks.map(({ waited }) => waited)).toEqual([false, false, false]);
  await Promise.all(locks.map((lock) => lock.release()));
});

test.concurrent("a missing namespace is named", async (context) => {
  const { cluster, app } = await setUp(context);
  const error = await failureOf(acquireLock(cluster, { ...app, namespace: `${app.namespace}-none` }));
  expect(error.problems).toMatchObject([{ code: "REJECTED", message: expect.stringContaining("-none") }]);
});

test.concurrent("a claim whose answer was lost does not wait for itself", async (context) => {
  const { cluster, app, proxy } = await setUp(context, { proxy: true });
  const faults = ["reset-after"];
  proxy.intercept(() => faults.shift());
  const lock = await acquireLock(cluster, app);
  expect(lock.waited).toBe(false);
  await lock.release();
});

describe.concurrent("waiting", () => {
  test("names the holder once, and outlasts the lease for as long as that is renewed", async (context) => {
    const { cluster, rival, app, proxy, admin } = await setUp(context, { proxy: true });
    const first = await acquireLock(cluster, app, { leaseSeconds: 4 });
    const second = contend(rival, app);
    // Renewals come five to a lease.
    await context.expect.poll(() => proxy.writes().length).toBeGreaterThan(7);
    expect(second.holders).toEqual([(await admin.api.get(lockOf(app))).data.holder]);
    expect(second.holders[0]).toContain(`pid ${process.pid}`);
    expect(second.lock).toBeUndefined();
    expect(first.lost.aborted).toBe(false);

    await first.release();
    expect((await second.done).waited).toBe(true);
    await second.lock.release();
  });

  test("many contenders get it one at a time", async (context) => {
    const { cluster, app, admin } = await setUp(context);
    const log = [];
    async function work() {
      const lock = await acquireLock(cluster, app);
      log.push("in");
      await admin.api.get(lockOf(app));
      log.push("out");
      await lock.release();
    }
    await Promise.all([work(), work(), work(), work()]);
    expect(log.join(" ")).toBe("in out in out in out in out");
  });

  test("a dead holder's lock expires, whatever its clock said", async (context) => {
    const { cluster, app, admin } = await setUp(context);
    await admin.api.create(
      lockOf(app, {
        holder: "dead",
        seconds: "1",
        renewed: "2999-01-01T00:00:00.000000Z",
      }),
    );
    const next = contend(cluster, app);
    expect((await next.done).waited).toBe(true);
    expect(next.holders).toEqual(["dead"]);
    await next.lock.release();
  });

  test("a holder whose clock is behind keeps it, and a signal ends the wait", async (context) => {
    const { cluster, app, admin, proxy } = await setUp(context, { proxy: true });
    await admin.api.create(
      lockOf(app, {
        holder: "slow",
        seconds: "600",
        renewed: "2001-01-01T00:00:00.000000Z",
      }),
    );
    const interrupt = new AbortController();
    const next = contend(cluster, app, { signal: interrupt.signal });
    await context.expect.poll(() => proxy.requests.length).toBeGreaterThan(3);
    interrupt.abort();
    expect(await failureOf(next.done)).toBe(interrupt.signal.reason);
    expect((await admin.api.get(lockOf(app))).data.holder).toBe("slow");
  });
});

describe.concurrent("loss", () => {
  const lost = (text) =>
    expect.objectContaining({ code: "LOCK_LOST", message: expect.stringContaining(text) });

  test("to another holder is noticed, and releasing leaves their lock alone", async (context) => {
    const { cluster, app, admin } = await setUp(context);
    const lock = await acquireLock(cluster, app, { leaseSeconds: 3 });
    await admin.api.patch(lockOf(app), { data: { holder: "other" } });
    await context.expect.poll(() => lock.lost.reason).toEqual(lost("other has it"));
    expect(() => lock.check()).toThrow(lost("other has it"));
    await lock.release();
    expect((await admin.api.get(lockOf(app))).data.holder).toBe("other");
  });

  test("by deletion is noticed, and the lock is not made again", async (context) => {
    const { cluster, app, admin } = await setUp(context);
    const lock = await acquireLock(cluster, app, { leaseSeconds: 3 });
    await admin.api.delete(lockOf(app));
    await context.expect.poll(() => lock.lost.reason).toEqual(lost("deleted"));
    expect(await admin.api.get(lockOf(app))).toBeUndefined();
    await lock.release();
  });

  test("by a holder that is cut off comes before the next one has it", async (context) => {
    const { cluster, rival, app, proxy } = await setUp(context, { proxy: true });
    const first = await acquireLock(cluster, app, { leaseSeconds: 1 });
    proxy.intercept(() => ({ status: 403 }));
    const second = await acquireLock(rival, app);
    expect(() => first.check()).toThrow(lost("renewed"));
    await expect(first.held()).rejects.toEqual(lost("cannot be renewed"));
    expect(first.isHeld()).toBe(false);
    await first.release();
    await second.release();
  });

  test.for([
    ["nobody has come", () => {}, true],
    ["another run has come and gone", async (rival, app) => (await acquireLock(rival, app)).release(), false],
  ])("after a time without renewals depends on whether %s", async ([, meanwhile, isKept], context) => {
    const { cluster, rival, app, proxy } = await setUp(context, { proxy: true });
    const lock = await acquireLock(cluster, app, { leaseSeconds: 1 });
    const mend = proxy.intercept(() => ({ status: 503 }));
    await context.expect
      .poll(() => failureOf(Promise.resolve().then(() => lock.check())).catch(() => undefined))
      .toBeDefined();
    let state = "waiting";
    const held = lock.held().then(
      () => (state = "held"),
      ({ code }) => (state = code),
    );
    await meanwhile(rival, app);
    expect(state).toBe("waiting");
    mend();
    expect(await held).toBe(isKept ? "held" : "LOCK_LOST");
    await lock.release();
  });

  test("does not come of writes that take longer than the lease", async (context) => {
    const { cluster, app, proxy, admin } = await setUp(context, { proxy: true });
    const lock = await acquireLock(cluster, app, { leaseSeconds: 1 });
    proxy.intercept(({ method }) => (method === "PUT" ? sleep(1200) : undefined));
    await context.expect
      .poll(async () => Number((await admin.api.get(lockOf(app))).data.seconds), { timeout: 30_000 })
      .toBeGreaterThan(2);
    await lock.held();
    await lock.release();
  });

  test("does not come of one failed renewal, one lost answer or an annotation", async (context) => {
    const { cluster, app, proxy, admin } = await setUp(context, { proxy: true });
    const lock = await acquireLock(cluster, app, { leaseSeconds: 5 });
    const renewed = () => proxy.writes().filter(({ status }) => status === 200).length;
    const faults = [{ status: 403 }, undefined, "reset-after"];
    proxy.intercept(({ method }) => (method === "PUT" ? faults.shift() : undefined));
    await context.expect.poll(renewed).toBeGreaterThanOrEqual(3);
    await admin.api.patch(lockOf(app), { metadata: { annotations: { seen: "1" } } });
    const before = renewed();
    await context.expect.poll(renewed).toBeGreaterThan(before);
    expect(lock.lost.aborted).toBe(false);
    await lock.release();
  });
});
