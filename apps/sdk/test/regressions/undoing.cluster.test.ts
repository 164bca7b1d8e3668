import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { adopt, deploy, deployGroup, forget, history, planRollback, rollback } from "../../src/index.ts";
import { annotated, withMetadata } from "../guard-support.ts";
import { mounting, versioned } from "../kapp-support.ts";
import { failureOf, opsOf, setUp, uniqueName } from "../support.ts";

// Nobody is asked before an undo, so it may do no more than take back what the failed run did.

const { claim, configMap, crd, deployment, job, secret, widget } = samples;
const anchor = configMap("anchor");
const settings = (value) => configMap("settings", { value });
const broken = job("broken", { behaviour: "failing" });
const hook = (name, when) => annotated(job(name), { "helm.sh/hook": when });
const inWave = (wave, manifest) => annotated(manifest, { "argocd.argoproj.io/sync-wave": String(wave) });
const earlier = job("earlier", { behaviour: "failing" });
const reader = deployment(
  { name: "web", annotations: { "davit.dev/restart-on-config-change": "true" } },
  { spec: { replicas: 0 }, pod: { volumes: [{ name: "db", secret: { secretName: "db" } }] } },
);
const migration = (behaviour, ttlSecondsAfterFinished) =>
  job("migrate", { behaviour, spec: { ttlSecondsAfterFinished } });
const schemaOf = (...names) => ({
  type: "object",
  properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
});
const ATOMIC = { atomic: true };

async function stage({ onTestFinished }) {
  const app = await setUp({ onTestFinished });
  const members = (apps) => Object.entries(apps).map(([name, resources]) => ({ name, resources }));
  return {
    ...app,
    value: async () => (await app.get(settings())).data.value,
    edit: (value) => app.admin.api.patch(app.placed(settings()), { data: { value } }),
    group: (apps, options) => deployGroup(app.cluster, { group: "all", members: members(apps), ...options }),
    history: (name = "shop") => history(app.cluster, { app: name }),
    /** What the failure says of its undoing. */
    undone: async (call) => (await failureOf(call)).problems.filter(({ code }) => code !== "NOT_READY"),
  };
}

const ROLLED_BACK = [{ code: "ROLLED_BACK" }];

