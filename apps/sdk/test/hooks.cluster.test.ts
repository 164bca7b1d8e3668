import { podSpec, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { rollback, status } from "../src/index.ts";
import { eventually } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { opsOf } from "./support.ts";
import { annotated, setUpWithTools } from "./tools-support.ts";
import { failingJob, succeedingJob } from "./undo-support.ts";

const { configMap, job, object, serviceAccount } = samples;

const hook = (manifest, when, { weight, policy } = {}) =>
  annotated(manifest, {
    "helm.sh/hook": when,
    "helm.sh/hook-weight": weight?.toString(),
    "helm.sh/hook-delete-policy": policy,
  });
const PRE = "pre-install,pre-upgrade";
const POST = "post-install,post-upgrade";
const ran = (op, name) => [`${op} ${name}`, `ready ${name}`];
const settings = (key) => configMap("settings", { key });

describe.concurrent("the output of helm template", () => {
  test("runs Jobs in weight order around the app, and again only if a deploy changes something", async (context) => {
    const { expect } = context;
    const { get, proxy, template, traced, uids } = await setUpWithTools(context, { proxy: true });
    const jobs = [
      hook(succeedingJob("a-seed"), "pre-install", { weight: 10 }),
      hook(succeedingJob("z-migrate"), PRE, { weight: -5 }),
      hook(succeedingJob("notify"), POST),
      hook(succeedingJob("backup"), "pre-upgrade", { weight: -10 }),
    ];
    const check = hook(object("v1", "Pod", "check", { spec: podSpec("succeeding") }), "test");
    const rendered = await template([settings("1"), ...jobs, check]);

    const first = await traced(rendered);
    expect(first.steps).toEqual([
      ...ran("create", "z-migrate"),
      ...ran("create", "a-seed"),
      "create settings",
      ...ran("create", "notify"),
    ]);
    expect(first.plan.skipped).toEqual([expect.stringContaining("check")]);
    expect(await get(check)).toBeUndefined();

    const [seed] = await uids(jobs);
    proxy.reset();
    expect((await traced(rendered)).applied).toEqual([]);
    expect(proxy.writes()).toEqual([]);

    const changed = rendered.replace('"key": "1"', '"key": "2"');
    expect((await traced(changed)).steps).toEqual([
      ...ran("create", "backup"),
      ...ran("recreate", "z-migrate"),
      "update settings",
      ...ran("recreate", "notify"),
    ]);
    expect((await uids(jobs))[0]).toBe(seed);
    proxy.reset();
    expect((await traced(changed)).applied).toEqual([]);
    expect(proxy.writes()).toEqual([]);
  });
});

describe.concurrent("a hook", () => {
  test("gets its ServiceAccount and Role first, which go with it after success", async (context) => {
    const { expect } = context;
    const { cluster, plan, proxy, uids, writes } = await setUpWithTools(context, { proxy: true });
    const RBAC = "rbac.authorization.k8s.io";
    const hooks = [
      job("migrate", { pod: { serviceAccountName: "runner" } }),
      serviceAccount("runner"),
      object(`${RBAC}/v1`, "Role", "reader", {
        rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }],
      }),
      object(`${RBAC}/v1`, "RoleBinding", "reads", {
        roleRef: { apiGroup: RBAC, kind: "Role", name: "reader" },
        subjects: [{ kind: "ServiceAccount", name: "runner" }],
      }),
    ].map((one) => hook(one, PRE, { policy: "before-hook-creation,hook-succeeded" }));

    const done = await writes([settings("1"), ...hooks]);
    expect(new Set(done.slice(0, 3))).toEqual(new Set(["create reader", "create reads", "create runner"]));
    expect(done.slice(3, 5)).toEqual(["create migrate", "create settings"]);
    expect(await uids(hooks)).toEqual(hooks.map(() => undefined));
    expect(await status(cluster, { app: "shop" })).toMatchObject({ ready: true });

    proxy.reset();
    expect(await writes([settings("1"), ...hooks])).toEqual([]);
    expect(proxy.writes()).toEqual([]);
    expect(opsOf(await plan([settings("2"), ...hooks]))).toContain("create Job/migrate");
  });

  test("that fails stops the rest, prunes nothing, and is run again by the next deploy", async (context) => {
    const { expect } = context;
    const { admin, get, namespace, traced, uids, writes } = await setUpWithTools(context);
    await writes([settings("1"), configMap("old")]);
    const old = await uids(configMap("old"));
    const input = [
      settings("2"),
      hook(job("migrate", { behaviour: "running" }), PRE),
      hook(succeedingJob("notify"), POST),
    ];

    const [failed] = await Promise.all([traced(input), admin.releasePods({ namespace, exitCode: 1 })]);
    expect(failed.error.problems).toMatchObject([{ code: "NOT_READY", ref: { name: "migrate" } }]);
    expect(failed.writes).toEqual(["create migrate"]);
    expect((await get(settings())).data).toEqual({ key: "1" });
    expect(await uids(configMap("old"))).toEqual(old);

    const [again] = await Promise.all([writes(input), admin.releasePods({ namespace })]);
    expect(again).toEqual(["recreate migrate", "update settings", "create notify", "deleted old"]);
  });

  test("that failed after the app was written is run again, although nothing else changes", async (context) => {
    const { expect } = context;
    const { admin, namespace, traced, writes } = await setUpWithTools(context);
    const input = [settings("1"), hook(job("notify", { behaviour: "running" }), "post-install")];
    const [failed] = await Promise.all([traced(input), admin.releasePods({ namespace, exitCode: 1 })]);
    expect(failed.error.code).toBe("NOT_READY");
    const [again] = await Promise.all([writes(input), admin.releasePods({ namespace })]);
    expect(again).toEqual(["recreate notify"]);
    expect(await writes(input)).toEqual([]);
  });

  test.for([
    ["is deleted by hook-failed", "hook-failed", true],
    ["is left by hook-succeeded", "hook-succeeded", false],
  ])("whose Job fails %s", async ([, policy, isDeleted], context) => {
    const { traced, uids } = await setUpWithTools(context);
    const migrate = hook(failingJob("migrate"), PRE, { policy });
    const { error } = await traced([settings("1"), migrate]);
    context.expect(error.code).toBe("NOT_READY");
    context.expect((await uids(migrate))[0] === undefined).toBe(isDeleted);
  });

  test("that is kept, adopted or a claim is spared by its delete policy", async (context) => {
    const { expect } = context;
    const { admin, placed, proxy, uids, writes } = await setUpWithTools(context, { proxy: true });
    const found = await admin.api.create(placed(configMap("found")));
    const hooks = [
      annotated(configMap("kept"), { "helm.sh/resource-policy": "keep" }),
      configMap("found"),
      annotated(samples.claim("data"), { "davit.dev/wait": "false" }),
    ].map((one) => hook(one, PRE, { policy: "hook-succeeded" }));

    expect(await writes([settings("1"), ...hooks])).toEqual(
      expect.arrayContaining(["spared kept", "spared found", "spared data"]),
    );
    const before = await uids(hooks);
    expect(before).toEqual([expect.any(String), found.metadata.uid, expect.any(String)]);
    proxy.reset();
    expect(await writes([settings("1"), ...hooks])).toEqual([]);
    expect(proxy.writes()).toEqual([]);
    await writes([settings("2"), ...hooks]);
    expect(await uids(hooks)).toEqual(before);
  });

  test("runs for a deploy that only prunes, and for a rollback only if it asks to", async (context) => {
    const { expect } = context;
    const { cluster, writes } = await setUpWithTools(context);
    const gone = { policy: "hook-succeeded" };
    const hooks = [
      hook(configMap("up"), "pre-upgrade", gone),
      hook(configMap("back"), "post-rollback", gone),
    ];
    expect(await writes([settings("1"), configMap("old"), ...hooks])).toHaveLength(2);
    expect(await writes([settings("1"), ...hooks])).toEqual(["create up", "deleted up", "deleted old"]);
    const { applied } = await rollback(cluster, { app: "shop" });
    expect(applied.map(({ ref }) => ref.name)).toEqual(["old", "back"]);
  });

  const expiring = hook(job("expiring", { spec: { ttlSecondsAfterFinished: 0 } }), PRE);
  const lasting = hook(succeedingJob("lasting"), PRE, { policy: "hook-failed" });
  const succeeded = shared(async (context) => {
    const app = await setUpWithTools(context);
    const input = [settings("1"), expiring, lasting];
    return { ...app, ...(await app.traced(input, { wait: false })), again: () => app.writes(input) };
  });

  test("is awaited even by a run that does not wait", async ({ expect }) => {
    const { error, steps } = await succeeded();
    expect(error).toBeUndefined();
    expect(steps.slice(-3)).toEqual([...ran("create", "lasting"), "create settings"]);
  });

  test("whose Job succeeds is left by hook-failed", async ({ expect }) => {
    expect(await (await succeeded()).uids(lasting)).toEqual([expect.any(String)]);
  });

  test("that its TTL removed is not run again by an unchanged deploy", async ({ expect }) => {
    const { again, get } = await succeeded();
    await eventually(async () => expect(await get(expiring)).toBeUndefined());
    expect(await again()).toEqual([]);
  });
});

