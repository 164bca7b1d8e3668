import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { formatPlan, rollback, undo } from "../../src/index.ts";
import { expectAsFresh } from "../fresh-support.ts";
import { only } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { storiesInOneApp } from "../story-support.ts";
import { failureOf, folderWith, opsOf, setUp, uniqueName } from "../support.ts";
import { changeOf, cleanUp, containers, install, paused, setUpFor, watchPlan } from "../writing-support.ts";

// Inputs that are valid, and that something stood in the way of.

const { claim, configMap, crd, job, object, secret, service, widget } = samples;
const story = storiesInOneApp();

const text = { type: "string" };
const definition = crd({
  schema: {
    type: "object",
    properties: { a: text, b: text, note: text },
    "x-kubernetes-validations": [{ rule: "!(has(self.a) && has(self.b))" }],
  },
});

describe.concurrent("others' leftovers", () => {
  const both = crd({ versions: ["v1", "v1alpha1"] });
  const one = crd({ group: both.spec.group });

  for (const when of ["an earlier deploy", "the same deploy"]) {
    story(`a version that ${when} took from the CRD`, async (app, name) => {
      cleanUp(app, both);
      await app.deploy([both, widget(both, name, { a: 1 })]);
      const old = app.placed({ ...widget(both, name), apiVersion: `${both.spec.group}/v1alpha1` });
      await app.admin.api.patch(old, { spec: { b: 1 } }, { manager: "old-operator" });
      if (when === "an earlier deploy") await app.deploy([one, widget(one, name, { a: 1 })]);

      await app.deploy([one, widget(one, name, { a: 2 })]);
      expect((await app.get(widget(one, name))).spec).toEqual({ a: 2, b: 1 });
      await app.deploy([one, widget(one, name, {})]);
      expect((await app.get(widget(one, name))).spec).toEqual({ b: 1 });
    });
  }

  test("a field that cannot stand beside the manifest goes, whoever set it, and no other", async (context) => {
    const app = await setUpFor(context);
    await install(app, definition);
    await app.deploy([widget(definition, "w")]);
    await app.admin.api.apply(app.placed(widget(definition, "w", { a: "1", note: "n" })), {
      manager: "gone",
    });

    const input = [widget(definition, "w", { b: "2" })];
    expect((await failureOf(app.deploy(input, { forceConflicts: false }))).code).toBe("FIELD_CONFLICT");
    const { plan } = await app.deploy(input);
    expect(changeOf(plan, "w").overrides).toEqual([{ manager: "gone", fields: ["spec.a"] }]);
    expect((await app.get(input[0])).spec).toEqual({ b: "2", note: "n" });
  });

  story(
    "a volume that is dropped takes others' mounts of it along, and nothing else of theirs",
    async (app, name) => {
      const web = (pod) => paused(name, { pod });
      const volumes = (...names) => names.map((name) => ({ name, emptyDir: {} }));
      const sidecar = (...names) => ({
        name: "sidecar",
        image: "x",
        volumeMounts: names.map((name) => ({ name, mountPath: `/${name}` })),
      });
      await app.deploy([web({ volumes: volumes("v") })]);
      const injected = {
        spec: { template: { spec: { containers: [sidecar("v", "w")], volumes: volumes("w") } } },
      };
      await app.admin.api.apply(app.placed({ ...web(), ...injected }), { manager: "injector" });
      await app.deploy([web()]);
      expect((await app.get(web())).spec.template.spec.containers).toMatchObject([
        { name: "main" },
        sidecar("w"),
      ]);
    },
  );
});