describe.concurrent("an undo", () => {
  test("does not take back an object that was forgotten", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1")]);
    await forget(app.cluster, { app: "shop", objects: ["cm/settings"] });
    await app.edit("rotated");
    expect(await app.undone(app.deploy([anchor, broken], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect([await app.value(), await app.recorded()]).toEqual(["rotated", ["ConfigMap/anchor"]]);
  });

  describe("after a forget, although the stored revision has the object,", () => {
    async function forgotten(context) {
      const app = await stage(context);
      await app.deploy([anchor, settings("1")]);
      await forget(app.cluster, { app: "shop", objects: ["cm/settings"] });
      return app;
    }

    test("deletes what the failed run created", async (context) => {
      const app = await forgotten(context);
      await app.admin.api.delete(app.placed(settings()));
      await failureOf(app.deploy([anchor, settings("2"), broken], ATOMIC));
      expect(await app.get(settings())).toBeUndefined();
    });

    test("does not create what the failed run never reached", async (context) => {
      const app = await forgotten(context);
      await app.admin.api.delete(app.placed(settings()));
      await failureOf(app.deploy([anchor, earlier]));
      await failureOf(app.deploy([anchor, inWave(1, settings("2")), broken], ATOMIC));
      expect(await app.get(settings())).toBeUndefined();
    });

    test("leaves what the failed run adopted", async (context) => {
      const app = await forgotten(context);
      await app.edit("rotated");
      await failureOf(app.deploy([anchor, settings("rotated"), broken], ATOMIC));
      expect(await app.value()).toBe("rotated");
    });
  });

  test("puts back an adopted object that the failed run made fully the app's", async (context) => {
    const app = await stage(context);
    await app.admin.api.create(app.placed(settings("0")));
    await app.deploy([settings("1")]);
    await failureOf(app.deploy([settings("2"), broken], { ...ATOMIC, takeOwnership: true }));
    expect(await app.value()).toBe("1");
  });

  test("does not write a rollback hook over a stranger's object", async (context) => {
    const { admin, deploy, get, placed, undone } = await stage(context);
    const note = annotated(configMap("note", { by: "hook" }), { "helm.sh/hook": "pre-rollback" });
    await deploy([settings("1"), note]);
    const theirs = await admin.api.create(placed(configMap("note", { by: "someone" })));
    expect(await undone(deploy([settings("2"), note, broken], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await get(note)).toEqual(theirs);
  });

  test("does not run a Job again that has left the app", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, job("wipe")]);
    await app.admin.api.delete(app.placed(job("wipe")));
    await context.expect.poll(() => app.get(job("wipe"))).toBeUndefined();
    await app.deploy([anchor]);
    expect(await app.undone(app.deploy([anchor, broken], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await app.get(job("wipe"))).toBeUndefined();
  });

  test("does not adopt a stranger's object that has taken a stored name", async (context) => {
    const { admin, deploy, get, placed, undone } = await stage(context);
    await deploy([anchor, settings("one")]);
    await failureOf(deploy([anchor, settings("two"), earlier]));
    await admin.api.delete(placed(settings()));
    const theirs = await admin.api.create(placed(settings("theirs")));
    const unreached = inWave(1, settings("two"));
    expect(await undone(deploy([anchor, unreached, broken], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await get(settings())).toEqual(theirs);
  });

  test("leaves alone what the failed run left alone", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1")]);
    await app.edit("2");
    expect(await app.undone(app.deploy([settings("2"), broken], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await app.value()).toBe("2");
  });

  test("leaves alone what the failed run never reached", async (context) => {
    const app = await stage(context);
    await app.deploy([inWave(1, settings("1"))]);
    await app.edit("hotfix");
    expect(await app.undone(app.deploy([inWave(1, settings("2")), broken], ATOMIC))).toMatchObject(
      ROLLED_BACK,
    );
    expect(await app.value()).toBe("hotfix");
  });

  test("runs no hook if a hook refused the deploy before anything changed", async (context) => {
    const app = await stage(context);
    const migrate = annotated(job("migrate"), { "argocd.argoproj.io/hook": "PreSync" });
    const gate = annotated(broken, { "helm.sh/hook": "pre-upgrade", "helm.sh/hook-weight": "-1" });
    await app.deploy([settings("1"), migrate]);
    const before = await app.uids(migrate);
    expect(await app.undone(app.deploy([settings("2"), migrate, gate], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await app.uids(migrate)).toEqual(before);
  });

  test("does not restart pods that never saw the Secret that it restores", async (context) => {
    const app = await stage(context);
    const input = (password) => [inWave(-2, secret("db", { password })), reader];
    await app.deploy(input("1"));
    await failureOf(app.deploy([...input("2"), inWave(-1, broken)], ATOMIC));
    expect(opsOf(await app.plan(input("1")))).toEqual([]);
    expect((await app.get(reader)).metadata.generation).toBe(1);
  });

  test("does not take a field out of a CRD again, since instances may have it by now", async (context) => {
    const app = await stage(context);
    const narrow = crd({ schema: schemaOf("a") });
    const wide = crd({ group: narrow.spec.group, schema: schemaOf("a", "b") });
    context.onTestFinished(() => app.admin.api.delete(narrow));
    await app.deploy([narrow, settings("1")]);
    expect(await app.undone(app.deploy([wide, settings("2"), inWave(1, broken)], ATOMIC))).toMatchObject([
      ...ROLLED_BACK,
      { message: expect.stringContaining(narrow.metadata.name) },
    ]);
    expect(opsOf(await app.plan([wide, settings("1")]))).toEqual([]);
  });

  test("restores the rest beside an instance that no longer fits the CRD", async (context) => {
    const app = await stage(context);
    const old = crd({ schema: schemaOf("a") });
    const renamed = crd({ group: old.spec.group, schema: schemaOf("b") });
    context.onTestFinished(() => app.admin.api.delete(old));
    await app.deploy([old, widget(old, "w", { a: "1" }), settings("1")]);
    const input = [renamed, widget(old, "w", { b: "2" }), settings("2"), inWave(1, broken)];
    expect(await app.undone(app.deploy(input, ATOMIC))).toMatchObject([
      ...ROLLED_BACK,
      { ref: { name: old.metadata.name } },
      { ref: { name: "w" } },
    ]);
    expect(await app.value()).toBe("1");
  });

  test("does not finish a takeover", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    await deploy(app.cluster, { app: "other", resources: [settings("1")] });
    const takeOver = [{ tool: "davit", name: "other" }];
    const failing = app.deploy([anchor, inWave(1, settings("2")), broken], { ...ATOMIC, takeOver });
    expect(await app.undone(failing)).toMatchObject([{ code: "NO_REVISION" }]);
    expect(await app.recorded("other")).toEqual(["ConfigMap/settings"]);
  });

  test("is not tried where the plan warned that it cannot be", async (context) => {
    const app = await stage(context);
    await app.admin.api.create(app.placed(settings("0")));
    const failing = app.deploy([inWave(1, settings("1")), broken], ATOMIC);
    expect(await app.undone(failing)).toMatchObject([{ code: "NO_REVISION" }]);
  });

  test("does not run a Job again because an earlier run failed", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1"), migration(undefined, 0)]);
    await context.expect.poll(() => app.get(migration())).toBeUndefined();
    const input = (failing) => [settings("2"), failing, inWave(1, migration(undefined, 100))];
    await failureOf(app.deploy(input(earlier)));
    const created = [];
    const onEvent = ({ type, ref }) => type === "applying" && created.push(ref.name);
    await failureOf(app.deploy(input(broken), { ...ATOMIC, onEvent }));
    expect(created).toEqual(["broken", "settings"]);
  });

  test("restores the rest beside the Job of an earlier failure", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1"), migration(undefined, 0)]);
    await context.expect.poll(() => app.get(migration())).toBeUndefined();
    await failureOf(app.deploy([settings("2"), migration("failing", 100)]));
    await failureOf(app.deploy([settings("3"), migration("failing", 100)], ATOMIC));
    expect(await app.value()).toBe("1");
  });

  test("also takes back what an earlier failure changed", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1")]);
    await failureOf(app.deploy([settings("2"), earlier]));
    await failureOf(app.deploy([settings("2"), broken], ATOMIC));
    expect(await app.value()).toBe("1");
  });

  test("does so after retries have pushed that failure out of the history", async (context) => {
    const app = await stage(context);
    const short = { historyLimit: 2 };
    await app.deploy([settings("1")], short);
    for (const _ of [1, 2, 3]) await failureOf(app.deploy([settings("2"), earlier], short));
    expect((await app.history()).map(({ counts }) => counts)).toEqual([{ create: 1 }, {}, {}]);
    await failureOf(app.deploy([settings("2"), broken], { ...ATOMIC, ...short }));
    expect(await app.value()).toBe("1");
  });

  test("brings back what an earlier failure pruned", async (context) => {
    const app = await stage(context);
    const stuck = withMetadata(configMap("stuck"), { finalizers: ["example.com/slow"] });
    await app.deploy([anchor, stuck, settings("1")]);
    const stop = new AbortController();
    const ends = new Set();
    const onEvent = ({ type, ref }) =>
      ["deleted", "waiting"].includes(type) && ends.add(ref.name).size === 2 && stop.abort();
    await failureOf(app.deploy([settings("1")], { onEvent, signal: stop.signal }));
    expect((await app.history()).at(-1)).toMatchObject({ outcome: "failed", counts: { delete: 2 } });
    await app.admin.api.patch(app.placed(stuck), { metadata: { finalizers: null } });
    await failureOf(app.deploy([settings("2"), broken], ATOMIC));
    expect(await app.uids(anchor, stuck)).not.toContain(undefined);
  });

  test("does not bring back what was forgotten, beside what an earlier failure pruned", async (context) => {
    const app = await stage(context);
    const [pruned, refused, forgotten] = ["a", "b", "c"].map((name) => configMap(name));
    await app.deploy([anchor, pruned, refused, forgotten]);
    await forget(app.cluster, { app: "shop", objects: ["cm/c"] });
    await app.admin.api.delete(app.placed(forgotten));
    let deletes = 0;
    const stop = app.proxy.intercept(({ method, path }) =>
      method === "DELETE" && path.includes("/configmaps/") && ++deletes > 1 ? { status: 403 } : undefined,
    );
    await failureOf(app.deploy([anchor], { concurrency: 1 }));
    stop();
    expect(await app.undone(app.deploy([anchor, broken], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await app.uids(pruned, refused, forgotten)).toEqual([
      expect.any(String),
      expect.any(String),
      undefined,
    ]);
  });

  test("removes a Job that the failed run made, and does not run its earlier form again", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1"), migration(undefined, 0)]);
    await context.expect.poll(() => app.get(migration())).toBeUndefined();
    const failing = app.deploy([settings("2"), migration("failing", 100)], ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect([await app.value(), await app.get(migration())]).toEqual(["1", undefined]);
  });

  test("deletes the version that only the failed pods used", async (context) => {
    const app = await stage(context);
    const input = (value, behaviour) => [
      configMap(versioned("settings"), { value }),
      deployment("web", { behaviour, pod: mounting("settings") }),
    ];
    await app.deploy(input("1"));
    await failureOf(app.deploy(input("2", "crashing"), { ...ATOMIC, graceMs: 500 }));
    expect(opsOf(await app.plan(input("1")))).toEqual([]);
  });

  test("with no stored manifests leaves the app installed", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor], { historyLimit: 0 });
    await failureOf(app.deploy([anchor, broken], { ...ATOMIC, historyLimit: 0 }));
    expect(opsOf(await app.plan([anchor, hook("init", "pre-install")]))).toEqual(["skip Job/init"]);
  });

  test("holds a new claim, although an old one was let go", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, claim("old")]);
    await failureOf(app.deploy([anchor, claim("new"), broken], { ...ATOMIC, allowDelete: ["pvc"] }));
    expect(await app.uids(claim("old"), claim("new"))).not.toContain(undefined);
  });

  test("and a rollback restore the rest beside a claim that cannot shrink", async (context) => {
    const app = await stage(context);
    const storageClass = {
      apiVersion: "storage.k8s.io/v1",
      kind: "StorageClass",
      metadata: { name: uniqueName("growing") },
      provisioner: "example.com/none",
      allowVolumeExpansion: true,
    };
    await app.admin.api.create(storageClass);
    context.onTestFinished(() => app.admin.api.delete(storageClass));
    const sized = (storage) => {
      const { spec, ...rest } = annotated(claim("data"), { "kapp.k14s.io/disable-wait": "" });
      const resources = { requests: { storage } };
      return { ...rest, spec: { ...spec, storageClassName: storageClass.metadata.name, resources } };
    };
    await app.deploy([settings("1"), sized("1Gi")]);
    const status = { phase: "Bound", capacity: { storage: "1Gi" } };
    await app.admin.api.patch(app.placed(sized()), { status }, { subresource: "status" });

    expect(await app.undone(app.deploy([settings("2"), sized("2Gi"), broken], ATOMIC))).toMatchObject([
      ...ROLLED_BACK,
      { code: "IMMUTABLE", message: expect.stringContaining("PersistentVolumeClaim/data") },
    ]);
    expect(await app.value()).toBe("1");
    await app.deploy([settings("2"), sized("2Gi")]);
    await rollback(app.cluster, { app: "shop", to: 1 });
    expect(await app.value()).toBe("1");
  });

  test("names what no stored manifest could put back", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    await deploy(app.cluster, { app: "other", resources: [settings("1")] });
    await adopt(app.cluster, { app: "shop", from: { tool: "davit", name: "other" } });
    expect(await app.undone(app.deploy([anchor, settings("2"), broken], ATOMIC))).toMatchObject([
      ...ROLLED_BACK,
      { code: "NO_REVISION", message: expect.stringContaining("ConfigMap/settings") },
    ]);
  });
});

