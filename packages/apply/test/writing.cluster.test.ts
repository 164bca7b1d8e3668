import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { ApplyError, applyPlan } from "../src/index.ts";
import { codesOf, failureOf, isWrite, LOCK, namesOf, setUp } from "./support.ts";

const { configMap, deployment, serviceAccount } = samples;
const [settings, extra, old] = ["settings", "extra", "old"].map((name) => configMap(name));

describe.concurrent("the record", () => {
  test("lists an object as pending before it is created, and by uid afterwards", async (context) => {
    const { deploy, entries, onWrite, uids } = await setUp(context, { proxy: true });
    let before;
    onWrite("PATCH", "settings", async () => void (before = await entries()));
    await deploy([settings]);

    expect(before).toMatchObject({ settings: { pending: true } });
    const { uid, pending } = (await entries()).settings;
    expect([uid, pending]).toEqual([...(await uids(settings)), undefined]);
  });

  test("must be stored before any object is written", async (context) => {
    const { deploy, objectWrites, proxy } = await setUp(context, { proxy: true });
    proxy.intercept(({ method, path }) =>
      method === "POST" && path.endsWith("/configmaps") ? { status: 403 } : undefined,
    );
    expect(await failureOf(deploy([settings]))).toBeInstanceOf(ApplyError);
    expect(objectWrites()).toEqual([]);
  });

  test("keeps an object whose delete failed", async (context) => {
    const { deploy, entries, onWrite, startWith } = await setUp(context, { proxy: true });
    await startWith(settings, old);
    onWrite("DELETE", "old", () => ({ status: 403 }));

    const error = await failureOf(deploy([settings]));
    expect(error.message).toMatch(/ConfigMap\/old.* could not be deleted/);
    expect(Object.keys(await entries()).sort()).toEqual(["old", "settings"]);
  });
});

describe.concurrent("order", () => {
  test("writes dependencies first, prunes once all is ready, and deletes in reverse", async (context) => {
    const { admin, deploy, namespace, objectWrites, startWith } = await setUp(context, { proxy: true });
    const workload = (name, options) => [
      deployment(name, { ...options, pod: { serviceAccountName: `${name}-user` } }),
      serviceAccount(`${name}-user`),
    ];
    await startWith(...workload("blue", { spec: { replicas: 0 } }));

    const events = [];
    const run = deploy(workload("green", { behaviour: "unready" }), {
      allowMassDelete: true,
      onEvent: (event) => events.push(event),
    });
    await context.expect.poll(() => events.map(({ type }) => type)).toContain("waiting");
    await context.expect
      .poll(() => admin.api.list("v1", "Pod", { namespace, labelSelector: "app=green" }))
      .toHaveLength(1);
    expect(objectWrites()).toEqual(["PATCH green-user", "PATCH green"]);

    await admin.releasePods({ namespace });
    await run;
    // A delete that meets a write of the Deployment's controller is sent again.
    expect([...new Set(objectWrites().slice(2))]).toEqual(["DELETE blue", "DELETE blue-user"]);
  });

  test("after a failed write, starts no dependant, prunes nothing, and says what is not done", async (context) => {
    const { deploy, get, objectWrites, onWrite, startWith } = await setUp(context, { proxy: true });
    await startWith(settings, old);
    onWrite("PATCH", "user", () => ({ status: 403 }));

    const web = deployment("web", { pod: { serviceAccountName: "user" } });
    const error = await failureOf(deploy([settings, serviceAccount("user"), web]));
    expect(objectWrites()).toEqual(["PATCH user"]);
    expect(namesOf(error.result.notDone).sort()).toEqual(["old", "user", "web"]);
    expect(await get(LOCK)).toBeUndefined();
  });

  test("prunes nothing when a new object fails to become ready", async (context) => {
    const { deploy, startWith, uids } = await setUp(context);
    await startWith(settings, old);
    const before = await uids(old);

    const error = await failureOf(deploy([settings, samples.job("migrate", { behaviour: "failing" })]));
    expect(codesOf(error)).toEqual(["NOT_READY"]);
    expect(await uids(old)).toEqual(before);
  });
});

