import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { apply, formatDiff, reportOf, stringifyJson } from "../src/index.ts";
import { eventually } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { storiesInOneApp } from "./story-support.ts";
import { failureOf, folderWith, opsOf, proxied, setUp } from "./support.ts";
import {
  changeOf,
  cleanUp,
  containerOf,
  containers,
  deployAsShown,
  expectSettled,
  fieldsOf,
  install,
  paused,
} from "./writing-support.ts";

const { configMap, crd, object, service, serviceAccount, statefulSet, widget } = samples;
const RBAC = "rbac.authorization.k8s.io/v1";
const byHand = { manager: "kubectl-edit" };
const workload = (name, container, spec) => paused(name, { pod: containers(container), spec });
const renumbered = (named) => service(named, { ports: [{ name: "http", port: 81 }] });

const story = storiesInOneApp();
const unforced = storiesInOneApp({ wait: false, forceConflicts: false });

const text = { type: "string" };
const properties = {
  nullable: { ...text, nullable: true },
  plain: text,
  map: { type: "object", additionalProperties: text },
  list: { type: "array", items: { type: "object", properties: { plain: text } } },
};
const definition = crd({
  schema: { type: "object", properties, "x-kubernetes-preserve-unknown-fields": true },
});
/** An app that knows the CRD, and has deployed nothing. */
const installed = shared(async (context) => {
  const app = { ...(await setUp(context)), ...context };
  await install(app, definition);
  return app;
});

/** Changes the container as `kubectl edit` does. */
async function editContainer(app, manifest, edit) {
  const container = containerOf(await app.get(manifest));
  const spec = { template: { spec: { containers: [{ ...container, ...edit(container) }] } } };
  await app.admin.api.patch(app.placed(manifest), { spec }, byHand);
}

describe("values", () => {
  story("text arrives exactly, although the server reads the body as YAML", async (app, name) => {
    const data = {
      emoji: "😀",
      slash: "a/b \\/ \\",
      delete: "a\u007fb",
      nextLine: "a \u0085 b",
      separators: "a \u2028 b \u2029 c",
      controls: "\u0000\u001b\u009f\t\r\n",
      marks: "\ufeffa\ufffe\uffff",
      yaml: "{{ x }}: &a *b # c\n---\n",
      on: "no",
    };
    await app.deploy([configMap(name, data)]);
    expect((await app.get(configMap(name))).data).toEqual(data);
    await expectSettled(app, [configMap(name, data)]);
  });

  story("keys that JavaScript objects inherit are keys like any other", async (app, name) => {
    const odd = (value) => configMap(name, { ["__proto__"]: value, constructor: value, toString: value });
    await app.deploy([odd("1")]);
    expect(fieldsOf(await deployAsShown(app, [odd("2")]), name)).toHaveLength(3);
    expect(Object.values((await app.get(odd())).data)).toEqual(["2", "2", "2"]);
  });

  test("64-bit integers are exact on the server and in diffs", async () => {
    const app = await installed();
    const { group } = definition.spec;
    const filesWith = async (count) => {
      const yaml = `apiVersion: ${group}/v1\nkind: Widget\nmetadata: {name: big}\nspec: {count: ${count}, least: -9223372036854775808}`;
      return { files: [join(await folderWith({ "big.yaml": yaml }), "big.yaml")] };
    };
    await app.deploy(undefined, await filesWith("9007199254740993"));

    // The two counts are one and the same double.
    const { plan } = await app.deploy(undefined, await filesWith("9007199254740992"));
    expect(stringifyJson(changeOf(plan, "big").fields)).toContain(
      '"before":9007199254740993,"after":9007199254740992',
    );
    expect(formatDiff(plan.changes[0].diff)).toContain(
      "-  count: 9007199254740993\n+  count: 9007199254740992",
    );

    const greatest = [widget(definition, "big", { count: 2n ** 63n - 1n, least: -(2n ** 63n) })];
    const planned = await app.plan(greatest);
    expect(stringifyJson(reportOf(planned))).toContain('"after":9223372036854775807');
    await apply(app.cluster, planned);
    const { type, ref } = planned.changes[0];
    expect((await app.cluster.get({ type, ...ref })).spec).toEqual(greatest[0].spec);
    await expectSettled(app, greatest);
  });
});

