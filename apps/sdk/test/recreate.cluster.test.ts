import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import {
  anchor,
  annotated,
  bindingTo,
  database,
  flagsIn,
  holdsOf,
  stage,
  withMetadata,
} from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { storiesInOneApp } from "./story-support.ts";
import { failureOf } from "./support.ts";
import { cleanUp, deployedWith, paused } from "./writing-support.ts";

const { claim, configMap, deployment, job, secret, service, statefulSet, widget } = samples;
const sealed = (key) => ({ ...configMap("sealed", { key }), immutable: true });
const [before, after] = [sealed("old"), sealed("new")];
const recreate = { recreate: true };

const stopped = (make, name, { spec, ...options } = {}) =>
  make(name, { ...options, spec: { replicas: 0, ...spec } });
const story = storiesInOneApp({ ...recreate, wait: false });

describe.concurrent("an immutable field", () => {
  const changes = [
    ["a Job's template", job("migrate"), job("migrate", { pod: { hostname: "other" } })],
    [
      "a Deployment's selector",
      stopped(deployment, "web"),
      stopped(deployment, "web", { labels: { app: "other" } }),
    ],
    [
      "a StatefulSet's service",
      stopped(statefulSet, "db"),
      stopped(statefulSet, "db", { spec: { serviceName: "other" } }),
    ],
    ["a Service's cluster IP", service("web"), service("web", { clusterIP: "None" })],
    ["a RoleBinding's role", bindingTo("view"), bindingTo("edit")],
    ["an immutable ConfigMap's data", before, after],
    ["a Secret's type", secret("login"), { ...secret("login"), type: "example.com/login" }],
  ];
  const [olds, news] = [1, 2].map((column) => changes.map((row) => row[column]));

  const runs = shared(async (context) => {
    const { deletes, deploy, refusal, uids } = await deployedWith(context, olds);
    const back = olds.map((one) => annotated(one, { "davit.dev/recreate": "true" }));
    return {
      oldUids: await uids(olds),
      refused: await refusal(() => deploy(news)),
      byFlag: await deploy(news, recreate),
      newUids: await uids(olds),
      again: await deploy(news, recreate),
      byAnnotation: await deploy(back, { wait: false }),
      deleted: deletes(),
    };
  });

  test.for(changes)("%s is refused, and recreated by flag or by annotation", async ([, old]) => {
    const { again, byAnnotation, byFlag, deleted, newUids, oldUids, refused } = await runs();
    const isIt = ({ ref }) => ref.kind === old.kind;
    const index = olds.indexOf(old);
    expect(refused.problems.find(isIt)).toMatchObject({
      code: "IMMUTABLE",
      hint: expect.stringContaining("--recreate"),
    });
    expect(byFlag.plan.changes.filter(isIt)).toMatchObject([{ op: "recreate" }]);
    expect(newUids[index]).toEqual(expect.not.stringMatching(oldUids[index]));
    expect(again.plan.changes.filter(isIt)).toMatchObject([{ op: "unchanged" }]);
    expect(byAnnotation.applied.filter(isIt)).toMatchObject([{ op: "recreate" }]);
    const address = `${old.kind.toLowerCase()}s/${old.metadata.name}`;
    expect(deleted.filter((one) => one === address)).toHaveLength(2);
  });

  test("a StatefulSet finds its claims again", async (context) => {
    const { deploy, witness } = await stage(context);
    const { set, data } = database();
    await deploy([set]);
    const survived = await witness(data);
    expect((await deploy([database({ serviceName: "other" }).set], recreate)).applied).toHaveLength(1);
    await survived();
  });

  story(
    "a Deployment keeps the count that an autoscaler gave it",
    async ({ admin, deploy, get, placed }, name) => {
      await deploy([paused(name)]);
      await admin.api.patch(placed(paused(name)), { spec: { replicas: 3 } }, { subresource: "scale" });
      await deploy([paused(name, { labels: { app: "other" } })]);
      expect((await get(paused(name))).spec).toMatchObject({
        replicas: 3,
        selector: { matchLabels: { app: "other" } },
      });
    },
  );
});

