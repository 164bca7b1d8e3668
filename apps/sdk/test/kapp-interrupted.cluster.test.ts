import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { FROM_KAPP, kappAnnotationsOf, mounting, setUpKapp, versioned } from "./kapp-support.ts";

const { configMap, statefulSet } = samples;
const settings = (value) => configMap(versioned("settings"), { value });
const db = (spec) => statefulSet("db", { pod: mounting("settings"), spec: { replicas: 0, ...spec } });

test("a takeover that is killed at each of its writes in turn converges when it runs again", async (context) => {
  // The trials have a namespace each, and share these two connections.
  const direct = await setUpKapp(context);
  const proxied = await direct.proxied();
  const { proxy } = proxied;

  /** Lets this many writes through, and resolves to how many the first run asked for. */
  async function trial(allowed) {
    const app = await setUpKapp(context);
    const { namespace } = app;
    const run = ({ deploy }) => deploy([settings("new"), db()], { ...FROM_KAPP, namespace, wait: false });
    const isHere = ({ path }) => path.includes(namespace);
    await app.asKapp([settings("old")]);
    const { objects } = await app.asKapp([settings("new"), db({ minReadySeconds: 5 }), configMap("old")]);
    let count = 0;
    // The lock is let go, so that the next run need not wait for it to expire.
    const repair = proxy.intercept((request) => {
      const counts = isHere(request) && request.method !== "GET" && !request.dryRun && !request.lock;
      return counts && count++ >= allowed ? { status: 403 } : undefined;
    });
    await run(proxied).catch(() => {});
    repair();

    await run(direct);

    const [live, when] = [await app.get(db()), `after ${allowed} writes`];
    const [version, workload] = objects;
    expect(await app.names(), when).toEqual(["settings-ver-1", "settings-ver-2"]);
    expect(await app.uids(objects), when).toEqual([version.metadata.uid, workload.metadata.uid, undefined]);
    expect(live.spec, when).toEqual({ ...workload.spec, minReadySeconds: undefined });
    expect(kappAnnotationsOf(live), when).toEqual([]);
    const written = proxy.writes().filter(isHere);
    await run(proxied);
    expect(proxy.writes().filter(isHere), when).toEqual(written);
    return count;
  }

  const writes = await trial(Number.POSITIVE_INFINITY);
  expect(writes).toBeGreaterThan(7);
  await Promise.all(Array.from({ length: writes }, (_, allowed) => trial(allowed)));
});
