import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { ApplyError } from "../src/index.ts";
import { applyPlan } from "../src/index.ts";
import { codesOf, failureOf, isWrite, LOCK, namesOf, setUp } from "./support.ts";

const { configMap, deployment, serviceAccount } = samples;
const [settings, extra, old] = ["settings", "extra", "old"].map((name) => configMap(name));

describe("the record", () => {
  test("lists an object as pending before it is created, and by uid afterwards", async () => {
    const { deploy, entries, onWrite, uids } = await setUp();
    let before;
    onWrite("PATCH", "settings", async () => void (before = await entries()));
    await deploy([settings]);

    expect(before).toMatchObject({ settings: { pending: true } });
    const { uid, pending } = (await entries()).settings;
    expect([uid, pending]).toEqual([...(await uids(settings)), undefined]);
  });

  test("must be stored before any object is written", async () => {
    const { deploy, objectWrites, proxy } = await setUp();
    proxy.intercept(({ method, path }) =>
      method === "POST" && path.endsWith("/configmaps") ? { status: 403 } : undefined,
    );
    expect(await failureOf(deploy([settings]))).toBeInstanceOf(ApplyError);
    expect(objectWrites()).toEqual([]);
  });

  test("keeps an object whose delete failed", async () => {
    const { deploy, entries, onWrite } = await setUp();
    await deploy([settings, old]);
    onWrite("DELETE", "old", () => ({ status: 403 }));

    const error = await failureOf(deploy([settings]));
    expect(error.message).toMatch(/ConfigMap\/old.* could not be deleted/);
    expect(Object.keys(await entries())).toEqual(["old", "settings"]);
  });
});

describe("order", () => {
  test("writes dependencies first, prunes once all is ready, and deletes in reverse", async () => {
    const { admin, deploy, namespace, objectWrites, proxy } = await setUp();
    const workload = (name, behaviour) => [
      deployment(name, { behaviour, pod: { serviceAccountName: `${name}-user` } }),
      serviceAccount(`${name}-user`),
    ];
    await deploy(workload("blue", "ready"));
    proxy.reset();

    const events = [];
    const run = deploy(workload("green", "unready"), {
      allowMassDelete: true,
      onEvent: (event) => events.push(event),
    });
    await expect.poll(() => events.map(({ type }) => type)).toContain("waiting");
    await expect
      .poll(() => admin.api.list("v1", "Pod", { namespace, labelSelector: "app=green" }))
      .toHaveLength(1);
    expect(objectWrites()).toEqual(["PATCH green-user", "PATCH green"]);

    await admin.releasePods({ namespace });
    await run;
    expect(objectWrites().slice(2)).toEqual(["DELETE blue", "DELETE blue-user"]);
  });

  test("after a failed write, starts no dependant, prunes nothing, and says what is not done", async () => {
    const { deploy, get, objectWrites, onWrite, proxy } = await setUp();
    await deploy([settings, old]);
    proxy.reset();
    onWrite("PATCH", "user", () => ({ status: 403 }));

    const web = deployment("web", { pod: { serviceAccountName: "user" } });
    const error = await failureOf(deploy([settings, serviceAccount("user"), web]));
    expect(objectWrites()).toEqual(["PATCH user"]);
    expect(namesOf(error.result.notDone).sort()).toEqual(["old", "user", "web"]);
    expect(await get(LOCK)).toBeUndefined();
  });

  test("prunes nothing when a new object fails to become ready", async () => {
    const { deploy, uids } = await setUp();
    await deploy([settings, old]);
    const before = await uids(old);

    const error = await failureOf(deploy([settings, samples.job("migrate", { behaviour: "failing" })]));
    expect(codesOf(error)).toEqual(["NOT_READY"]);
    expect(await uids(old)).toEqual(before);
  });
});

