import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, setUp, uniqueName } from "./support.ts";

const { configMap, namespace, object, secret, serviceAccount } = samples;

test("a Role for ConfigMaps and Secrets alone can deploy and delete, and waits for an administrator's run", async () => {
  const rules = [{ apiGroups: [""], resources: ["configmaps", "secrets"], verbs: ["*"] }];
  const user = await setUp({ user: { rules } });
  const admin = await setUp({ namespace: user.namespace, proxy: true });
  let run = Promise.resolve({ plan: undefined });
  const lockedOut = new Promise((resolve) => {
    admin.proxy.intercept(({ method, dryRun }) => {
      if (method !== "PATCH" || dryRun) return undefined;
      run = user.deploy([configMap("a"), secret("b")], {
        onEvent: ({ type }) => type === "locked-out" && resolve(),
      });
      return Promise.race([lockedOut, run.then(() => expect.unreachable("It did not wait."))]);
    });
  });
  await admin.deploy([configMap("a")]);
  expect(opsOf((await run).plan)).toEqual(["create Secret/b"]);
  expect((await user.remove()).deleted).toHaveLength(2);
});

test("OpenShift does not hold a Namespace for what it puts there", async () => {
  const app = await setUp();
  const name = uniqueName("project");
  await app.deploy([namespace(name), configMap("a")]);
  const create = (one) => app.admin.api.create({ ...one, metadata: { ...one.metadata, namespace: name } });
  for (const role of ["system:image-puller", "system:image-builder", "system:deployer"]) {
    const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: role };
    await create(object("rbac.authorization.k8s.io/v1", "RoleBinding", `${role}s`, { roleRef }));
  }
  for (const account of ["builder", "deployer"]) {
    const { kind, metadata } = await create(serviceAccount(account));
    const ownerReferences = [{ apiVersion: "v1", kind, name: account, uid: metadata.uid }];
    await create(secret({ name: `${account}-dockercfg-x`, ownerReferences }));
  }
  for (const bundle of ["openshift-service-ca.crt", "istio-ca-crl"]) await create(configMap(bundle));
  expect(opsOf(await app.plan([configMap("a")]))).toEqual([`delete Namespace/${name}`]);
});

describe("an immutable field is recreated on request", () => {
  const container = (name) => ({ name, image: "example.test/app" });
  const pod = (name, spec) =>
    object("v1", "Pod", name, {
      spec: { containers: [container("a")], terminationGracePeriodSeconds: 0, ...spec },
    });
  const driver = uniqueName("driver");
  const changes = [
    [
      "a Pod's containers",
      (isNew) => pod("containers", isNew ? { containers: [container("a"), container("b")] } : {}),
    ],
    [
      "a Pod's tolerations",
      (isNew) => pod("tolerations", { tolerations: [{ key: `k${isNew}`, operator: "Exists" }] }),
    ],
    [
      "a quota's scopes",
      (isNew) =>
        object("v1", "ResourceQuota", "a", {
          // Neither scope has these Pods, which the quota would refuse until its controller has counted.
          spec: { hard: { pods: "9" }, scopes: [isNew ? "Terminating" : "NotBestEffort"] },
        }),
    ],
    [
      "a CSIDriver's attachRequired",
      (isNew) => object("storage.k8s.io/v1", "CSIDriver", driver, { spec: { attachRequired: isNew } }),
    ],
    [
      "an EndpointSlice's addressType",
      (isNew) =>
        object("discovery.k8s.io/v1", "EndpointSlice", "a", { addressType: isNew ? "IPv6" : "IPv4" }),
    ],
  ];
  const input = (isNew) => changes.map(([, version]) => version(isNew));

  const runs = shared(async (context) => {
    const app = await setUp(context);
    context.onTestFinished(() => app.admin.api.delete(object("storage.k8s.io/v1", "CSIDriver", driver)));
    await app.deploy(input(false), { wait: false });
    const { problems } = await failureOf(app.plan(input(true)));
    const { applied } = await app.deploy(input(true), { recreate: true });
    return { problems, applied };
  });

  test.for(changes)("%s", async ([, version]) => {
    const { problems, applied } = await runs();
    const { kind, metadata } = version(true);
    const isIt = ({ ref }) => ref.kind === kind && ref.name === metadata.name;
    expect(problems.find(isIt).hint).toContain("--recreate");
    expect(applied.filter(isIt)).toMatchObject([{ op: "recreate" }]);
  });
});

test("a policy that echoes a Secret's old values shows none, on an update or a delete", async ({
  onTestFinished,
}) => {
  const app = await setUp();
  const name = uniqueName("echo");
  const admission = (kind, spec) => object("admissionregistration.k8s.io/v1", kind, name, { spec });
  const rule = {
    apiGroups: [""],
    apiVersions: ["v1"],
    operations: ["UPDATE", "DELETE"],
    resources: ["secrets"],
    resourceNames: ["token"],
  };
  const policies = [
    admission("ValidatingAdmissionPolicy", {
      matchConstraints: {
        namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": app.namespace } },
        resourceRules: [rule],
      },
      validations: [{ expression: "false", messageExpression: "'it was ' + oldObject.data.password + '!'" }],
    }),
    admission("ValidatingAdmissionPolicyBinding", { policyName: name, validationActions: ["Deny"] }),
  ];
  await app.deploy([secret("token", { password: "the-old-one" }), configMap("a")]);
  for (const policy of policies) await app.admin.api.create(policy);
  onTestFinished(() => Promise.all(policies.map((policy) => app.admin.api.delete(policy))));

  const dryRun = `/api/v1/namespaces/${app.namespace}/secrets/token?dryRun=All`;
  const probe = () => app.admin.api.request("DELETE", dryRun).then(String, String);
  await expect.poll(probe, { interval: 200 }).toContain("it was");

  const update = [secret("token", { password: "the-new-one" }), configMap("a")];
  expect((await failureOf(app.plan(update))).message).toContain("it was ***!");
  expect((await failureOf(app.deploy([configMap("a")]))).message).toContain("it was ***!");
});