describe.concurrent("after a first deploy is undone", () => {
  const hooks = [hook("init", "pre-install"), hook("migrate", "pre-upgrade")];

  test("there is no app", async (context) => {
    const app = await stage(context);
    await failureOf(app.deploy([anchor, ...hooks, broken], ATOMIC));
    expect(await app.recorded()).toBeUndefined();
  });

  test("the next is an install, also beside a held claim", async (context) => {
    const app = await stage(context);
    await failureOf(app.deploy([claim("data"), ...hooks, broken], ATOMIC));
    expect(opsOf(await app.plan([claim("data"), ...hooks]))).toEqual(["create Job/init", "skip Job/migrate"]);
  });
});

describe.concurrent("in a group", () => {
  const other = configMap("other");

  test("an undo works after an object has moved, and a rollback does not prune that", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor, other], b: [settings("1")] });
    await app.group({ a: [anchor], b: [settings("1"), other] });
    expect(opsOf(await planRollback(app.cluster, { app: "all-b" }))).toEqual(["retain ConfigMap/other"]);
    const failing = app.group({ a: [anchor], b: [settings("2"), other, broken] }, ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect(await app.value()).toBe("1");
  });

  test("a rollback does not prune a create-only object that has moved in", async (context) => {
    const app = await stage(context);
    const seed = annotated(configMap("seed"), { "kapp.k14s.io/update-strategy": "skip" });
    await app.group({ a: [anchor, seed], b: [settings("1")] });
    await app.group({ a: [anchor], b: [settings("2"), seed] });
    expect(opsOf(await planRollback(app.cluster, { app: "all-b" }))).toContain("retain ConfigMap/seed");
  });

  test("an undo leaves a member that neither it nor the failure before it reached", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor], b: [settings("1")] });
    const failing = () => failureOf(app.group({ a: [anchor, broken], b: [settings("2")] }, ATOMIC));
    await failing();
    await app.edit("hotfix");
    await failing();
    expect(await app.value()).toBe("hotfix");
  });

  test("an undo takes back the move of an earlier failure", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor, settings("1")], b: [other] });
    const moved = (failing) => ({ a: [anchor], b: [other, settings("2"), failing] });
    await failureOf(app.group(moved(earlier)));
    await failureOf(app.group(moved(broken), ATOMIC));
    expect([await app.value(), await app.recorded("all-a")]).toEqual([
      "1",
      ["ConfigMap/anchor", "ConfigMap/settings"],
    ]);
  });

  test("an undo brings back what one failure moved and the next pruned", async (context) => {
    const app = await stage(context);
    const refused = inWave(-1, configMap("refused"));
    await app.group({ a: [anchor, settings("1")], b: [other, refused] });
    await failureOf(app.group({ a: [anchor], b: [other, refused, settings("2"), earlier] }));
    const stop = app.proxy.intercept(({ method, path }) =>
      method === "DELETE" && path.endsWith("/refused") ? { status: 403 } : undefined,
    );
    await failureOf(app.group({ a: [anchor], b: [other] }, { allowMassDelete: true }));
    stop();
    expect(await app.get(settings())).toBeUndefined();
    await failureOf(app.group({ a: [anchor], b: [other, broken] }, ATOMIC));
    expect(await app.value()).toBe("1");
  });

  test("a rename that fails is undone, and the old member keeps its history", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor], b: [settings("1")] });
    const before = await app.uids(anchor);
    const failing = app.group({ aa: [anchor], b: [settings("2"), broken] }, ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect([await app.value(), await app.uids(anchor)]).toEqual(["1", before]);
    expect([await app.recorded("all-a"), await app.recorded("all-aa")]).toEqual([
      ["ConfigMap/anchor"],
      undefined,
    ]);
    expect((await app.history("all-a"))[0]).toMatchObject({ number: 1, manifests: [expect.any(String)] });
  });

  test("a rename runs no hook again", async (context) => {
    const app = await stage(context);
    const input = [anchor, hook("seed", "post-install"), hook("migrate", "pre-install,pre-upgrade")];
    await app.group({ a: input });
    const before = await app.uids(input);
    await app.group({ b: input });
    expect(await app.uids(input)).toEqual(before);
  });
});

