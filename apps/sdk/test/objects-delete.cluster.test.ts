import { podSpec, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { ownerLabels, waitUntilReady } from "../src/index.ts";
import { actionsOf, setUpOwner } from "./objects-support.ts";
import { failureOf, settledWrites } from "./support.ts";
import { balancer, giveAddress, timedOutWaiting } from "./waiting-support.ts";

const { claim, configMap, crd, deployment, job, object, widget } = samples;
const pod = (behaviour, spec) => object("v1", "Pod", "web", { spec: { ...podSpec(behaviour), ...spec } });
const FLUX = "kustomize.toolkit.fluxcd.io";

describe.concurrent("deleteObjects", () => {
  test("deletes what is listed, by manifest or by entry, in reverse order", async (context) => {
    const { expect } = context;
    const { apply, proxy, remove, uids } = await setUpOwner(context, {
      proxy: true,
      user: { clusterRole: "edit" },
    });
    const web = deployment("web", { pod: { volumes: [{ name: "a", configMap: { name: "settings" } }] } });
    const [, ...stored] = JSON.parse(
      JSON.stringify(await apply([configMap("other"), configMap("settings"), web], { wait: true })),
    );
    proxy.reset();
    const deleted = await remove([stored[0], web, configMap("absent")]);
    expect(actionsOf(deleted)).toEqual({ settings: "deleted", web: "deleted", absent: "deleted" });
    expect(
      settledWrites(proxy).map(({ path, body }) => [path.split("/").at(-1), body.preconditions.uid]),
    ).toEqual(stored.map(({ ref, uid }) => [ref.name, uid]).toReversed());
    expect(await uids(configMap("other"), configMap("settings"))).toEqual([expect.any(String), undefined]);
  });

  test("skips all that the gate does not pass, and says why", async (context) => {
    const { expect } = context;
    const { api, apply, namespace, placed, remove, uids } = await setUpOwner(context);
    await api.create(placed(configMap("adopted")));
    const ours = [
      configMap("adopted"),
      configMap("replaced"),
      configMap({ name: "kept", annotations: { "helm.sh/resource-policy": "keep" } }),
      configMap({ name: "excluded", annotations: { prune: "No" } }),
      claim("data"),
    ];
    const inventory = await apply(ours, { inventory: await apply(ours) });
    await api.delete(placed(ours[1]));
    await apply(ours[1]);
    const others = [
      configMap("unmarked"),
      configMap({ name: "copy", labels: { "davit.dev/app": `${namespace}.shop` } }),
    ];
    await Promise.all(others.map((one) => api.create(placed(one))));
    await apply(configMap("theirs"), { owner: { name: "other", namespace } });
    const all = [...ours, ...others, configMap("theirs")];
    const before = await uids(all);

    const skipped = await remove([...inventory, ...all.slice(ours.length)], { exclusions: { prune: "no" } });
    expect(actionsOf(skipped)).toEqual({
      adopted: "held",
      data: "held",
      kept: "kept",
      excluded: "excluded",
      replaced: "not-owned",
      unmarked: "not-owned",
      copy: "not-owned",
      theirs: "not-owned",
    });
    expect(await uids(all)).toEqual(before);

    const held = skipped.filter(({ reason }) => reason === "held");
    const allowDelete = held.flatMap((entry) => entry.allowDelete);
    expect(actionsOf(await remove(held, { allowDelete }))).toEqual({ adopted: "deleted", data: "deleted" });
    expect(await uids(ours[0], claim("data"))).toEqual([undefined, undefined]);
  });

  test("keeps what only its manifest says to keep, since that was never written", async (context) => {
    const { apply, remove } = await setUpOwner(context);
    await apply([configMap("a"), configMap("b")]);
    const [a, b] = ["a", "b"].map((name) => configMap({ name, annotations: { "davit.dev/keep": "true" } }));
    const [entry] = await apply(a, { ifNotPresent: () => true });
    context.expect(actionsOf(await remove([entry, b]))).toEqual({ a: "kept", b: "kept" });
  });

  test("holds a ConfigMap that remaining pods use", async (context) => {
    const { apply, remove } = await setUpOwner(context);
    const web = pod("ready", { volumes: [{ name: "a", configMap: { name: "settings" } }] });
    await apply([configMap("settings"), web], { wait: true });
    context.expect(actionsOf(await remove(configMap("settings")))).toEqual({ settings: "held" });
  });

  test("takes objects that have all the inclusions for the owner's, and writes to no other", async (context) => {
    const { expect } = context;
    const { api, apply, namespace, owner, placed, proxy, remove } = await setUpOwner(context, {
      proxy: true,
    });
    const labels = ownerLabels(owner, "example.com");
    const objects = [
      configMap({ name: "included", labels }),
      configMap({ name: "half", labels: { "example.com/name": "shop" } }),
      configMap({ name: "kept", labels, annotations: { "davit.dev/keep": "true" } }),
      configMap({ name: "excluded", labels, annotations: { prune: "no" } }),
      configMap({ name: "helms", labels, annotations: { "meta.helm.sh/release-name": "other" } }),
      claim({ name: "data", labels }),
    ];
    await Promise.all(objects.map((one) => api.create(placed(one))));
    await apply(configMap("theirs"), { labels, owner: { name: "other", namespace } });
    proxy.reset();
    expect(actionsOf(await remove(objects[0], { inclusions: {} }))).toEqual({ included: "not-owned" });
    const options = { inclusions: labels, exclusions: { prune: "no" } };
    expect(actionsOf(await remove([...objects, configMap("theirs")], options))).toEqual({
      included: "deleted",
      kept: "kept",
      excluded: "excluded",
      data: "held",
      half: "not-owned",
      helms: "not-owned",
      theirs: "not-owned",
    });
    expect(proxy.writes().map(({ method, path }) => `${method} ${path.split("/").at(-1)}`)).toEqual([
      "PATCH included",
      "DELETE included",
    ]);
  });

  test("goes on past a failure, which the next call makes up for", async (context) => {
    const { expect } = context;
    const { api, owner, placed, proxy, remove } = await setUpOwner(context, { proxy: true });
    const inclusions = ownerLabels(owner, FLUX);
    const objects = ["a", "b"].map((name) => configMap({ name, labels: inclusions }));
    await Promise.all(objects.map((one) => api.apply(placed(one), { manager: "kustomize-controller" })));
    proxy.intercept(({ method, path }) =>
      method === "DELETE" && path.endsWith("/a") ? { status: 403 } : undefined,
    );
    const error = await failureOf(remove(objects, { inclusions, concurrency: 1 }));
    expect(actionsOf(error.changeSet)).toEqual({ b: "deleted" });
    proxy.reset();
    expect(actionsOf(await remove(objects, { inclusions }))).toEqual({ a: "deleted", b: "deleted" });
  });

  test("passes on the propagation", async (context) => {
    const { apply, proxy, remove } = await setUpOwner(context, { proxy: true });
    await remove(await apply(configMap("a")), { propagation: "Orphan" });
    context.expect(proxy.writes().at(-1).body.propagationPolicy).toBe("Orphan");
  });

  test("takes a kind for gone only if its CRD is", async (context) => {
    const { expect } = context;
    const { api, apply, gone, remove } = await setUpOwner(context);
    // A namespaced kind that stopped being served would keep other tests from checking their Namespaces.
    const definition = crd({ scope: "Cluster" });
    context.onTestFinished(() => api.delete(definition));
    const instance = widget(definition, "a");
    await apply([definition, instance]);
    const versions = (served) => ({ spec: { versions: [{ ...definition.spec.versions[0], served }] } });
    await api.patch(definition, versions(false));
    const codeOf = (call) =>
      call.then(
        () => undefined,
        ({ code }) => code,
      );
    await expect
      .poll(() => codeOf(remove(widget(definition, "absent"))), { interval: 200 })
      .toBe("API_UNAVAILABLE");
    expect((await failureOf(gone(instance, { timeoutMs: 500 }))).code).toBe("TIMEOUT");

    await api.patch(definition, versions(true));
    await api.delete(definition);
    await gone([definition, instance]);
    await expect.poll(() => remove(instance).then(actionsOf), { interval: 200 }).toEqual({ a: "deleted" });
    expect(await codeOf(remove(object("apps/v1", "Deploymnt", "a")))).toBe("UNKNOWN_KIND");
    expect(await codeOf(remove([{ kind: "ConfigMap" }, null]))).toBe("INVALID_MANIFEST");
  });
});

describe.concurrent("waitUntilReady", () => {
  test("waits for an object to appear and become ready, whoever's it is", async (context) => {
    const owner = await setUpOwner(context, { proxy: true });
    const { admin, cluster, placed, proxy } = owner;
    const web = placed(balancer("web"));
    const events = [];
    const waiting = waitUntilReady(cluster, web, { intervalMs: 100, onEvent: (event) => events.push(event) });
    await context.expect.poll(() => events).toMatchObject([{ message: "it does not exist" }]);
    await admin.api.create(web);
    await context.expect.poll(() => events).toMatchObject([{ type: "waiting" }, { type: "waiting" }]);
    await giveAddress(owner, "web");
    await waiting;
    context.expect(events.at(-1)).toMatchObject({ type: "ready", ref: { name: "web" } });
    context.expect(proxy.writes()).toEqual([]);
  });

  test("takes a Job that its TTL removed for done, and passes over what was skipped", async (context) => {
    const { apply, gone, ready } = await setUpOwner(context);
    const once = job("once", { spec: { ttlSecondsAfterFinished: 0 } });
    const changeSet = await apply([once, configMap("off")], {
      exclusions: ({ kind }) => kind === "ConfigMap",
    });
    await gone(once);
    await context.expect(Promise.all([ready(changeSet), ready(once), ready([])])).resolves.toHaveLength(3);
  });

  test("fails by a wait rule whose condition has held too long", async (context) => {
    const { apply, ready } = await setUpOwner(context);
    const conditions = [{ type: "Ready", status: "False", outcome: "failed", afterMs: 1 }];
    const objects = await apply(pod("unready"));
    const error = await failureOf(ready(objects, { waitRules: [{ match: { type: "is" }, conditions }] }));
    context.expect(error.message).toMatch(/^Pod\/web .* failed: /);
  });
});

test.concurrent("waitUntilGone waits for finalizers, and not for a new object under the same name", async (context) => {
  const { expect } = context;
  const { api, apply, gone, placed, remove } = await setUpOwner(context);
  const deleted = await remove(await apply(configMap({ name: "a", finalizers: ["example.com/slow"] })));
  const messages = [];
  const waiting = gone(deleted, { onEvent: ({ type, message = type }) => messages.push(message) });
  await expect.poll(() => messages).toEqual(["terminating, waiting for finalizer example.com/slow"]);
  await api.patch(placed(configMap("a")), { metadata: { finalizers: null } });
  await api.create(placed(configMap("a")));
  await Promise.all([waiting, gone(deleted)]);
  expect(messages.at(-1)).toBe("deleted");
});

test.for(["timeoutMs", "intervalMs"])("a wait refuses NaN as its %s", async (option, context) => {
  const { cluster } = await setUpOwner(context);
  const error = await failureOf(waitUntilReady(cluster, configMap("absent"), { [option]: Number.NaN }));
  context.expect(error.code).toBe("INVALID_OPTION");
});

test("an object that is applied as an ordinary one is not also reported as skipped", async (context) => {
  const { apply } = await setUpOwner(context);
  const hook = configMap({ name: "check", annotations: { "helm.sh/hook": "test" } });
  context.expect(await apply([hook], { policy: { hooks: false } })).toMatchObject([{ action: "created" }]);
});

test("waitUntilReady fails at the first failure if asked to, and otherwise names every offender", async (context) => {
  const { expect } = context;
  const { apply, ready } = await setUpOwner(context);
  const objects = await apply([configMap("fine"), job("fails", { behaviour: "failing" }), balancer("web")]);
  expect((await failureOf(ready(objects, { failFast: true }))).problems).toMatchObject([
    { code: "NOT_READY", ref: { name: "fails" }, diagnosis: {} },
  ]);
  const { problems } = await timedOutWaiting((options) => ready(objects, options));
  expect(problems.map(({ code, ref }) => ref?.name ?? code).sort()).toEqual(["TIMEOUT", "fails", "web"]);
  const stop = new AbortController();
  const options = { signal: stop.signal, onEvent: () => stop.abort() };
  expect((await failureOf(ready(objects, options))).code).toBe("INTERRUPTED");
});