describe("nulls", () => {
  story(
    "in a built-in kind, a null field is omitted and a null in a map of strings is empty",
    async (app, name) => {
      const blank = [
        configMap({ name, labels: { tier: null }, annotations: null }, { key: null }),
        workload(name, { env: null, args: null, resources: null }, { replicas: null }),
      ];
      await app.deploy(blank);
      expect(await app.get(blank[0])).toMatchObject({
        metadata: { labels: { tier: "" } },
        data: { key: "" },
      });

      await app.admin.api.patch(
        app.placed(workload(name)),
        { spec: { replicas: 0 } },
        { subresource: "scale" },
      );
      await expectSettled(app, blank);
      await deployAsShown(app, [blank[0], workload(name, { args: ["-v"] }, { replicas: null })]);
      expect((await app.get(workload(name))).spec.replicas).toBe(0);
    },
  );

  story("in a custom resource, null is a value only where the schema allows it", async (app, name) => {
    await installed();
    await app.cluster.discover({ refresh: true });
    const blank = widget(definition, name, { nullable: null, plain: null, list: [{ plain: null }] });
    await app.deploy([blank]);
    expect((await app.get(blank)).spec).toEqual({ nullable: null, list: [{}] });
    await expectSettled(app, [blank]);

    await deployAsShown(app, [widget(definition, name, { nullable: "a", plain: "b", map: { key: "c" } })]);
    const emptied = widget(definition, name, { nullable: null, plain: null, map: {} });
    await deployAsShown(app, [emptied]);
    const { spec } = await app.get(blank);
    expect({ map: {}, ...spec }).toEqual({ nullable: null, map: {} });
    await expectSettled(app, [emptied]);
  });
});

describe("kinds with traps", () => {
  unforced("an aggregated ClusterRole never loses its rules", async (app, name) => {
    const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
    const part = object(RBAC, "ClusterRole", { name: `${name}-part`, labels: { [name]: "" } }, { rules });
    const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { [name]: "" } }] };
    const whole = (labels) => object(RBAC, "ClusterRole", { name, labels }, { aggregationRule, rules: [] });
    cleanUp(app, part, whole());
    await app.deploy([part, whole()]);
    await eventually(async () => expect((await app.get(whole())).rules).toEqual(rules));
    await expectSettled(app, [part, whole()]);

    const plan = await deployAsShown(app, [part, whole({ tier: "a" })]);
    expect(fieldsOf(plan, name)).toEqual(["add metadata.labels.tier"]);
  });

  for (const [spelling, protocol] of [
    ["omitted", undefined],
    ["null", null],
    ["empty", ""],
  ]) {
    story(`a Service port whose protocol is ${spelling} can be applied again`, async (app, name) => {
      const ports = [
        { name: "tcp", port: 53, protocol },
        { name: "udp", port: 53, protocol: "UDP" },
      ];
      await app.deploy([service(name, { ports })]);
      const plan = await deployAsShown(app, [service(name, { ports, sessionAffinity: "ClientIP" })]);
      expect(fieldsOf(plan, name)).toContain("change spec.sessionAffinity");
      expect((await app.get(service(name))).spec.ports).toMatchObject([
        { protocol: "TCP" },
        { protocol: "UDP" },
      ]);
    });
  }

  story("a Service changes its type and its port in place, and keeps its address", async (app, name) => {
    await app.deploy([service(name, { type: "NodePort" })]);
    const { clusterIP } = (await app.get(service(name))).spec;
    await deployAsShown(app, [service(name, { type: "NodePort", ports: [{ name: "http", port: 81 }] })]);
    await deployAsShown(app, [service(name)]);
    const { spec } = await app.get(service(name));
    expect(spec).toMatchObject({ type: "ClusterIP", clusterIP });
    expect(spec.ports).toEqual([{ name: "http", port: 80, protocol: "TCP", targetPort: 80 }]);
  });

  story("a StatefulSet switches to OnDelete in place", async (app, name) => {
    await app.deploy([statefulSet(name, { spec: { replicas: 0 } })]);
    const manual = statefulSet(name, { spec: { replicas: 0, updateStrategy: { type: "OnDelete" } } });
    await deployAsShown(app, [manual]);
    expect((await app.get(manual)).spec.updateStrategy).toEqual({ type: "OnDelete" });
    await expectSettled(app, [manual]);
  });

  story("a ServiceAccount keeps the secrets that others add", async (app, name) => {
    const builder = (...names) => serviceAccount(name, { secrets: names.map((name) => ({ name })) });
    await app.deploy([builder("first")]);
    const theirs = { secrets: builder("first", "theirs").secrets, imagePullSecrets: [{ name: "pull" }] };
    await app.admin.api.patch(app.placed(builder()), theirs, { manager: "registry-operator" });
    await deployAsShown(app, [builder("second")]);
    const { secrets, imagePullSecrets } = await app.get(builder());
    expect(secrets.map(({ name }) => name).sort()).toEqual(["second", "theirs"]);
    expect(imagePullSecrets).toEqual([{ name: "pull" }]);
  });
});