describe.concurrent("a custom resource's rule", () => {
  const rule = (text) => ({ type: "integer", "x-kubernetes-validations": [{ rule: text }] });
  const properties = { zone: rule("self == oldSelf"), version: rule("self >= oldSelf") };

  test("recreates if it says immutable, and not if it forbids a downgrade", async (context) => {
    const crd = samples.crd({ schema: { type: "object", properties } });
    const input = (zone, version) => [crd, widget(crd, "one", { zone, version })];
    const { deletes, deploy, get, refusal, temporary } = await deployedWith(context, input(1, 2));
    temporary(crd);
    expect((await refusal(() => deploy(input(1, 1), recreate))).code).toBe("REJECTED");
    expect((await refusal(() => deploy(input(2, 1), recreate))).code).toBe("REJECTED");
    expect((await refusal(() => deploy(input(2, 2)))).code).toBe("IMMUTABLE");
    await deploy(input(2, 2), recreate);
    expect(deletes()).toEqual(["widgets/one"]);
    expect((await get(widget(crd, "one"))).spec.zone).toBe(2);
  });
});

// The server hands out the first 256 addresses and the first 86 ports last, so these are free.
const exposed = (name, clusterIP, nodePort) =>
  service(name, { type: "NodePort", clusterIP, ports: [{ name: "http", port: 80, nodePort }] });

describe.concurrent("a Service", () => {
  story("is recreated with a new address and its own node port", async (app, name) => {
    cleanUp(app, app.placed(service(name)));
    await app.deploy([exposed(name, "10.96.0.201", 30_071)]);
    await app.deploy([exposed(name, "10.96.0.202", 30_071)]);
    expect((await app.get(service(name))).spec).toMatchObject(exposed(name, "10.96.0.202", 30_071).spec);
  });
});

