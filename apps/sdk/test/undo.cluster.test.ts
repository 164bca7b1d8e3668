import { podSpec, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { apply, deleteGroup, forget, formatPlan, hasChanges, undoGroup } from "../src/index.ts";
import { annotated, eventually } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf } from "./support.ts";
import { anchor, ATOMIC, brokenLast, ROLLED_BACK, settings, stage, succeedingJob } from "./undo-support.ts";

const { claim, configMap, deployment, secret, service, statefulSet } = samples;
const MASS = { allowMassDelete: true };
const shortfallsOf = ({ plan }) =>
  plan.warnings.filter(({ code }) => code === "NOT_UNDONE").map(({ message }) => message);
const web = (env, spec) =>
  deployment("web", {
    spec: { replicas: 0, ...spec },
    pod: { containers: [{ ...podSpec("ready").containers[0], env }] },
  });
const variables = (...names) => names.map((name) => ({ name, value: name }));

describe.concurrent("undoing a deploy", () => {
  const undone = shared(async (context) => {
    const app = await stage(context);
    const sealed = (value) => ({ ...configMap("sealed", { value }), immutable: true });
    const migrate = (value) =>
      annotated(succeedingJob("migrate"), { "helm.sh/hook": "pre-install,pre-upgrade", value });
    const first = [
      web(variables("A", "B")),
      sealed("1"),
      secret("old"),
      service("web", { type: "NodePort" }),
    ];
    const second = [web(variables("C", "B")), sealed("2"), configMap("new"), service("web")];
    await app.deploy([...first, migrate("1")]);
    await app.patch(sealed(), { metadata: { annotations: { by: "hand" } } });
    const asBefore = await app.remember(first, configMap("new"));
    await app.deploy([...second, migrate("2")], { recreate: true });
    const result = await app.undo();
    return { asBefore, result, next: await app.plan([...first, migrate("1")]) };
  });

  test("puts back what it updated, recreated and pruned, and deletes what it created", async () => {
    const { asBefore, result, next } = await undone();
    expect(shortfallsOf(result)).toEqual([]);
    await asBefore();
    expect(hasChanges(next)).toBe(false);
  });

  test("neither runs the hooks of the old input, nor makes them due", async () => {
    const { result, next } = await undone();
    expect(result.applied.map(({ ref }) => ref.name).sort()).toEqual(["old", "sealed", "web", "web"]);
    expect(opsOf(next)).toEqual(["skip Job/migrate"]);
  });

  test("that failed does not bring back what it never got to prune", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1"), configMap("old")]);
    await failureOf(app.deploy([anchor, settings("2"), brokenLast]));
    await app.admin.api.delete(app.placed(configMap("old")));
    expect(opsOf(await app.planUndo()).filter((op) => !op.startsWith("retain"))).toEqual([
      "update ConfigMap/settings",
      "delete Job/broken",
    ]);
  });

  test("that was saved first works all the same", async (context) => {
    const app = await stage(context);
    await app.deploy([web(variables("A"))]);
    const asBefore = await app.remember(web());
    const ports = [{ containerPort: 80 }];
    const sidecar = { ...podSpec("ready").containers[0], name: "sidecar", ports };
    const pod = { containers: [podSpec("ready").containers[0], sidecar] };
    const { undoable: _undoable, ...older } = await app.plan([
      deployment("web", { spec: { replicas: 0 }, pod }),
    ]);
    await apply(app.cluster, JSON.parse(JSON.stringify(older)));
    await app.undo();
    await asBefore();
  });

  test("that installed the app is a mass delete, and can be undone in turn", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1")]);
    const asDeployed = await app.remember(anchor, settings());
    expect((await failureOf(app.undo())).code).toBe("MASS_DELETE");
    await app.undo(MASS);
    expect(await app.recorded()).toBeUndefined();
    await app.undo();
    await asDeployed();
  });

  test("goes on with what it held once that is allowed, and does not take itself back", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1")]);
    await app.deploy([settings("2"), claim("data")]);
    await app.undo();
    await app.undo({ allowDelete: ["pvc/data"] });
    expect([await app.value(), await app.recorded()]).toEqual(["1", ["ConfigMap/settings"]]);
  });

  test("that failed works after retries that changed nothing have filled the history", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1")]);
    for (const _ of [1, 2]) await failureOf(app.deploy([settings("2"), brokenLast], { historyLimit: 1 }));
    await app.undo();
    expect(await app.value()).toBe("1");
  });

  test("is taken up again by the next undo if it failed", async (context) => {
    const app = await stage(context);
    await app.deploy([configMap("a"), settings("1")]);
    const asBefore = await app.remember(configMap("a"), settings());
    await app.deploy([configMap("a", { key: "2" }), settings("2")]);
    const { proxy, undo } = await app.proxied();
    proxy.intercept(({ method, path, dryRun }) =>
      method === "PATCH" && !dryRun && path.endsWith("/settings") ? { status: 403 } : undefined,
    );
    await failureOf(undo());
    await app.undo();
    await asBefore();
  });
});

