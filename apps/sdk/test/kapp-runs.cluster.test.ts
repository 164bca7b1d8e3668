import { chmod } from "node:fs/promises";
import { join } from "node:path";
import { KAPP_VERSION } from "@davit/config/internal";
import { podSpec, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { reportOf, status } from "../src/index.ts";
import { APP, annotated, config, database, EVERYTHING, ofKind, setUpKapp } from "./kapp-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, folderWith, opsOf } from "./support.ts";
import { start } from "./waiting-support.ts";

const { configMap, crd, deployment, job, secret, service } = samples;

const stuck = (name) => deployment(name, { behaviour: "unready" });
const after = (name, group) => service(annotated(name, { "change-rule": `upsert after upserting ${group}` }));
const NO_WAIT = { wait: false };

describe.concurrent("a Config", () => {
  test("labels pods and selectors, also from a ConfigMap, and the labelling stays", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const named = (name) => [
      { kindNamespaceNameMatcher: { kind: "ConfigMap", namespace: app.namespace, name } },
    ];
    const rules = config({
      minimumRequiredVersion: KAPP_VERSION,
      additionalLabels: { team: "a" },
      ownershipLabelRules: [{ path: ["metadata", "annotations"], resourceMatchers: named("owned") }],
      labelScopingRules: [{ path: ["metadata", "annotations"], resourceMatchers: named("scoped") }],
    });
    const holder = configMap(
      { name: "rules", labels: { "kapp.k14s.io/config": "" } },
      { "config.yml": JSON.stringify(rules) },
    );
    const input = [
      deployment("web", { spec: { replicas: 0 } }),
      service("web"),
      configMap("owned"),
      configMap({ name: "scoped", annotations: { a: "b" } }),
      holder,
    ];
    await app.deploy(input.slice(2), { labelling: { value: "7" } });

    await app.deploy(input, NO_WAIT);

    const [web, front, owned, scoped] = await Promise.all(input.map(app.get));
    const ownership = {
      [APP]: "7",
      "kapp.k14s.io/association": expect.stringMatching(/^v1\.\w{32}$/),
      team: "a",
    };
    expect(web.spec.template.metadata.labels).toEqual({ app: "web", ...ownership });
    expect([web.spec.selector.matchLabels, front.spec.selector]).toEqual(
      Array(2).fill({ app: "web", [APP]: "7" }),
    );
    expect([owned, scoped].map(({ metadata }) => metadata.annotations)).toEqual([
      ownership,
      { a: "b", [APP]: "7" },
    ]);
    expect(await app.names()).toContain("rules");
    await app.withoutWrites(({ deploy }) => deploy(input, NO_WAIT));
  });

  test("masks, omits and orders what its rules match, and nothing else", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const [maps, secrets] = [ofKind("ConfigMap"), ofKind("Secret")];
    const input = (extra) => [
      configMap("settings", { key: "hush", extra }),
      secret("token", { extra: "kept" }),
      config({
        diffMaskRules: [{ path: ["data"], resourceMatchers: maps }],
        diffAgainstExistingFieldExclusionRules: [
          { path: ["data", { regex: "^ext" }], resourceMatchers: maps },
        ],
        diffAgainstLastAppliedFieldExclusionRules: [{ path: ["data"], resourceMatchers: EVERYTHING }],
        changeGroupBindings: [{ name: "first", resourceMatchers: secrets }],
        changeRuleBindings: [{ rules: ["upsert after upserting first"], resourceMatchers: maps }],
      }),
    ];

    const { plan, applied } = await app.deploy(input("a"));

    expect(applied.map(({ ref }) => ref.name)).toEqual(["token", "settings"]);
    expect(JSON.stringify(reportOf(plan))).not.toContain("hush");
    expect((await app.get(configMap("settings"))).data).toEqual({ key: "hush" });
    expect(Object.keys((await app.get(secret("token"))).data)).toEqual(["extra"]);
    await app.withoutWrites(({ deploy }) => deploy(input("b")));
  });

  test("fails an object whose condition holds for longer than its timeout", async (context) => {
    const app = await setUpKapp(context);
    const conditionMatchers = [
      { type: "Available", status: "False", timeout: "100ms" },
      { type: "Available", status: "True", success: true },
    ];
    const rules = config({ waitRules: [{ conditionMatchers, resourceMatchers: EVERYTHING }] });

    const error = await failureOf(app.deploy([stuck("web"), rules]));

    context
      .expect([error.code, error.message])
      .toEqual(["NOT_READY", context.expect.stringMatching(/Available/)]);
  });
});