describe.concurrent("--recreate never deletes", () => {
  const claims = (spec) => ({ volumeClaimTemplates: [{ metadata: { name: "data" }, spec }] });
  const suspended = (pod) => job("migrate", { pod, spec: { suspend: true } });
  const crd = samples.crd();

  const typos = [
    ["an unknown field", paused("web"), paused("web", { labels: { app: "other" }, spec: { replcias: 2 } })],
    [
      "a selector that misses its template",
      paused("api"),
      paused("api", { spec: { selector: { matchLabels: { app: "wbe" } } } }),
    ],
    ["a mistyped restart policy", suspended(), suspended({ restartPolicy: "Nevr" })],
    [
      "a claim template with no size",
      stopped(statefulSet, "db"),
      stopped(statefulSet, "db", { spec: claims({ accessModes: ["ReadWriteOnce"] }) }),
    ],
    [
      "a mistyped role kind",
      bindingTo("view"),
      { ...bindingTo("view"), roleRef: { ...bindingTo("view").roleRef, kind: "Rol" } },
    ],
    ["a bad key", before, { ...after, data: { "bad key": "value" } }],
    [
      "a Secret type whose keys are missing",
      secret("login"),
      { ...secret("login"), type: "kubernetes.io/tls" },
    ],
  ];
  const addresses = [
    ["an address that is taken", service("taken"), exposed("taken", "10.96.0.1")],
    ["an address outside the range", service("outside"), exposed("outside", "192.0.2.1")],
    ["a node port outside the range", service("low"), exposed("low", "10.96.0.203", 80)],
  ];
  const containers = [
    ["a CRD", crd, samples.crd({ group: crd.spec.group, scope: "Cluster" })],
    [
      "a claim, even if it is annotated",
      claim("data"),
      annotated(claim("data", { storageClassName: "other" }), { "davit.dev/recreate": "true" }),
    ],
  ];

  /** Deploys the rows' objects, and is refused their changes in one run. It gives the code of an object's own problem. */
  const refusing = (rows, options) =>
    shared(async (context) => {
      const [valid, changed] = [1, 2].map((column) => rows.map((row) => row[column]));
      const { deploy, refusal, temporary, witness } = await deployedWith(context, valid);
      if (valid.includes(crd)) temporary(crd);
      const survived = await witness(valid);
      const { problems } = await refusal(() => deploy(changed, { ...recreate, ...options }));
      await survived();
      return ({ metadata }) => problems.find(({ ref }) => ref.name === metadata.name).code;
    });
  const unvalidated = refusing(typos, { validate: false });
  const validated = refusing([...addresses, ...containers], { allowDelete: ["crd"] });

  test.for(typos)("for %s, even with --validate=false", async ([, object]) => {
    expect((await unvalidated())(object)).not.toBe("IMMUTABLE");
  });

  test.for(addresses)("a Service for %s", async ([, object]) => {
    expect((await validated())(object)).toBe("REJECTED");
  });

  test.for(containers)("%s", async ([, object]) => {
    expect((await validated())(object)).toBe("IMMUTABLE");
  });

  test("an object that the user may not create again", async (context) => {
    const owner = await stage(context);
    await owner.deploy([secret("login")]);
    const rules = [
      { apiGroups: ["*"], resources: ["configmaps"], verbs: ["*"] },
      { apiGroups: [""], resources: ["secrets"], verbs: ["get", "list", "patch", "delete"] },
    ];
    const { deploy, refusal } = await stage(context, {
      namespace: owner.namespace,
      user: { rules },
      proxy: true,
    });
    const changed = { ...secret("login"), type: "example.com/login" };
    expect((await refusal(() => deploy([changed], recreate))).code).toBe("FORBIDDEN");
  });

  /** Makes admission refuse this request, which is about the ConfigMap `sealed`. */
  function refuse({ admin, deny, namespace }, operation, body) {
    const path = `/api/v1/namespaces/${namespace}/configmaps`;
    const [method, target] = operation === "CREATE" ? ["POST", path] : ["PUT", `${path}/sealed`];
    const probe = () => admin.api.request(method, `${target}?dryRun=All`, { body });
    return deny({ operation, resource: "configmaps", probe });
  }

  test("an object whose update admission refuses", async (context) => {
    const app = await deployedWith(context, [configMap("sealed", before.data)]);
    const survived = await app.witness(before);
    const changed = configMap("sealed", after.data);
    await refuse(app, "UPDATE", changed);
    expect((await app.refusal(() => app.deploy([changed], recreate))).message).toContain("house rule");
    await survived();
  });

  const denied = shared(async (context) => {
    const app = await deployedWith(context, [before]);
    const survived = await app.witness(before);
    const confirm = () => refuse(app, "CREATE", after).then(() => true);
    return { ...app, survived, late: await failureOf(app.deploy([after], { ...recreate, confirm })) };
  });

  test("an object whose replacement admission comes to refuse after the plan", async () => {
    const { deletes, late } = await denied();
    expect(late.message).toContain("house rule");
    expect(deletes()).toEqual([]);
  });

  test("an object whose replacement admission refuses", async () => {
    const { deploy, refusal, survived } = await denied();
    expect((await refusal(() => deploy([after], recreate))).message).toContain("house rule");
    await survived();
  });

  test("an object that gains a keep annotation after the plan", async (context) => {
    const { deletes, deploy, edit } = await deployedWith(context, [before]);
    const confirm = () => edit(before, annotated(before, { "davit.dev/keep": "true" })).then(Boolean);
    expect((await failureOf(deploy([after], { ...recreate, confirm }))).code).toBe("HELD");
    expect(deletes()).toEqual([]);
  });
});

describe.concurrent("an object that the app did not make", () => {
  const times = ["now", "earlier"];
  const named = (manifest) => (name) => withMetadata(manifest, { name });

  const runs = shared(async (context) => {
    const { byHand, deploy, get, namespace } = await stage(context);
    for (const one of times.map(named(before))) await byHand(one);
    await deploy([named(before)("earlier")]);
    const input = times.map(named(after));
    const seen = await stage(context, { namespace, proxy: true });
    const error = await seen.refusal(() => seen.deploy(input, recreate));
    await seen.deploy(input, { ...recreate, ...flagsIn(error) });
    const live = await Promise.all(input.map(get));
    return {
      error,
      deleted: seen.deletes(),
      live,
      pruned: await deploy([anchor], { allowMassDelete: true }),
    };
  });

  test.for(times)("and adopts %s is recreated only with its flag", async (name) => {
    const { deleted, error, live, pruned } = await runs();
    expect(error.problems.filter(({ ref }) => ref.name === name)).toMatchObject([{ code: "HELD" }]);
    expect(deleted.toSorted()).toEqual(["configmaps/earlier", "configmaps/now"]);
    expect(live[times.indexOf(name)].data).toEqual(after.data);
    expect(holdsOf(pruned)).toEqual([]);
  });
});