describe.concurrent("the history", () => {
  test("lists what was done, and not what was planned", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1")]);
    await failureOf(app.deploy([anchor, broken]));
    expect((await app.history()).at(-1).counts).toEqual({ create: 1 });
  });

  test("restarts pods when it restores a Secret that was edited by hand", async (context) => {
    const app = await stage(context);
    const input = (value) => [secret("db", { password: "1" }), reader, settings(value)];
    await app.deploy(input("1"));
    await app.deploy(input("2"));
    await app.admin.api.patch(app.placed(secret("db")), { stringData: { password: "edited" } });
    expect(opsOf(await planRollback(app.cluster, { app: "shop" }))).toContain("update Deployment/web");
  });

  test("can return to the state after a delete of a part", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1")]);
    await app.remove({ filter: ({ metadata }) => metadata.name === "anchor" });
    await app.deploy([settings("2")]);
    await rollback(app.cluster, { app: "shop" });
    expect([await app.value(), await app.get(anchor)]).toEqual(["1", undefined]);
  });

  test("goes with an app whose record was blanked", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    await app.admin.api.patch(app.placed(configMap("davit.app.shop")), { data: null });
    await app.remove();
    expect(await app.admin.api.list("v1", "Secret", { namespace: app.namespace })).toEqual([]);
  });

  test("that a delete may not remove is warned of", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    const rules = [
      { apiGroups: ["", "coordination.k8s.io"], resources: ["configmaps", "leases"], verbs: ["*"] },
    ];
    const user = await setUp({ ...context, namespace: app.namespace, user: { rules } });
    const warnings = [];
    await user.remove({
      onEvent: ({ type, problem }) => type === "warning" && warnings.push(problem.message),
    });
    expect(warnings).toEqual([expect.stringContaining("left in their Secrets")]);
  });
});