describe.concurrent("a refusal that the plan lifts", () => {
  test("is not one that has nothing to do with a Namespace's new label", async (context) => {
    const app = await setUpFor(context);
    const labelled = (version) => samples.namespace({ name: app.namespace, labels: { version } });
    await app.deploy([labelled("1")]);
    const pod = object("v1", "Pod", "p", { spec: { ...containers(), priorityClassName: "none" } });
    await app.poll(() => app.get(samples.serviceAccount("default"))).toBeDefined();
    expect((await failureOf(app.plan([labelled("2"), pod]))).message).toContain("PriorityClass");
  });

  test("a claim grows once its class allows that", async (context) => {
    const app = await setUpFor(context);
    const name = uniqueName("fast");
    const storage = (fields) =>
      object("storage.k8s.io/v1", "StorageClass", name, { provisioner: "example.com/none", ...fields });
    const sized = (size) => ({
      accessModes: ["ReadWriteOnce"],
      storageClassName: name,
      resources: { requests: { storage: size } },
    });
    const { resources: _, ...kind } = sized();
    const volume = object("v1", "PersistentVolume", name, {
      spec: { ...kind, capacity: { storage: "1Mi" }, hostPath: { path: "/x" } },
    });
    cleanUp(app, storage(), volume);
    await app.admin.api.create(volume);
    await app.deploy([storage(), claim("data", sized("1Mi"))]);

    const grown = claim("data", sized("2Mi"));
    expect((await failureOf(app.plan([storage(), grown, configMap(name)]))).code).toBe("FORBIDDEN");
    const { plan } = await app.deploy([storage({ allowVolumeExpansion: true }), grown], { wait: false });
    expect(changeOf(plan, "data").deferred).toMatchObject({ kind: "StorageClass", name });
    expect((await app.get(grown)).spec.resources.requests.storage).toBe("2Mi");
  });

  test("a policy allows more once its parameters do", async (context) => {
    const app = await setUpFor(context);
    const name = uniqueName("limit");
    const admission = (kind, spec) => object("admissionregistration.k8s.io/v1", kind, name, { spec });
    const rules = [
      { apiGroups: [""], apiVersions: ["v1"], operations: ["*"], resources: ["serviceaccounts"] },
    ];
    const policy = admission("ValidatingAdmissionPolicy", {
      // The server always watches Secrets. It takes up to half a minute to find a new kind, and watches most other
      // built-in kinds only for the first policy that has them.
      paramKind: { apiVersion: "v1", kind: "Secret" },
      matchConstraints: { resourceRules: rules, namespaceSelector: only(app.namespace) },
      validations: [{ expression: "object.metadata.name in params.data" }],
    });
    const binding = admission("ValidatingAdmissionPolicyBinding", {
      policyName: name,
      validationActions: ["Deny"],
      paramRef: { name: "zz-allowed", namespace: app.namespace, parameterNotFoundAction: "Allow" },
    });
    const allowed = (...names) => secret("zz-allowed", Object.fromEntries(names.map((one) => [one, "yes"])));
    await app.deploy([allowed("default")]);
    cleanUp(app, policy, binding);
    for (const one of [policy, binding]) await app.admin.api.create(one);

    const account = samples.serviceAccount("runner");
    const path = `/api/v1/namespaces/${app.namespace}/serviceaccounts?dryRun=All`;
    const probe = () => app.admin.api.request("POST", path, { body: account }).then(() => "accepted", String);
    await app.poll(probe, { interval: 250 }).toContain("failed expression");
    const unexplained = [allowed("default"), configMap("other"), account];
    expect((await failureOf(app.plan(unexplained))).message).toContain("failed expression");
    await app.deploy([allowed("default", "runner"), account]);
    expect(await app.get(account)).toBeDefined();
  });
});

describe.concurrent("a Service that takes another's address or port", () => {
  // The server hands out the first 256 addresses and the first 86 ports last, so these are free.
  const onPort = (nodePort) => ({ type: "NodePort", ports: [{ name: "http", port: 80, nodePort }] });
  const fixed = { address: { type: "NodePort", clusterIP: "10.96.0.211" }, port: onPort(30_061) };
  const [olds, news] = ["old", "new"].map((age) =>
    Object.entries(fixed).map(([what, spec]) => service(`${age}-${what}`, spec)),
  );

  const renamed = shared(async (context) => {
    const app = { ...(await setUp(context)), ...context };
    cleanUp(app, ...[...olds, ...news].map(app.placed));
    const specs = async (services) => (await Promise.all(services.map(app.get))).map(({ spec }) => spec);
    await app.deploy(olds);
    const before = await specs(olds);
    const { problems } = await failureOf(app.deploy(news));
    const { plan } = await app.deploy(news, { recreate: true });
    const replaced = { specs: await specs(news), recorded: await app.recorded() };
    await undo(app.cluster, { app: "shop" });
    return {
      before,
      problems,
      plan,
      replaced,
      undone: { specs: await specs(olds), recorded: await app.recorded() },
    };
  });

  test.for(Object.keys(fixed))("with its %s is refused, replaced on request, and undone", async (what) => {
    const { before, plan, problems, replaced, undone } = await renamed();
    const index = Object.keys(fixed).indexOf(what);
    expect(problems.find(({ ref }) => ref.name === `new-${what}`)).toMatchObject({
      message: expect.stringMatching(`Service/old-${what} .* holds`),
      hint: expect.stringContaining("--recreate"),
    });
    expect(formatPlan(plan)).toContain(`First deletes Service/old-${what}`);
    expect(replaced.specs[index]).toMatchObject(fixed[what]);
    expect(replaced.recorded).toEqual(["Service/new-address", "Service/new-port"]);
    expect(undone.specs[index]).toEqual(before[index]);
    expect(undone.recorded).toEqual(["Service/old-address", "Service/old-port"]);
  });

  test("deletes nothing if it is invalid, or the gate keeps the old one", async (context) => {
    const app = await setUpFor(context);
    const spec = onPort(30_062);
    cleanUp(app, app.placed(service("old")));
    await app.deploy([service("old", spec)]);
    const uids = await app.uids(service("old"));
    const invalid = service("new", { ...spec, sessionAffinity: "Sticky" });
    expect((await failureOf(app.deploy([invalid], { recreate: true }))).message).toContain("sessionAffinity");
    await app.admin.api.patch(app.placed(service("old")), {
      metadata: { annotations: { "davit.dev/deletion": "precious" } },
    });
    const { message } = await failureOf(app.deploy([service("new", spec)], { recreate: true }));
    expect(message).toMatch(/Service\/old .* is not replaced by Service\/new/);
    expect(await app.uids(service("old"))).toEqual(uids);
  });

  story("needs no flag if the other lets go of it in the same deploy", async (app, name) => {
    const spec = onPort(30_063);
    const taker = service(`${name}-new`, spec);
    cleanUp(app, app.placed(taker), app.placed(service(`${name}-old`)));
    await app.deploy([service(`${name}-old`, spec)]);
    await app.deploy([taker, service(`${name}-old`)]);
    expect((await app.get(taker)).spec).toMatchObject(spec);
  });
});