describe.concurrent("ytt rules", () => {
  const overlay = {
    resourceMatchers: EVERYTHING,
    ytt: { overlayContractV1: { "overlay.yml": "# overlay" } },
  };
  const judge = { resourceMatchers: EVERYTHING, ytt: { funcContractV1: { "resource.star": "# is_done" } } };
  // It stands in for an overlay that keeps the live data, and for a script that reads a verdict from the data.
  const PROGRAM = `#!${process.execPath}
    const values = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
    const verdict = { done: true, successful: values.data?.key !== "bad", message: "the script said so" };
    console.log(JSON.stringify(values._current ? { ...values._current, data: values.existing.data } : verdict));`;

  async function withYtt(context) {
    const folder = await folderWith({ ytt: PROGRAM }, context);
    await chmod(join(folder, "ytt"), 0o755);
    return { env: { PATH: folder } };
  }

  test("rebase through the program", async (context) => {
    const [app, options] = await Promise.all([setUpKapp(context), withYtt(context)]);
    const input = (key) => [
      configMap({ name: "settings", labels: { key } }, { key }),
      config({ rebaseRules: [overlay] }),
    ];
    await app.deploy(input("a"), options);
    await app.deploy(input("b"), options);
    context
      .expect(await app.get(input("b")[0]))
      .toMatchObject({ metadata: { labels: { key: "b" } }, data: { key: "a" } });
  });

  test("judge readiness through the program", async (context) => {
    const [app, options] = await Promise.all([setUpKapp(context), withYtt(context)]);
    const input = (key) => [configMap("settings", { key }), config({ waitRules: [judge] })];
    await app.deploy(input("good"), options);
    context.expect((await status(app.cluster, { app: "shop", ...options })).ready).toBe(true);
    context
      .expect((await failureOf(app.deploy(input("bad"), options))).message)
      .toContain("the script said so");
  });

  test.for(["rebaseRules", "waitRules"])(
    "in %s are refused by name without the program",
    async (section, context) => {
      const app = await setUpKapp(context, { proxy: true });
      const input = [
        configMap("settings"),
        config({ [section]: [section === "waitRules" ? judge : overlay] }),
      ];
      const error = await failureOf(app.deploy(input, { env: { PATH: await folderWith({}, context) } }));
      context
        .expect([error.message, app.proxy.writes()])
        .toEqual([context.expect.stringContaining(`${section}[0].ytt`), []]);
    },
  );
});

describe.concurrent("preflight", () => {
  test("finds a missing right to delete before any write, unless the option overrides the Config", async (context) => {
    const { expect } = context;
    const rule = (group, resource, ...verbs) => ({ apiGroups: [group], resources: [resource], verbs });
    const rules = [
      rule("", "configmaps", "*"),
      rule("", "secrets", "*"),
      rule("coordination.k8s.io", "leases", "*"),
      rule("", "services", "get", "list", "watch", "create", "patch", "update"),
    ];
    const app = await setUpKapp(context, { user: { rules }, proxy: true });
    const checked = config({ preflightRules: [{ name: "PermissionValidation" }] });
    await app.deploy([configMap("settings"), service("web"), checked]);
    app.proxy.reset();

    const error = await failureOf(app.deploy([configMap("settings", { key: "new" }), checked]));

    expect(error.message).toMatch(/delete.*web|web.*delete/s);
    expect(app.proxy.writes().filter(({ path }) => !path.endsWith("reviews"))).toEqual([]);
    expect(opsOf(await app.plan([configMap("settings"), checked], { preflight: [] }))).toEqual([
      "delete Service/web",
    ]);
    const annotations = { "helm.sh/hook": "pre-upgrade", "helm.sh/hook-delete-policy": "hook-succeeded" };
    const hooked = [configMap("settings"), service("web"), service({ name: "hook", annotations }), checked];
    expect((await failureOf(app.plan(hooked))).message).toMatch(/delete/);
  });

  test("refuses a CRD that drops a field, only when asked to check", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const schema = (properties) => ({ type: "object", properties });
    const wide = crd({ schema: schema({ size: { type: "string" } }) });
    const narrow = crd({ group: wide.spec.group, schema: schema({ colour: { type: "string" } }) });
    context.onTestFinished(() => app.admin.api.delete(wide));
    await app.deploy([wide]);

    const error = await app.withoutWrites(({ deploy }) =>
      failureOf(deploy([narrow], { preflight: ["CRDUpgradeSafety"] })),
    );

    expect(error.message).toContain("size");
    expect(opsOf(await app.plan([narrow]))).toHaveLength(1);
  });
});

describe.concurrent("the scope of a run", () => {
  test("with prune: false, the rest stays the app's", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    await app.deploy([configMap("changed", { key: "a" }), configMap("gone")]);

    await app.deploy([configMap("changed", { key: "b" }), configMap("new")], { prune: false });

    expect(await app.names()).toEqual(["changed", "gone", "new"]);
    expect((await app.recorded()).sort()).toEqual(["ConfigMap/changed", "ConfigMap/gone", "ConfigMap/new"]);
    expect((await app.get(configMap("changed"))).data).toEqual({ key: "b" });
  });

  test("a filtered delete keeps the record for what is left", async (context) => {
    const app = await setUpKapp(context);
    await app.deploy([configMap("settings"), secret("token")]);
    await app.remove({ filter: ({ kind }) => kind === "Secret" });
    context.expect([await app.recorded(), await app.names("Secret")]).toEqual([["ConfigMap/settings"], []]);
  });

  test("placement moves the objects and not the record", async (context) => {
    const { expect } = context;
    const app = await setUpKapp(context);
    const there = await app.admin.createNamespace();
    const input = [configMap("bare"), configMap({ name: "named", namespace: app.namespace })];
    await app.deploy(input, { placement: { into: there } });
    expect([await app.names(), await app.recorded()]).toEqual([[], ["ConfigMap/bare", "ConfigMap/named"]]);
  });
});

