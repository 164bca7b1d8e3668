import { podSpec, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "./shared-support.ts";
import { failureOf, setUp, uniqueName } from "./support.ts";
import { changeOf, cleanUp, deployedWith, expectSettled } from "./writing-support.ts";

// What cannot be validated yet is validated once it can.

const { configMap, crd, deployment, namespace, object, service, serviceAccount, widget } = samples;
const RBAC = "rbac.authorization.k8s.io";
const pod = (name, spec) => object("v1", "Pod", name, { spec: { ...podSpec("ready"), ...spec } });
const schemaOf = (properties) => ({ type: "object", properties });
const integer = { type: "integer" };
const writtenBy = (proxy) => proxy.writes().map(({ path }) => path.split("/").at(-1));

describe("valid input is deployed:", () => {
  test("the contents of a new Namespace", async () => {
    const app = await setUp();
    const name = uniqueName("new");
    const resources = [
      configMap({ name: "settings", namespace: name }),
      pod({ name: "p", namespace: name }),
      namespace(name),
    ];
    const { plan } = await app.deploy(resources);
    expect(changeOf(plan, "settings").deferred).toMatchObject({ kind: "Namespace", name });
    expect((await app.get(resources[1])).status.phase).toBe("Running");
  });

  test("an instance of a new CRD, then a field that the CRD gains, then a version that it gains", async () => {
    const app = await setUp();
    const first = crd({ schema: schemaOf({ size: integer }) });
    const { group } = first.spec;
    cleanUp(app, first);
    const schema = schemaOf({ size: integer, count: integer });
    const [second, third] = [crd({ group, schema }), crd({ group, schema, versions: ["v1", "v2"] })];
    const steps = [
      [widget(first, "w", { size: 1 }), first],
      [widget(second, "w", { size: 1, count: 2 }), second],
      [{ ...widget(third, "w", { count: 3 }), apiVersion: `${group}/v2` }, third],
    ];
    for (const resources of steps) {
      const { plan } = await app.deploy(resources);
      expect(changeOf(plan, "w").deferred).toMatchObject({ name: first.metadata.name });
      expect((await app.get(steps[0][0])).spec).toEqual(resources[0].spec);
    }
    await expectSettled(app, steps[2]);
  });

  test("a binding to a new Role, for the administrator of one namespace", async () => {
    const app = await setUp({ user: { clusterRole: "admin" } });
    const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
    const binding = object(`${RBAC}/v1`, "RoleBinding", "readers", {
      roleRef: { apiGroup: RBAC, kind: "Role", name: "reader" },
      subjects: [{ kind: "ServiceAccount", name: "default" }],
    });
    expect((await failureOf(app.plan([binding]))).message).toContain('"reader" not found');
    const { plan } = await app.deploy([binding, object(`${RBAC}/v1`, "Role", "reader", { rules })]);
    expect(changeOf(plan, "readers").deferred).toMatchObject({ kind: "Role", name: "reader" });
    expect(await app.get(binding)).toBeDefined();
  });

  test("a Pod with a new ServiceAccount", async () => {
    const app = await setUp();
    const worker = pod("worker", { serviceAccountName: "robot" });
    expect((await failureOf(app.plan([worker, serviceAccount("other")]))).message).toContain(
      '"robot" not found',
    );
    const { plan } = await app.deploy([worker, serviceAccount("robot")]);
    expect(changeOf(plan, "worker").deferred).toMatchObject({ kind: "ServiceAccount", name: "robot" });
    await expectSettled(app, [worker, serviceAccount("robot")]);
  });
});

describe("invalid objects in a new Namespace", () => {
  const name = uniqueName("new");
  const failed = shared(async (context) => {
    const { deploy, proxy, witness } = await deployedWith(context, [configMap("old")]);
    const survived = await witness(configMap("old"));
    const input = [
      namespace(name),
      configMap({ name: "settings", namespace: name }),
      deployment({ name: "api", namespace: name }, { spec: { replicas: -1 } }),
      service({ name: "web", namespace: name }, { type: "Typo" }),
    ];
    const { problems } = await failureOf(deploy(input, { allowMassDelete: true }));
    return { problems, proxy, survived };
  });

  test("fail at their fields", async () => {
    const { problems } = await failed();
    expect(problems.toSorted((a, b) => a.ref.name.localeCompare(b.ref.name))).toMatchObject([
      { code: "REJECTED", field: ["spec", "replicas"] },
      { code: "REJECTED", field: ["spec", "type"] },
    ]);
  });

  test("are found before the others in it are written", async () => {
    const { proxy } = await failed();
    expect(writtenBy(proxy)).toContain(name);
    expect(writtenBy(proxy)).not.toContain("settings");
  });

  test("let nothing be pruned", async () => (await failed()).survived());
});

test.each([
  [true, false],
  [false, true],
])(
  "with validate %s, the valid instances of a new CRD are written beside an invalid one: %s",
  async (validate, written) => {
    const { admin, deploy, proxy } = await setUp({ proxy: true });
    const definition = crd({
      schema: { type: "object", properties: { size: { type: "integer", minimum: 1 } } },
    });
    const input = [
      definition,
      widget(definition, "good", { size: 1 }),
      widget(definition, "bad", { size: 0 }),
    ];
    expect(await failureOf(deploy(input, { validate }))).toMatchObject({ code: "REJECTED" });
    expect(writtenBy(proxy).includes("good")).toBe(written);
    await admin.api.delete(definition);
  },
);