describe.concurrent("a file with only comments", () => {
  const [a, b, c] = ["a", "b", "c"].map((name) => configMap(name));
  const from = async (app, files, options) =>
    app.deploy(undefined, { files: [await folderWith(files, app)], ...options });

  test("stops no prune if it never had objects, wherever the folder is", async (context) => {
    const app = await setUpFor(context);
    await from(app, { "x/notes.yaml": "# later\n", "y/notes.yaml": [a, b], "c.yaml": [c] });
    const { plan } = await from(app, { "x/notes.yaml": "# later\n", "y/notes.yaml": [a, b] });
    expect(opsOf(plan)).toEqual(["delete ConfigMap/c"]);
    const error = await failureOf(from(app, { "y/notes.yaml": "", "c.yaml": [a] }));
    expect(error.code).toBe("EMPTY_INPUT");
  });
});

describe.concurrent("an unknown field", () => {
  const stray = (name) => ({ ...configMap(name), stray: 1 });
  const WARN = { validate: "warn" };

  test("is an error that names the way out", async (context) => {
    const app = await setUpFor(context);
    expect((await failureOf(app.deploy([stray("a")]))).problems[0].hint).toContain("--validate=warn");
  });

  test("is left out and named on request, at every deploy", async (context) => {
    const app = await setUpFor(context);
    const web = (fields, spec) => paused("web", { pod: containers(fields), spec });
    const input = [web({ bogus: true, ports: [{ containerPort: 80, typo: 1 }] }, { other: {} })];
    for (const ops of [["create Deployment/web"], []]) {
      const { plan } = await app.deploy(input, { ...WARN, wait: false });
      expect(opsOf(plan)).toEqual(ops);
      for (const field of ["containers[0].bogus", "ports[0].typo", "spec.other"])
        expect(plan.warnings[0].message).toContain(field);
    }
    expect((await failureOf(app.deploy(input))).code).toBe("REJECTED");
    await app.deploy([web()], { wait: false });
    await rollback(app.cluster, { app: "shop", wait: false });
    await expectAsFresh(app, [web({ ports: [{ containerPort: 80 }] })]);
  });

  test("costs an unchanged deploy one dry run for a kind, and runs no hook again", async (context) => {
    const app = await setUpFor(context);
    const hook = {
      ...job({ name: "hook", annotations: { "helm.sh/hook": "post-install,post-upgrade" } }),
      stray: 1,
    };
    const input = [hook, ...["a", "b", "c", "d"].map(stray)];
    await app.deploy(input, WARN);
    const { plan, dryRuns } = await watchPlan(app, input, WARN);
    expect(opsOf(plan)).toEqual(["skip Job/hook"]);
    expect(dryRuns).toHaveLength(1);
    await app.deploy([...input, stray("e")], WARN);
  });

  test("of a new CRD is left out too, and comes once the CRD has it", async (context) => {
    const app = await setUpFor(context);
    const schemaOf = (...keys) => ({
      type: "object",
      properties: Object.fromEntries(keys.map((key) => [key, { type: "integer" }])),
    });
    const narrow = crd({ schema: schemaOf("a") });
    const instance = widget(narrow, "w", { a: 1, b: 2 });
    cleanUp(app, narrow);
    const warnings = [];
    await app.deploy([narrow, instance], {
      ...WARN,
      onEvent: ({ problem }) => problem && warnings.push(problem.message),
    });
    expect(warnings).toEqual([expect.stringContaining("unknown field spec.b")]);
    expect((await app.get(instance)).spec).toEqual({ a: 1 });

    await app.deploy([crd({ group: narrow.spec.group, schema: schemaOf("a", "b") }), instance], WARN);
    expect((await app.get(instance)).spec).toEqual({ a: 1, b: 2 });
  });
});
