import { describe, expect, test, vi } from "vitest";
import { appAt, atWrite, LONG, printCounts, setUp, succeeds } from "./support.ts";

/** Every write of a deploy from one version to another. */
const WRITES = [
  ["POST configmaps", 1],
  ["POST secrets"],
  ["PUT configmaps/davit.app.shop", 1],
  ["PATCH only-two"],
  ["PATCH settings"],
  ["DELETE sealed"],
  ["PATCH sealed"],
  ["DELETE only-one"],
  ["PUT configmaps/davit.app.shop", 2],
  ["DELETE configmaps/davit.lock.app.shop"],
];
const BEFORE_PRUNING = WRITES.slice(0, 7);
/** Every write of its undo. Each object gets its values, and then its fields' owners. */
const UNDO_WRITES = [
  ...WRITES.slice(0, 3),
  ["POST configmaps", 2],
  ["POST configmaps", 3],
  ["PATCH only-one"],
  ["PATCH settings", 1],
  ["PATCH settings", 2],
  ["DELETE sealed"],
  ["PATCH sealed"],
  ["DELETE only-two"],
  ...WRITES.slice(-2),
];
const only = (...names) => WRITES.filter(([write]) => names.includes(write));
const hasSettled = (proxy) => proxy.writes().every(({ status }) => status !== undefined);
const until = (condition) => vi.waitUntil(condition, { timeout: 90_000 });

// A lock that was left behind takes its real 15 s to expire, so these wait side by side.
describe.concurrent("the real program", { timeout: 240_000 }, () => {
  test("after SIGKILL, the next deploy converges with no flag", async (context) => {
    const writes = LONG ? WRITES : only("PATCH only-two", "DELETE sealed");
    const cases = writes.flatMap((write) =>
      (LONG ? ["two", "three"] : ["three"]).map((next) => ({ write, next })),
    );
    await Promise.all(
      cases.map(async ({ write, next }) => {
        const { deploy, expectVersion, proxy } = await setUp(context);
        const victim = deploy(appAt("two"), { proxied: true });
        atWrite(proxy, write, async () => {
          victim.child.kill("SIGKILL");
          await victim.ended;
        });
        expect((await victim.ended).signal, write.join(" ")).toBe("SIGKILL");
        await until(() => hasSettled(proxy));

        await succeeds(deploy(appAt(next)));
        // Killed after its last change, it leaves the same deploy nothing to do, and so no reason to take the lock.
        const wasDone = WRITES.slice(-2).includes(write) && next === "two";
        await expectVersion(next, { deadLocks: wasDone ? 1 : 0 });
      }),
    );
    printCounts("SIGKILL", { kills: cases.length });
  });

  test("after SIGKILL of a deploy or of its undo, an undo brings back what was there", async (context) => {
    const cases = [
      // Until the record names the run, there is nothing of it to undo.
      ...(LONG ? WRITES.slice(2) : only("DELETE sealed")).map((write) => ({ write, killed: "deploy" })),
      ...(LONG ? UNDO_WRITES : [["PATCH settings", 1]]).map((write) => ({ write, killed: "undo" })),
    ];
    await Promise.all(
      cases.map(async ({ write, killed }) => {
        const { deploy, expectVersion, proxy, run } = await setUp(context);
        if (killed === "undo") await succeeds(deploy(appAt("two")));
        const proxied = { proxied: true };
        const victim = killed === "undo" ? run(["undo"], proxied) : deploy(appAt("two"), proxied);
        atWrite(proxy, write, async () => {
          victim.child.kill("SIGKILL");
          await victim.ended;
        });
        expect((await victim.ended).signal, write.join(" ")).toBe("SIGKILL");
        await until(() => hasSettled(proxy));

        // An undo that has noted its success is done, and the next would take it back.
        const wasDone = killed === "undo" && WRITES.slice(-2).includes(write);
        if (!wasDone) await succeeds(run(["undo"]));
        await expectVersion("one", { deadLocks: wasDone ? 1 : 0 });
      }),
    );
    printCounts("SIGKILL and undo", { kills: cases.length });
  });

  test("a holder that was suspended past its lease writes nothing when it wakes", async (context) => {
    const { deploy, expectVersion, look, proxy, start } = await setUp(context);
    const sleeper = deploy(appAt("two"), { proxied: true });
    const suspended = new Promise((resolve) =>
      atWrite(proxy, ["PATCH sealed"], () => resolve(sleeper.child.kill("SIGSTOP"))),
    );
    await suspended;

    // The sleeper is about to prune `only-one`, which this run wants and does not touch.
    expect(await succeeds(deploy(appAt("one")))).toContain(`pid ${sleeper.child.pid}`);
    proxy.reset();
    sleeper.child.kill("SIGCONT");

    expect(await sleeper.ended).toMatchObject({ code: 1, output: expect.stringMatching(/lock .* was lost/) });
    expect(proxy.writes().filter(({ lock }) => !lock)).toEqual([]);
    await expectVersion("one");
    expect((await look()).uids["only-one"]).toBe(start.uids["only-one"]);
  });

  test.for([
    ["SIGINT", only("PATCH only-two")],
    ["SIGTERM", only("DELETE sealed")],
  ])(
    "%s stops it with exit 1, nothing pruned, a true record and no lock",
    async ([signal, slice], context) => {
      const writes = LONG ? BEFORE_PRUNING : slice;
      for (const write of writes) {
        const { deploy, expectVersion, look, proxy, start } = await setUp(context);
        const run = deploy(appAt("two"), { proxied: true });
        atWrite(proxy, write, async () => {
          run.child.kill(signal);
          await until(() => run.output().includes("Stopping"));
        });
        expect(await run.ended).toMatchObject({ code: 1, output: expect.stringContaining("interrupted") });
        await until(() => hasSettled(proxy));

        const { uids, recorded, locks } = await look();
        expect(recorded).toEqual(uids);
        expect(Object.keys(uids)).toEqual(expect.arrayContaining(Object.keys(start.uids)));
        expect(locks, write.join(" ")).toEqual([]);
        await succeeds(deploy(appAt("three")));
        await expectVersion("three");
      }
      printCounts(signal, { stops: writes.length });
    },
  );

  test.for([
    ["the same input", ["two", "two", "two", "two", "two"]],
    ["differing inputs", ["two", "three", "four", "five", "six"]],
  ])("five that race with %s all succeed, and one input wins whole", async ([what, versions], context) => {
    const rounds = LONG ? 4 : 1;
    for (let round = 0; round < rounds; round++) {
      const { deploy, expectVersion, look, proxy } = await setUp(context);
      // Nobody gets the lock until all have made their plan and asked for it.
      const claims = () => proxy.writes().filter(({ method, lock }) => method === "POST" && lock);
      proxy.intercept(async (request) => {
        if (claims().includes(request)) await until(() => claims().length >= versions.length);
      });

      await Promise.all(versions.map((version) => succeeds(deploy(appAt(version), { proxied: true }))));
      const winner = (await look()).data.settings.version;
      expect(versions).toContain(winner);
      await expectVersion(winner);
      const recreates = proxy
        .writes()
        .filter(({ method, path }) => method === "DELETE" && path.endsWith("/sealed"));
      expect(recreates).toHaveLength(new Set(versions).size);
    }
    printCounts(`five at once with ${String(what)}`, { races: rounds });
  });
});