describe.concurrent("a claim that is owned for deletion", () => {
  const allowDelete = ["PersistentVolumeClaim"];
  const deleted = shared(async (context) => {
    const app = await setUpKapp(context);
    const claims = () => app.names("PersistentVolumeClaim");
    const [db, moved] = ["db", "moved"].map((name) =>
      database(name, annotated("data", { "owned-for-deletion": "" })),
    );
    await app.deploy([db, moved], { labelling: {} });
    await app.deploy([moved], { app: "next", takeOwnership: true, labelling: {} });
    const pruning = await app.plan([configMap("other")], { allowDelete });
    const withoutConsent = { code: (await failureOf(app.remove())).code, claims: await claims() };
    await app.remove({ allowDelete });
    return { pruning, withoutConsent, claims: await claims(), recorded: await app.recorded() };
  });

  test("is pruned by no deploy", async ({ expect }) => {
    expect(opsOf((await deleted()).pruning).join()).not.toContain("Claim");
  });

  test("is held for consent by a delete", async ({ expect }) => {
    const { withoutConsent, claims, recorded } = await deleted();
    expect(withoutConsent).toEqual({ code: "HELD", claims: ["data-db-0", "data-moved-0"] });
    expect(claims).not.toContain("data-db-0");
    expect(recorded).toBeUndefined();
  });

  test("is spared once its StatefulSet has moved to another app", async ({ expect }) => {
    expect((await deleted()).claims).toEqual(["data-moved-0"]);
  });
});

describe.concurrent("waiting", () => {
  test.for([
    ["objectTimeoutMs", stuck("web"), "is not done after"],
    ["stallTimeoutMs", stuck("web"), "nothing has finished"],
    ["blockedTimeoutMs", secret(annotated("web", { exists: "" })), "is not done after"],
  ])("%s ends the run, with no limit on the whole", async ([option, resource, words], context) => {
    const app = await setUpKapp(context);
    const error = await failureOf(app.deploy([resource], { [option]: 100, timeoutMs: 0 }));
    context
      .expect(error.problems)
      .toMatchObject([{ code: "NOT_READY", message: context.expect.stringContaining(words) }]);
  });

  test.for(["write", "wait"])(
    "after a failed %s, only what does not depend on it goes ahead",
    async (stage, context) => {
      const { expect } = context;
      const app = await setUpKapp(context, { proxy: stage === "write" });
      await app.deploy([configMap("old")]);
      app.proxy?.intercept(({ path, dryRun, method }) =>
        path.endsWith("/jobs/broken") && method !== "GET" && !dryRun ? { status: 403 } : undefined,
      );
      const input = [
        job(annotated("broken", { "change-group": "broken" }), { behaviour: "failing" }),
        service(annotated("slow", { "change-group": "slow", exists: "" })),
        after("blocked", "broken"),
        after("free", "slow"),
      ];
      const failures = [];
      const onEvent = (event) => event.type === "failed" && failures.push(event);
      const failure = failureOf(
        app.deploy(input, { continueAfter: [stage], onEvent, allowMassDelete: true }),
      );
      await app.poll(() => failures).toHaveLength(1);
      await app.admin.api.create(app.placed(service("slow")));

      expect((await failure).problems.map(({ ref }) => ref.name)).toEqual(["broken"]);
      expect([await app.names("Service"), await app.names()]).toEqual([["free", "slow"], ["old"]]);
    },
  );

  test("a Deployment is ready with its minimum of replicas", async (context) => {
    const app = await setUpKapp(context);
    const named = annotated("web", { "apps-v1-deployment-wait-minimum-replicas-available": "50%" });
    const run = start(app, [deployment(named, { behaviour: "unready", spec: { replicas: 3 } })]);
    await run.untilWaitingFor("web");
    await app.poll(() => app.names("Pod")).toHaveLength(3);
    const [chosen] = await app.list("v1", "Pod");
    await app.admin.api.patch(chosen, { metadata: { labels: { chosen: "yes" } } });

    await app.admin.releasePods({ namespace: app.namespace, labelSelector: "chosen" });
    await run.done;

    context.expect((await app.get(deployment("web"))).status.availableReplicas).toBe(1);
  });

  test("a labelled app shows the logs of the pods that ask", async (context) => {
    const app = await setUpKapp(context);
    const talking = (name, annotations) =>
      job(name, {
        spec: { template: { metadata: { annotations }, spec: podSpec("succeeding", { logs: [name] }) } },
      });
    const lines = [];

    await app.deploy([talking("loud", { "kapp.k14s.io/deploy-logs": "" }), talking("quiet")], {
      labelling: {},
      onEvent: (event) => event.type === "log" && lines.push(event.line),
    });

    context.expect(lines).toEqual(["loud"]);
  });
});