describe.concurrent("a plan", () => {
  test("that changes nothing makes no request", async (context) => {
    const { apply, deploy, plan, proxy } = await setUp(context, { proxy: true });
    await deploy([settings]);
    const planned = await plan([settings]);
    proxy.reset();
    expect(await apply(planned)).toMatchObject({ applied: [], unchanged: 1 });
    expect(proxy.requests).toEqual([]);
  });

  /** A plan that would prune `old`, made before another run added `extra`. */
  async function overtaken(context, options) {
    const scene = await setUp(context, options);
    await scene.startWith(settings, old);
    const stale = await scene.plan([settings]);
    await scene.deploy([settings, old, extra]);
    return { ...scene, stale };
  }

  test("is refused once another run has changed the app", async (context) => {
    const { apply, objectWrites, proxy, stale } = await overtaken(context, { proxy: true });
    proxy.reset();
    expect(codesOf(await failureOf(apply(stale)))).toEqual(["STALE_PLAN"]);
    expect(objectWrites()).toEqual([]);
  });

  test("that is stale gives way to the one from `replan`", async (context) => {
    const { apply, plan, stale } = await overtaken(context);
    const { deleted } = await apply(stale, { replan: () => plan([settings, old]) });
    expect(namesOf(deleted)).toEqual(["extra"]);
  });

  test("for another server is refused before any request", async (context) => {
    const { apply, plan, proxy } = await setUp(context, { proxy: true });
    const planned = { ...(await plan([settings])), server: "https://other.invalid" };
    proxy.reset();
    expect(codesOf(await failureOf(apply(planned)))).toEqual(["STALE_PLAN"]);
    expect(proxy.requests).toEqual([]);
  });

  test("does not overwrite an object that someone else has created since", async (context) => {
    const { admin, apply, get, placed, plan } = await setUp(context);
    const planned = await plan([settings]);
    const theirs = await admin.api.create(placed(configMap("settings", { key: "theirs" })));

    expect(codesOf(await failureOf(apply(planned)))).toEqual(["STALE_PLAN"]);
    expect(await get(settings)).toEqual(theirs);
  });

  test("does not bring back an object that it meant to update", async (context) => {
    const { admin, apply, get, placed, plan, startWith } = await setUp(context);
    await startWith(settings);
    const planned = await plan([configMap("settings", { key: "new" })]);
    await admin.api.delete(placed(settings));

    expect(codesOf(await failureOf(apply(planned)))).toEqual(["STALE_PLAN"]);
    expect(await get(settings)).toBeUndefined();
  });
});

describe.concurrent("a refused write", () => {
  test.for([
    [{ status: 400 }],
    [{ status: 403 }],
    [{ status: 422 }],
    [{ status: 500, message: "etcdserver: request is too large" }],
  ])("is not repeated after %j", async ([fault], context) => {
    const { deploy, objectWrites, proxy } = await setUp(context, { proxy: true });
    proxy.intercept((request) => (isWrite(request, "PATCH", "settings") ? fault : undefined));
    expect(await failureOf(deploy([settings]))).toBeInstanceOf(ApplyError);
    expect(objectWrites()).toEqual(["PATCH settings"]);
  });

  test("is repeated after a 429", async (context) => {
    const { deploy, objectWrites, onWrite } = await setUp(context, { proxy: true });
    onWrite("PATCH", "settings", () => ({ status: 429, retryAfter: 0 }));
    expect(namesOf((await deploy([settings])).applied)).toEqual(["settings"]);
    expect(objectWrites()).toEqual(["PATCH settings", "PATCH settings"]);
  });

  test("is not repeated before its Retry-After", async (context) => {
    const { apply, objectWrites, onWrite, plan } = await setUp(context, { proxy: true });
    onWrite("PATCH", "settings", () => ({ status: 429, retryAfter: 3600 }));
    expect(await failureOf(apply(await plan([settings])))).toBeInstanceOf(ApplyError);
    expect(objectWrites()).toEqual(["PATCH settings"]);
  });
});

test.concurrent("a create whose answer was lost is recognised as ours", async (context) => {
  const { deploy, entries, onWrite, uids } = await setUp(context, { proxy: true });
  onWrite("PATCH", "settings", () => "reset-after");
  await deploy([settings]);
  const { uid, adopted } = (await entries()).settings;
  expect([uid, adopted]).toEqual([...(await uids(settings)), undefined]);
});

test.concurrent("used alone, the executor refuses a plan whose objects have changed, and writes nothing", async (context) => {
  const { admin, cluster, placed, plan, proxy, startWith } = await setUp(context, { proxy: true });
  await startWith(samples.configMap("settings", { value: "1" }));
  const planned = await plan([samples.configMap("settings", { value: "2" })]);
  await admin.api.patch(placed(samples.configMap("settings")), { data: { value: "hotfix" } });
  proxy.reset();
  await expect(applyPlan(cluster, planned)).rejects.toMatchObject({ code: "STALE_PLAN" });
  expect(proxy.writes()).toEqual([]);
});