describe("a plan", () => {
  test("that changes nothing makes no request", async () => {
    const { apply, deploy, plan, proxy } = await setUp();
    await deploy([settings]);
    const planned = await plan([settings]);
    proxy.reset();
    expect(await apply(planned)).toMatchObject({ applied: [], unchanged: 1 });
    expect(proxy.requests).toEqual([]);
  });

  test("is refused once another run has changed the app", async () => {
    const { apply, deploy, objectWrites, plan, proxy } = await setUp();
    await deploy([settings, old]);
    const stale = await plan([settings]);
    await deploy([settings, old, extra]);
    proxy.reset();

    expect(codesOf(await failureOf(apply(stale)))).toEqual(["STALE_PLAN"]);
    expect(objectWrites()).toEqual([]);
  });

  test("that is stale gives way to the one from `replan`", async () => {
    const { apply, deploy, plan } = await setUp();
    await deploy([settings, old]);
    const stale = await plan([settings]);
    await deploy([settings, old, extra]);

    const { deleted } = await apply(stale, { replan: () => plan([settings, old]) });
    expect(namesOf(deleted)).toEqual(["extra"]);
  });

  test("for another server is refused before any request", async () => {
    const { apply, plan, proxy } = await setUp();
    const planned = { ...(await plan([settings])), server: "https://other.invalid" };
    proxy.reset();
    expect(codesOf(await failureOf(apply(planned)))).toEqual(["STALE_PLAN"]);
    expect(proxy.requests).toEqual([]);
  });

  test("does not overwrite an object that someone else has created since", async () => {
    const { admin, apply, get, placed, plan } = await setUp();
    const planned = await plan([settings]);
    const theirs = await admin.api.create(placed(configMap("settings", { key: "theirs" })));

    expect(codesOf(await failureOf(apply(planned)))).toEqual(["STALE_PLAN"]);
    expect(await get(settings)).toEqual(theirs);
  });

  test("does not bring back an object that it meant to update", async () => {
    const { admin, apply, deploy, get, placed, plan } = await setUp();
    await deploy([settings]);
    const planned = await plan([configMap("settings", { key: "new" })]);
    await admin.api.delete(placed(settings));

    expect(codesOf(await failureOf(apply(planned)))).toEqual(["STALE_PLAN"]);
    expect(await get(settings)).toBeUndefined();
  });
});

describe("a refused write", () => {
  test.for([
    [{ status: 400 }],
    [{ status: 403 }],
    [{ status: 422 }],
    [{ status: 500, message: "etcdserver: request is too large" }],
  ])("is not repeated after %j", async ([fault]) => {
    const { deploy, objectWrites, proxy } = await setUp();
    proxy.intercept((request) => (isWrite(request, "PATCH", "settings") ? fault : undefined));
    expect(await failureOf(deploy([settings]))).toBeInstanceOf(ApplyError);
    expect(objectWrites()).toEqual(["PATCH settings"]);
  });

  test("is repeated after a 429", async () => {
    const { deploy, objectWrites, onWrite } = await setUp();
    onWrite("PATCH", "settings", () => ({ status: 429, retryAfter: 0 }));
    expect(namesOf((await deploy([settings])).applied)).toEqual(["settings"]);
    expect(objectWrites()).toEqual(["PATCH settings", "PATCH settings"]);
  });

  test("is not repeated before its Retry-After", async () => {
    const { apply, objectWrites, onWrite, plan } = await setUp();
    onWrite("PATCH", "settings", () => ({ status: 429, retryAfter: 3600 }));
    expect(await failureOf(apply(await plan([settings])))).toBeInstanceOf(ApplyError);
    expect(objectWrites()).toEqual(["PATCH settings"]);
  });
});

test("a create whose answer was lost is recognised as ours", async () => {
  const { deploy, entries, onWrite, uids } = await setUp();
  onWrite("PATCH", "settings", () => "reset-after");
  await deploy([settings]);
  const { uid, adopted } = (await entries()).settings;
  expect([uid, adopted]).toEqual([...(await uids(settings)), undefined]);
});

test("used alone, the executor refuses a plan whose objects have changed, and writes nothing", async () => {
  const { admin, cluster, deploy, placed, plan, proxy } = await setUp();
  await deploy([samples.configMap("settings", { value: "1" })]);
  const planned = await plan([samples.configMap("settings", { value: "2" })]);
  await admin.api.patch(placed(samples.configMap("settings")), { data: { value: "hotfix" } });
  proxy.reset();
  await expect(applyPlan(cluster, planned)).rejects.toMatchObject({ code: "STALE_PLAN" });
  expect(proxy.writes()).toEqual([]);
});
