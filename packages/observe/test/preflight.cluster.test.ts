import { defaultPolicy } from "@davit/config";
import { makePlan } from "@davit/plan";
import { samples } from "@davit/testkit";
import { describe, expect, it } from "vitest";
import { observe, preflight } from "../src/index.ts";
import { entryOf, failureOf, setUp } from "./support.ts";

const RBAC = "rbac.authorization.k8s.io";
const rule = (group, resources, verbs, resourceNames) => ({
  apiGroups: [group],
  resources,
  verbs,
  resourceNames,
});
const STATE = [rule("", ["configmaps"], ["*"])];
const WRITES_RBAC = rule(RBAC, ["roles", "rolebindings"], ["get", "create", "patch"]);
const role = (name, rules) => samples.object(`${RBAC}/v1`, "Role", name, { rules });
const binding = (name, kind, to) =>
  samples.object(`${RBAC}/v1`, "RoleBinding", name, { roleRef: { apiGroup: RBAC, kind, name: to } });

/** Without dry runs by default, since they would refuse most of these before any plan is made. */
async function planOf({ cluster, app }, resources, { recorded = [], validate = false } = {}) {
  const manifests = resources.map((resource, index) => ({
    resource,
    source: { file: "app.yaml", line: index + 1 },
  }));
  const records = [{ app, entries: recorded.map(entryOf), revision: recorded.length > 0 ? "1" : undefined }];
  const inputs = [{ app, manifests, policy: defaultPolicy }];
  const world = await observe(cluster, { records, inputs, served: await cluster.discover() }, { validate });
  return makePlan(world, { validate });
}

describe.concurrent.each(["access", "rules"])("PermissionValidation by %s", (review) => {
  const checks = [{ name: "PermissionValidation", review }];
  const messagesOf = async (test, plan) =>
    (await failureOf(preflight(test.cluster, plan, { checks }))).problems.map(({ message }) =>
      message.replaceAll(test.namespace, "NS"),
    );

  it("passes a user with edit, asks once for a whole kind, and sends nothing but reviews", async (context) => {
    const test = await setUp(context, { user: { clusterRole: "edit" }, proxy: true });
    const plan = await planOf(
      test,
      ["a", "b", "c", "d"].map((name) => samples.service(name)),
    );
    test.proxy.reset();
    await preflight(test.cluster, plan, { checks });
    expect(new Set(test.asked())).toEqual(
      new Set([`/apis/authorization.k8s.io/v1/selfsubject${review}reviews`]),
    );
    // Two verbs for the Services, and three for the record and the lock.
    expect(test.asked()).toHaveLength(review === "access" ? 5 : 1);
  });

  it("reports every change, the record and the lock at once", async (context) => {
    const test = await setUp(context, {
      user: {
        rules: [
          rule("", ["services", "secrets"], ["get", "list"]),
          rule("", ["services"], ["create", "patch"], ["named"]),
        ],
      },
    });
    const recorded = [await test.make(samples.secret("old", {}))];
    const plan = await planOf(test, [samples.service("named"), samples.service("web")], { recorded });
    const error = await failureOf(preflight(test.cluster, plan, { checks }));
    expect(error.problems[1]).toMatchObject({
      code: "PREFLIGHT",
      ref: { kind: "Service", name: "web" },
      source: { file: "app.yaml", line: 2 },
      hint: expect.any(String),
    });
    expect(await messagesOf(test, plan)).toEqual([
      "Cannot delete Secret/old (NS): you may not delete secrets in NS.",
      "Cannot create Service/web (NS): you may not create or patch services in NS.",
      "Cannot lock app shop: you may not get, create or update configmaps in NS.",
      "Cannot keep the record of app shop: you may not update configmaps in NS.",
    ]);
  });

  it("does not take a right in one namespace for one across the cluster", async (context) => {
    const test = await setUp(context, { user: { rules: [rule("*", ["*"], ["*"])] } });
    const plan = await planOf(test, [samples.service("web")]);
    const [change] = plan.changes;
    const type = {
      group: "",
      version: "v1",
      kind: "PersistentVolume",
      plural: "persistentvolumes",
      namespaced: false,
    };
    const ref = { group: "", kind: type.kind, namespace: "", name: "disk" };
    expect(await messagesOf(test, { ...plan, changes: [{ ...change, type, ref }] })).toEqual([
      "Cannot create PersistentVolume/disk: you may not create or patch persistentvolumes across the cluster.",
    ]);
  });

  it("refuses roles and bindings that grant more than the user has", async (context) => {
    const test = await setUp(context, { user: { rules: [...STATE, WRITES_RBAC] } });
    await test.make(role("wide", [rule("", ["pods/exec"], ["create"])]));
    const plan = await planOf(test, [
      role("modest", [rule("", ["configmaps"], ["get"], ["one"])]),
      role("greedy", [rule("", ["configmaps", "secrets"], ["get"])]),
      binding("to-modest", "Role", "modest"),
      binding("to-wide", "Role", "wide"),
      binding("to-nothing", "Role", "nothing"),
      binding("to-admin", "ClusterRole", "admin"),
    ]);
    expect((await messagesOf(test, plan)).sort()).toEqual([
      "Cannot tell what RoleBinding/to-admin (NS) grants: you may not read ClusterRole/admin.",
      "Role/greedy (NS) grants what you may not do yourself: get secrets in NS.",
      "RoleBinding/to-nothing (NS) binds Role/nothing (NS), which does not exist.",
      "RoleBinding/to-wide (NS) grants what you may not do yourself: create pods/exec in NS.",
    ]);
  });

  it("passes them for a user who may escalate and bind", async (context) => {
    const test = await setUp(context, {
      user: {
        rules: [...STATE, WRITES_RBAC, rule(RBAC, ["roles", "clusterroles"], ["escalate", "bind"])],
      },
    });
    const plan = await planOf(test, [
      role("greedy", [rule("*", ["*"], ["*"])]),
      binding("to-admin", "ClusterRole", "admin"),
    ]);
    await expect(preflight(test.cluster, plan, { checks })).resolves.toBeUndefined();
  });
});