describe("edits by hand", () => {
  const repairs = [
    [
      "renumbered port",
      { ports: [{ name: "http", containerPort: 80 }] },
      { ports: [{ name: "http", containerPort: 81 }] },
    ],
    [
      "probe of another type",
      { readinessProbe: { httpGet: { port: 80 } } },
      { readinessProbe: { tcpSocket: { port: 80 } } },
    ],
    [
      "variable from another source",
      { env: [{ name: "A", value: "1" }] },
      { env: [{ name: "A", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }] },
    ],
    [
      "variable given twice",
      { env: [{ name: "A", value: "1" }] },
      {
        env: [
          { name: "A", value: "1" },
          { name: "A", value: "2" },
        ],
      },
    ],
  ];

  for (const [what, declared, edited] of repairs) {
    story(`a container's ${what} is put back`, async (app, name) => {
      const manifest = workload(name, declared);
      await app.deploy([manifest]);
      const original = containerOf(await app.get(manifest));
      await editContainer(app, manifest, () => edited);
      await deployAsShown(app, [manifest]);
      expect(containerOf(await app.get(manifest))).toEqual(original);
      await expectSettled(app, [manifest]);
    });
  }

  /** The Service after its port was renumbered by hand, with this metadata added, and a deploy. */
  async function repairedPort(app, metadata) {
    const manifest = service(metadata.name);
    await app.deploy([manifest]);
    await app.admin.api.patch(app.placed(manifest), renumbered(metadata), byHand);
    await deployAsShown(app, [manifest]);
    await expectSettled(app, [manifest]);
    return app.get(manifest);
  }

  story("a Service's renumbered port is put back", async (app, name) => {
    expect((await repairedPort(app, { name })).spec.ports).toMatchObject([{ name: "http", port: 80 }]);
  });

  story("added fields survive the repair of a port", async (app, name) => {
    const annotations = { note: "mine" };
    expect((await repairedPort(app, { name, annotations })).metadata.annotations).toEqual(annotations);
  });

  story("added fields survive an update", async (app, name) => {
    const version = (value) => workload(name, { env: [{ name: "VERSION", value }] });
    await app.deploy([version("1")]);
    await editContainer(app, version(), ({ env }) => ({
      env: [...env, { name: "DEBUG", value: "1" }],
      workingDir: "/tmp",
    }));
    expect(opsOf(await app.plan([version("1")]))).toEqual([]);

    await deployAsShown(app, [version("2")]);
    expect(containerOf(await app.get(version()))).toMatchObject({
      workingDir: "/tmp",
      env: [{ name: "VERSION", value: "2" }, { name: "DEBUG" }],
    });
  });
});

describe("fields that another manager has set", () => {
  const editKey = (app, name) =>
    app.admin.api.patch(app.placed(configMap(name)), { data: { key: "edited" } }, byHand);

  story("the manifest wins, and the plan says over whom", async (app, name) => {
    await app.deploy([configMap(name)]);
    await editKey(app, name);
    const plan = await deployAsShown(app, [configMap(name)]);
    expect(changeOf(plan, name).overrides).toEqual([{ manager: "kubectl-edit", fields: ["data.key"] }]);
    expect((await app.get(configMap(name))).data.key).toBe("value");
  });

  story("declared replicas override a scale, by name", async (app, name) => {
    const stopped = workload(name, {}, { replicas: 0 });
    await app.deploy([stopped]);
    const scale = { manager: "autoscaler", subresource: "scale" };
    await app.admin.api.patch(app.placed(stopped), { spec: { replicas: 1 } }, scale);
    const plan = await deployAsShown(app, [stopped]);
    expect(changeOf(plan, name).overrides).toEqual([{ manager: "autoscaler", fields: ["spec.replicas"] }]);
  });

  describe("without forceConflicts", () => {
    const refused = shared(async (context) => {
      const app = { ...(await setUp(context)), ...context };
      const input = [configMap("settings"), service("web")];
      await app.deploy(input);
      await editKey(app, "settings");
      await app.admin.api.patch(app.placed(service("web")), renumbered("web"), byHand);
      const { deploy, proxy } = await proxied(app);
      const { problems } = await failureOf(deploy([configMap("new"), ...input], { forceConflicts: false }));
      return { proxy, problems };
    });

    test("nothing is written", async () => {
      const { problems, proxy } = await refused();
      expect(problems.filter(({ ref }) => ref.kind === "ConfigMap")).toMatchObject([
        { code: "FIELD_CONFLICT", message: expect.stringMatching(/kubectl-edit.*data\.key/) },
      ]);
      expect(proxy.writes()).toEqual([]);
    });

    test("a port that was edited by hand is not repaired", async () => {
      const { problems, proxy } = await refused();
      expect(problems.find(({ ref }) => ref.kind === "Service").code).toBe("FIELD_CONFLICT");
      expect(proxy.writes()).toEqual([]);
    });

    unforced("an equal value is no conflict", async (app, name) => {
      await app.deploy([configMap(name)]);
      await editKey(app, name);
      const agreeing = configMap(name, { key: "edited", other: "new" });
      expect(fieldsOf(await deployAsShown(app, [agreeing]), name)).toEqual(["add data.other"]);
    });

    test("an edit after the plan is not overridden", async () => {
      const app = await setUp();
      await app.deploy([configMap("settings")]);
      const confirm = () => editKey(app, "settings");
      const deploying = app.deploy([configMap("settings", { key: "new" })], {
        forceConflicts: false,
        confirm,
      });
      expect((await failureOf(deploying)).code).toBe("FIELD_CONFLICT");
      expect((await app.get(configMap("settings"))).data.key).toBe("edited");
    });
  });
});
