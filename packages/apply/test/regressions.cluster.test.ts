import { readPolicy } from "@davit/config";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { codesOf, failureOf, isWrite, setUp, shared } from "./support.ts";

const { configMap, service, serviceAccount } = samples;

describe.concurrent("a group deploy", () => {
  const [first, second, third] = ["first", "second", "third"].map((name) => configMap(name));

  async function setUpGroup(context) {
    const scene = await setUp(context, { proxy: true });
    const group = { namespace: scene.namespace, name: "platform.test-test" };
    return {
      ...scene,
      deployGroup: async (apps) => scene.apply(await scene.planApps(apps, { group, allowMassDelete: true })),
    };
  }

  test("writes its members in order, and keeps them and their records", async (context) => {
    const { deployGroup, entries, objectWrites, proxy, uids } = await setUpGroup(context);
    const members = { "dockerfile-subdir": [second], subdir: [first] };
    await deployGroup(members);
    expect(objectWrites()).toEqual(["PATCH second", "PATCH first"]);
    const recorded = [(await entries("subdir")).first?.uid, (await entries("dockerfile-subdir")).second?.uid];
    expect(recorded).toEqual(await uids(first, second));

    proxy.reset();
    await deployGroup(members);
    expect(proxy.writes()).toEqual([]);
  });

  test("deletes a member that is gone only after all the others have succeeded", async (context) => {
    const { deployGroup, objectWrites, onWrite, proxy } = await setUpGroup(context);
    await deployGroup({ gone: [first], subdir: [second] });
    proxy.reset();
    onWrite("PATCH", "third", () => ({ status: 403 }));

    await failureOf(deployGroup({ gone: null, subdir: [second, third] }));
    await deployGroup({ gone: null, subdir: [second, third] });
    expect(objectWrites()).toEqual(["PATCH third", "PATCH third", "DELETE first"]);
  });
});

describe.concurrent("a rebase path that ends in an array index", () => {
  const rule = { paths: [["secrets", { index: 1 }]], type: "copy", sources: ["existing", "new"] };
  const rebaseRules = [{ ...rule, resourceMatchers: [{ allMatcher: {} }] }];
  const config = { apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config", rebaseRules };
  const { policy } = readPolicy([{ resource: config, source: { file: "config.yaml" } }]);
  const secrets = (names) => ({ secrets: names.map((name) => ({ name })) });
  const builder = (version) =>
    serviceAccount({ name: "builder", labels: { version } }, secrets(["first", "second"]));

  test.for([
    ["keeps what the cluster wrote", ["first", "made-in-cluster"], ["first", "made-in-cluster"]],
    ["falls back to the input if the list has shrunk", ["first"], ["first", "second"]],
  ])("%s just before the write", async ([, inCluster, expected], context) => {
    const { admin, deploy, get, onWrite, placed } = await setUp(context, { proxy: true });
    await deploy([builder("one")], { policy });
    onWrite("PATCH", "builder", () => admin.api.patch(placed(builder("one")), secrets(inCluster)));

    await deploy([builder("two")], { policy });
    expect(await get(builder("two"))).toMatchObject({
      metadata: { labels: { version: "two" } },
      ...secrets(expected),
    });
  });
});

test.concurrent("a plan that would empty the app without consent is refused before any request", async (context) => {
  const { apply, plan, proxy, startWith } = await setUp(context, { proxy: true });
  const [survivor, ...lost] = ["a", "b", "c", "d"].map((name) => configMap(name));
  await startWith(survivor, ...lost);
  const planned = await plan([survivor]);
  proxy.reset();

  expect(codesOf(await failureOf(apply(planned)))).toEqual(["MASS_DELETE"]);
  expect(proxy.requests).toEqual([]);
});

describe.concurrent("with recreate on, a refusal that the plan did not see", () => {
  const invalid = {
    status: 422,
    message: 'Service "web" is invalid: spec.type: Unsupported value: "ClusterIPSS"',
  };

  test("of an update is shown, and the object keeps its uid", async (context) => {
    const { deploy, objectWrites, proxy, startWith, uids } = await setUp(context, { proxy: true });
    await startWith(service("web"));
    const before = await uids(service("web"));
    proxy.intercept((request) => (isWrite(request, "PATCH", "web") ? invalid : undefined));

    const error = await failureOf(deploy([service("web", { selector: { app: "new" } })], { recreate: true }));
    expect(error.message).toContain("is invalid");
    expect(objectWrites()).toEqual(["PATCH web"]);
    expect(await uids(service("web"))).toEqual(before);
  });

  test("of a create is shown, and no delete is sent for the absent object", async (context) => {
    const { deploy, objectWrites } = await setUp(context, { proxy: true });
    const error = await failureOf(
      deploy([service("web", { type: "ClusterIPSS" })], { recreate: true, validate: false }),
    );
    expect(error.message).toContain("ClusterIPSS");
    expect(objectWrites()).toEqual(["PATCH web"]);
  });

  test("of a replacement is shown before the old object is deleted", async (context) => {
    const { apply, objectWrites, plan, proxy, startWith } = await setUp(context, { proxy: true });
    await startWith(service("web"));
    const planned = await plan([service("web", { clusterIP: "None" })], { recreate: true });
    expect(planned.changes).toMatchObject([{ op: "recreate" }]);
    proxy.reset();
    proxy.intercept(({ method, path }) =>
      method === "POST" && path.endsWith("/services") ? invalid : undefined,
    );

    expect((await failureOf(apply(planned))).message).toContain("is invalid");
    expect(objectWrites()).toEqual([]);
  });
});

const withPlan = shared(async (context) => {
  const scene = await setUp(context, { proxy: true });
  return { ...scene, planned: await scene.plan([configMap("settings")]) };
});

test.concurrent.for([
  { concurrency: 0 },
  { concurrency: 1.5 },
  { leaseSeconds: 0 },
  { historyLimit: -1 },
  { historyLimit: Number.NaN },
  { timeoutMs: Number.NaN },
  { graceMs: "30s" },
])("the option %o is refused by name before anything is written", async (options) => {
  const { apply, planned, proxy } = await withPlan();
  const error = await failureOf(apply(planned, options));
  expect(error).toMatchObject({
    code: "INVALID_OPTION",
    message: expect.stringContaining(Object.keys(options)[0]),
  });
  expect(proxy.writes()).toEqual([]);
});

test.concurrent.for(["PATCH", "DELETE"])(
  "a %s that is refused is the last that is sent",
  async (method, context) => {
    const { deploy, objectWrites, onWrite, startWith } = await setUp(context, { proxy: true });
    const [kept, ...pair] = ["kept", "a", "b"].map((name) => configMap(name));
    await startWith(kept, ...(method === "DELETE" ? pair : []));
    for (const name of ["a", "b"]) onWrite(method, name, () => ({ status: 403 }));
    await failureOf(deploy(method === "DELETE" ? [kept] : [kept, ...pair], { concurrency: 1 }));
    expect(objectWrites()).toEqual([expect.stringContaining(method)]);
  },
);