describe.concurrent("PermissionValidation", () => {
  const checks = [{ name: "PermissionValidation" }];

  it("trusts the dry run of a binding to a role that the user may not read", async (context) => {
    const test = await setUp(context, { user: { clusterRole: "admin" } });
    const plan = await planOf(test, [binding("viewers", "ClusterRole", "view")], { validate: true });
    await expect(preflight(test.cluster, plan, { checks })).resolves.toBeUndefined();
  });

  it("asks nothing for a plan that writes nothing", async (context) => {
    const test = await setUp(context, { user: { clusterRole: "view" }, proxy: true });
    const plan = await planOf(test, [samples.service("web")]);
    const apps = plan.apps.map((app) => ({ ...app, unsettled: false }));
    test.proxy.reset();
    await preflight(test.cluster, { ...plan, apps, changes: [] }, { checks });
    expect(test.asked()).toEqual([]);
  });
});

it.concurrent("CRDUpgradeSafety compares an updated CRD with the live one, and passes a new one", async (context) => {
  const test = await setUp(context, { proxy: true });
  const schema = (properties) => ({ type: "object", properties });
  const old = samples.crd({ schema: schema({ size: { type: "string" }, colour: { type: "string" } }) });
  const { group } = old.spec;
  await test.install(old);
  await context.expect.poll(async () => (await test.admin.api.get(old)).status.conditions?.length).toBe(2);
  const checks = [{ name: "CRDUpgradeSafety" }];

  const narrower = samples.crd({ group, schema: schema({ size: { type: "integer" } }) });
  const plan = await planOf(test, [samples.crd(), narrower], { validate: true });
  test.proxy.reset();
  const { problems } = await failureOf(preflight(test.cluster, plan, { checks }));
  expect(problems).toMatchObject([
    {
      code: "PREFLIGHT",
      message: expect.stringContaining("removes spec.colour in version v1"),
      source: { line: 2 },
    },
    { code: "PREFLIGHT", message: expect.stringContaining("changes the type of spec.size") },
  ]);
  expect(test.proxy.requests.map(({ method }) => method)).toEqual(["GET"]);
});

it.concurrent.each([{ name: "Permissions" }, { name: "PermissionValidation", review: "all" }])(
  "refuses the check %j",
  async (check) => {
    const error = await failureOf(preflight(undefined, undefined, { checks: [check] }));
    expect(error.code).toBe("INVALID_OPTION");
  },
);