describe.concurrent("an undo beside the changes of others", () => {
  const undone = shared(async (context) => {
    const app = await stage(context);
    const pair = (value) => configMap("pair", { a: value, b: value });
    await app.deploy([pair("1"), settings("1"), configMap("old")]);
    const confirm = async () => {
      await app.edit("hotfix");
      await app.patch(configMap("old"), { metadata: { labels: { late: "yes" } } });
      return true;
    };
    await app.deploy([pair("2"), settings("2"), web(variables("A"))], { confirm });
    await app.patch(pair(), { data: { b: "theirs", late: "theirs" } });
    await app.admin.api.patch(app.placed(web()), { spec: { paused: true } }, { manager: "kubectl-rollout" });

    const undo = async (options) => {
      const result = await app.undo(options);
      const [old, { data }] = await Promise.all([configMap("old"), pair()].map(app.get));
      return { ...result, old, data, value: await app.value() };
    };
    return { plain: await undo(), forced: await undo({ revision: 2, forceConflicts: true }) };
  });

  test("has a new copy of an object that changed between the plan and the write", async () => {
    const { value, old } = (await undone()).plain;
    expect([value, old.metadata.labels.late]).toEqual(["hotfix", "yes"]);
  });

  test("names what has changed since, and nothing else", async () => {
    expect(shortfallsOf((await undone()).plain)).toEqual([
      expect.stringMatching(/^ConfigMap\/pair.*left as it is: data\.b/),
      expect.stringMatching(/^Deployment\/web.*changed since/),
    ]);
  });

  test("leaves such a field, and overwrites a clash only on request", async () => {
    const { plain, forced } = await undone();
    expect(plain.data).toEqual({ a: "1", b: "theirs", late: "theirs" });
    expect(forced.data).toEqual({ a: "1", b: "1", late: "theirs" });
  });

  test("deletes what the run created and a person has changed only on request", async () => {
    const { plain, forced } = await undone();
    expect([plain.deleted, forced.deleted]).toMatchObject([[], [{ name: "web" }]]);
  });
});

describe.concurrent("an undo takes back", () => {
  test("a forget of one object, and of the app", async (context) => {
    const app = await stage(context);
    const input = [anchor, settings("1")];
    await app.deploy(input);
    const [asBefore, uids] = [await app.remember(input), await app.uids(input)];
    for (const objects of [["cm/settings"], undefined]) {
      await forget(app.cluster, { app: "shop", objects });
      await app.undo();
      await asBefore();
      expect([await app.uids(input), hasChanges(await app.plan(input))]).toEqual([uids, false]);
    }
  });

  test("a group's deploy with a move and a rename, and its delete", async (context) => {
    const app = await stage(context);
    const first = { a: [anchor, settings("1")], b: [configMap("b")], c: [configMap("c")] };
    await app.group(first);
    const asBefore = await app.remember(Object.values(first).flat());
    await app.group({ a: [anchor], bb: [configMap("b"), settings("2")], c: [configMap("c")] });
    await undoGroup(app.cluster, { group: "all" });
    await asBefore();
    await deleteGroup(app.cluster, { group: "all" });
    await undoGroup(app.cluster, { group: "all" });
    await asBefore();
    expect(hasChanges((await app.group(first)).plan)).toBe(false);
  });
});

describe.concurrent("a StatefulSet's pod that is stuck on an abandoned template", () => {
  const db = (behaviour) => statefulSet("db", { behaviour });
  const FAILING = { graceMs: 300 };

  const stuck = shared(async (context) => {
    const app = await stage(context);
    await app.deploy([db("ready")]);
    const atomic = await app.undone(app.deploy([db("unpullable")], { ...ATOMIC, ...FAILING }));
    const { status } = await app.get(db());
    await failureOf(app.deploy([db("unpullable")], FAILING));
    return {
      app,
      atomic,
      status,
      plans: { undo: await app.planUndo(), deploy: await app.plan([db("ready")]) },
    };
  });

  test("is replaced by --atomic", async () => {
    const { atomic, status } = await stuck();
    expect(atomic).toMatchObject(ROLLED_BACK);
    expect(status.readyReplicas).toBe(1);
  });

  test.for(["undo", "deploy"])("is named in the plan of the next %s", async (next) => {
    expect(formatPlan((await stuck()).plans[next])).toContain("Replaces Pod/db-0");
  });

  test("is replaced by a deploy, although the template has been put right already", async () => {
    const { app } = await stuck();
    const { proxy, deploy } = await app.proxied();
    proxy.intercept(({ method, path }) =>
      method === "DELETE" && path.endsWith("/db-0") ? { status: 403 } : undefined,
    );
    expect((await failureOf(deploy([db("ready")]))).message).toContain("blocks the rollout");
    await app.deploy([db("ready")]);
    await eventually(async () => expect((await app.get(db())).status.readyReplicas).toBe(1));
  });
});

describe.concurrent("where no copy can be stored", () => {
  const rules = [
    {
      apiGroups: ["", "batch"],
      resources: ["configmaps", "jobs", "pods"],
      verbs: ["*"],
    },
  ];

  test("the plan says so, the only copy is held, and --atomic works", async (context) => {
    const app = await stage(context, { user: { rules } });
    expect((await app.deploy([settings("1")])).plan.warnings).toMatchObject([{ code: "IRREVERSIBLE" }]);
    expect(await app.undone(app.deploy([settings("2"), brokenLast], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await app.value()).toBe("1");
    expect((await failureOf(app.planUndo())).message).toContain("has no journal");
    await app.patch(settings(), { data: { by: "hand" } });
    expect((await failureOf(app.remove())).code).toBe("HELD");
  });

  test("a copy that fails to be stored stops its change", async (context) => {
    const app = await stage(context, { proxy: true });
    await app.deploy([settings("1"), succeedingJob("once")]);
    app.proxy.intercept(({ method, path, dryRun }) =>
      method === "POST" && !dryRun && path.endsWith("/secrets") ? { status: 400 } : undefined,
    );
    for (const run of [() => app.deploy([settings("2"), succeedingJob("once")]), app.remove])
      expect((await failureOf(run())).message).toContain("could not be stored");
    expect([await app.value(), (await app.history()).length]).toEqual(["1", 1]);
  });
});
