import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "./shared-support.ts";
import { failureOf, folderWith, opsOf, setUp, uniqueName } from "./support.ts";
import { deployedWith, dryRunsOf } from "./writing-support.ts";

const { configMap, crd, deployment, namespace, service, widget } = samples;
const size = { type: "integer", minimum: 1, "x-kubernetes-validations": [{ rule: "self < 9" }] };
const definition = crd({ schema: { type: "object", properties: { size } } });

// No test writes through these two.
const empty = shared((context) => setUp({ ...context, proxy: true }));
const deployed = shared(async (context) => {
  const app = await deployedWith(context, [definition, widget(definition, "w", { size: 1 }), service("web")]);
  app.temporary(definition);
  return app;
});

describe("a refusal that the plan does not explain stops it", () => {
  async function refused(app, resources) {
    app.proxy.reset();
    const error = await failureOf(app.deploy([configMap("valid"), ...resources]));
    expect(app.proxy.writes()).toEqual([]);
    return error.problems;
  }

  test("a namespace that nothing creates", async () => {
    const problems = await refused(await empty(), [
      configMap({ name: "lost", namespace: uniqueName("none") }),
    ]);
    expect(problems).toMatchObject([
      { code: "REJECTED", message: expect.stringMatching(/^Namespace none-\w+ does not exist/) },
    ]);
  });

  test("an unknown field of a built-in kind in a new Namespace", async () => {
    const name = uniqueName("new");
    const problems = await refused(await empty(), [
      namespace(name),
      service({ name: "web", namespace: name }, { bogus: 1 }),
    ]);
    expect(problems).toMatchObject([{ field: ["spec", "bogus"] }]);
  });

  test("an invalid instance of a CRD that does not change, or only in its labels", async () => {
    const app = await deployed();
    const relabelled = { ...definition, metadata: { ...definition.metadata, labels: { version: "2" } } };
    for (const same of [definition, relabelled]) {
      const problems = await refused(app, [same, widget(definition, "w", { size: 0 }), service("web")]);
      expect(problems).toMatchObject([{ code: "REJECTED", field: ["spec", "size"] }]);
    }
  });

  test("an invalid CRD with an instance", async () => {
    const invalid = crd({ schema: { type: "thing" } });
    const problems = await refused(await empty(), [invalid, widget(invalid, "w")]);
    expect(new Set(problems.map(({ ref }) => ref.kind))).toEqual(new Set(["CustomResourceDefinition"]));
  });

  test("every invalid object at once, in an update too", async () => {
    const problems = await refused(await deployed(), [
      definition,
      widget(definition, "w", { size: 1 }),
      service("web", { type: "Typo" }),
      deployment("api", { spec: { replicas: -1 } }),
    ]);
    expect(problems.map(({ ref }) => ref.name).sort()).toEqual(["api", "web"]);
  });
});

describe("the server's complaint is traced to its line", () => {
  const workload = (container) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: first, image: a}
        - name: second
          image: b
          ${container.join("\n          ")}`;
  const header = (kind, apiVersion = "v1") =>
    `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: it\n`;

  async function expectTraced(app, document) {
    app.proxy.reset();
    const text = `${header("ServiceAccount")}---\n${document}\n`;
    const file = join(await folderWith({ "app.yaml": text }), "app.yaml");
    const { problems } = await failureOf(app.deploy(undefined, { files: [file] }));
    const line = text.split("\n").findIndex((content) => content.endsWith("# here")) + 1;
    expect(problems.map(({ source }) => source)).toContainEqual(expect.objectContaining({ file, line }));
    expect(problems.map(({ code }) => code)).toEqual(problems.map(() => "REJECTED"));
    expect(app.proxy.writes()).toEqual([]);
    // A refusal for the schema comes as a 500, and is still not worth repeating.
    expect(dryRunsOf(app)).toHaveLength(2);
  }

  test.each([
    ["an unsupported value", workload(["imagePullPolicy: Sometimes # here"])],
    ["an unknown field", workload(["imagePolicy: Always # here"])],
    ["a number for a string", workload(["env:", "- name: A", "  value: 1 # here"])],
    [
      "a string for a number",
      workload(["ports:", "- name: http", "  containerPort: 80", '  hostPort: "80" # here']),
    ],
    ["a port out of range", workload(["ports:", "- name: http", "  containerPort: 70000 # here"])],
    ["a map for a list", workload(["args: {a: b} # here"])],
    ["a missing field", workload(["volumeMounts:", "- mountPath: /data # here"])],
    ["a bad quantity", workload(["resources:", "  limits:", "    memory: 1GB # here"])],
    ["a fraction for an integer", workload(["ports:", "- containerPort: 80.5 # here"])],
    ["a bad key", `${header("ConfigMap")}data:\n  good: a\n  not.so good: b # here`],
    ["a number under a key with dots", `${header("ConfigMap")}data:\n  a: b\n  a.b: 1 # here`],
    ["a bad label", `${header("ConfigMap")}  labels: # here\n    tier: not valid`],
    ["a bad name", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: Not_Valid # here"],
  ])("%s", async (_what, document) => expectTraced(await empty(), document));

  test("a custom resource's rule", async () => {
    await deployed();
    const app = await setUp({ proxy: true });
    await expectTraced(app, `${header("Widget", `${definition.spec.group}/v1`)}spec:\n  size: 9 # here`);
  });
});

test("without validation a create is not dry-run, and an invalid one fails at its write", async () => {
  const app = await setUp({ proxy: true });
  const invalid = [service("web", { type: "Typo" })];
  expect(opsOf(await app.plan(invalid, { validate: false }))).toEqual(["create Service/web"]);
  const error = await failureOf(app.deploy(invalid, { validate: false }));
  expect(error.problems).toMatchObject([{ code: "REJECTED", field: ["spec", "type"] }]);
  expect(dryRunsOf(app).filter(({ path }) => path.includes("/services"))).toEqual([]);
});