describe.concurrent("Argo CD's hooks", () => {
  const argo = (manifest, values) =>
    annotated(
      manifest,
      Object.fromEntries(Object.entries(values).map(([key, value]) => [`argocd.argoproj.io/${key}`, value])),
    );

  test("run by phase, then by wave, and a generated name is just its prefix", async (context) => {
    const { expect } = context;
    const { writes } = await setUpWithTools(context);
    const rest = [
      argo(configMap("post"), { hook: "PostSync", "sync-wave": "-9" }),
      argo(configMap("late"), { "sync-wave": "2" }),
      argo(succeedingJob("with"), { hook: "Sync", "sync-wave": "1", "hook-delete-policy": "HookSucceeded" }),
      argo(configMap({ generateName: "pre-" }), { hook: "PreSync", "sync-wave": "9" }),
      argo(configMap("never"), { hook: "Skip" }),
    ];
    expect(await writes([settings("1"), ...rest])).toEqual([
      ...["pre", "settings", "with", "late", "post"].map((name) => `create ${name}`),
      "deleted with",
    ]);
    expect(await writes([settings("1"), ...rest])).toEqual([]);
    expect(await writes([settings("2"), ...rest])).toEqual([
      "update settings",
      "create with",
      "deleted with",
    ]);
  });
});
