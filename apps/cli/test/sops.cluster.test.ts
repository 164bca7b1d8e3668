import { chmod, readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { connect, deploy } from "@davit/sdk";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { watched } from "./app-support.ts";
import { object, withChart } from "./chart-support.ts";
import { encrypt, env } from "./sops-support.ts";
import { setUp } from "./support.ts";

// Every secret here is `hush` and perhaps a digit, or is this number. No server gets it as its port. Ciphertext and
// certificates may contain those letters, and a hash, a time, a version or a pid those digits.
const PORT = 27113;
const SECRET = new RegExp(
  String.raw`(hush|HUSH)(?![A-Za-z])|${btoa("hush").slice(0, 5)}|(?<![\da-f]|resourceVersion\W+|pid )${PORT}(?![\da-f])`,
);

const map = (data, name = "settings") => object("ConfigMap", name, `data: ${data}`);
const liveMap = (name = "settings") => samples.object("v1", "ConfigMap", name, {});
const workload = (container, replicas = 0) =>
  object(
    "Deployment",
    "web",
    `spec: {replicas: ${replicas}, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, ${container}}]}}}`,
  );

/** Each run fails the test if it prints a secret. */
function discreet(app) {
  async function run(line, options = {}, davit = app.davit) {
    const { code, stdout, stderr, writes } = await davit(line, {
      ...options,
      env: { ...env, ...options.env },
    });
    expect(stdout + stderr, line).not.toMatch(SECRET);
    return { code, text: stdout + stderr, writes };
  }
  async function ok(line, options) {
    const { code, text } = await run(line, options);
    expect(code, text).toBe(0);
    return text;
  }
  async function writesNothing(line, options) {
    const { writes, ...result } = await run(line, options, (...command) => watched(app, ...command));
    expect(writes).toEqual([]);
    return result;
  }
  return { ...app, run, ok, writesNothing };
}

test.concurrent("values stay masked through the life of an app, in every kind of object", async (context) => {
  const app = discreet(await setUp(context));
  const crd = samples.crd();
  const widget = (token) =>
    `---\n{apiVersion: ${crd.spec.group}/v1, kind: Widget, metadata: {name: w, annotations: {davit.dev/wait: "false"}}, spec: {replicas: ${PORT}, token: ${token}}}\n`;
  const web = (value) =>
    workload(`image: web, env: [{name: A, value: ${value}}], ports: [{containerPort: ${PORT}}]`);
  const only = "data|value|token|replicas|containerPort";
  await app.write({
    "one/crd.json": [crd],
    "one/a.yaml": encrypt(map('{a: hush1, b: "hush2\\nhush3"}') + map("{a: hush4}", "old")),
    "one/b.yaml": encrypt(web("hush5") + widget("hush6"), { only }),
    "two/crd.json": [crd],
    // One value changes, one goes, an object is pruned, and a file is no longer encrypted.
    "two/a.yaml": map("{a: open}"),
    "two/b.yaml": encrypt(web("hush7") + widget("hush8"), { only }),
  });
  await app.ok("deploy -a shop -y --full -f @one");
  expect((await app.get(liveMap())).data).toEqual({ a: "hush1", b: "hush2\nhush3" });
  expect((await app.writesNothing("deploy -a shop -y -f @one")).code).toBe(0);
  for (const format of ["json", "markdown", "html"])
    expect(await app.ok(`plan -a shop -f @two --full -o ${format}`)).toContain("(before)");
  await app.ok("deploy -a shop -y --full -f @two");
  expect((await app.get(liveMap())).data).toEqual({ a: "open" });
  await app.ok("undo -a shop -y --full");
  expect((await app.get(liveMap("old"))).data).toEqual({ a: "hush4" });
  await app.ok("rollback -a shop -y --full --to 2");
  await app.ok("rollback -a shop -y --full --to 1");
  for (const line of ["history -o json", "status -o json"]) await app.ok(`${line} -a shop`);
  const maps = await app.admin.api.list("v1", "ConfigMap", { namespace: app.namespace });
  const records = maps.filter(({ metadata }) => metadata.name.startsWith("davit."));
  expect(records).toHaveLength(1);
  expect(JSON.stringify(records[0].data)).not.toMatch(SECRET);
  await app.ok("delete -a shop -y --full");
});

const settings = encrypt(map("{a: hush1}"), { only: "data" });

test.concurrent.for([
  ["stdin", "deploy -a shop -y --full -f -"],
  ["a kustomization", "deploy -a shop -y --full -k @built"],
  ["a group", "group deploy -g all -y --full -d @group"],
  ["kapp", "kapp deploy -a shop -y -c -f @group/shop"],
  ["mlp", "mlp deploy -f @group/shop"],
])("%s is decrypted", async ([, line], context) => {
  const app = discreet(await setUp(context));
  await app.write({
    "group/shop/a.yaml": settings,
    "built/a.yaml": settings,
    "built/kustomization.yaml": "resources: [a.yaml]",
  });
  await app.ok(line, { stdin: settings });
  expect((await app.get(liveMap())).data).toEqual({ a: "hush1" });
});

test.concurrent("kapp's listings mask values, also in the pods that have them", async (context) => {
  const app = discreet(await setUp(context));
  const web = workload("image: web, env: [{name: A, value: hush2}]", 1);
  const stdin = encrypt(map("{a: hush1}") + web, { only: "data|value" });
  await app.ok("kapp deploy -a shop -y -f -", { stdin });
  expect(await app.ok("kapp inspect -a shop --raw")).toContain("kind: Pod");
  expect(await app.ok("kapp configmap list -a shop --values")).toContain("***");
});

test.concurrent("a program's object is decrypted", async (context) => {
  const { admin, namespace, get } = await setUp(context);
  const cluster = await connect({ kubeconfig: admin.kubeconfig });
  context.onTestFinished(() => cluster.close());
  const encrypted = encrypt(JSON.stringify({ ...liveMap(), data: { a: "hush1" } }), { type: "json" });
  await deploy(cluster, { app: "shop", namespace, resources: [JSON.parse(encrypted)], env });
  expect((await get(liveMap())).data).toEqual({ a: "hush1" });
});

const stripped = (text) => text.replace(/^sops:.*/ms, "");
const labelled = (value) =>
  encrypt(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {a: ${value}}}}`);

test.concurrent.for([
  ["no key", settings, "none of its keys", { SOPS_AGE_KEY_FILE: undefined }],
  ["a stripped sops block", stripped(settings), "data.a holds what SOPS encrypted"],
  ["an encrypted kind", stripped(labelled("a")), "it was not decrypted"],
  ["a value that the server escapes", labelled('"hush<\\x01"'), 'Invalid value: "***"'],
  [
    "an unknown field among the server's own words",
    encrypt(`${map("{a: create, b: patch}")}other: hush`),
    "is invalid: other: field not declared",
  ],
  ["a short value", labelled('"h!"'), 'Invalid value: "***"'],
  ["a short number", encrypt(workload("image: web", -7)), "Invalid value: ***:"],
  [
    "a repeated port",
    encrypt(object("Service", "a", `spec: {ports: [{port: ${PORT}}, {port: ${PORT}}]}`)),
    "*** twice",
  ],
  ["a bad annotation", encrypt(object("ConfigMap", "a", "", "{davit.dev/wait: hush}")), 'cannot be "***"'],
])("%s stops the run before any write", async ([, stdin, message, more], context) => {
  const app = discreet(await setUp(context));
  await app.write({ "good.yaml": map("{}", "good") });
  const result = await app.writesNothing("deploy -a shop -y -f @good.yaml -f -", { stdin, env: more });
  expect(result).toEqual({ code: 1, text: expect.stringContaining(message) });
});

test.concurrent("ciphertext that is meant is deployed", async (context) => {
  const app = discreet(await setUp(context));
  const [ciphertext] = /ENC\[.*\]/.exec(settings);
  const stdin = object(
    "ConfigMap",
    "settings",
    `data: {a: "${ciphertext}"}`,
    '{davit.dev/allow-ciphertext: "true"}',
  );
  await app.ok("deploy -a shop -y -f -", { stdin });
  expect((await app.get(liveMap())).data).toEqual({ a: ciphertext });
});

test.concurrent("what a pod says of its trouble is masked", async (context) => {
  const app = discreet(await setUp(context));
  const stdin = encrypt(workload("image: registry.invalid/hush", 1), { only: "image" });
  const result = await app.run("deploy -a shop -y --grace 200ms -f -", { stdin });
  expect(result).toEqual({ code: 1, text: expect.stringContaining('image "***"') });
});

test.concurrent("a chart's values stay masked when they are reused or printed, and off the disk", async (context) => {
  const data = '{a: "{{ .Values.token }}", b: "{{ upper .Values.file }}", c: "{{ .Values.open }}"}';
  const chart = await withChart(context, {
    "templates/a.yaml": map(data),
    "templates/NOTES.txt": "{{ .Values.token }}",
  });
  const app = discreet(chart);
  const given = (token) => ({
    "values.yaml": encrypt(`{token: ${token}, open: one}`, { only: "token" }),
    "file.txt": encrypt("hush2", { type: "txt" }),
  });
  // Each time that Helm starts, all that it is to read must be there.
  const spy = `#!/bin/sh\n/usr/bin/find "$TMPDIR" "$HOME" -type f -exec /bin/cat {} + >>"$0.seen" 2>/dev/null\nPATH=${env.PATH} exec helm "$@"`;
  await app.write({ ...given("hush1"), "bin/helm": spy });
  await chmod(join(app.folder, "bin/helm"), 0o755);
  const line = "deploy -a shop -y --full --chart @chart";
  const flags = `--values @values.yaml --set-file file=${join(app.folder, "file.txt")}`;
  await app.ok(`${line} ${flags}`, { env: { PATH: [join(app.folder, "bin"), env.PATH].join(delimiter) } });
  const seen = await readFile(join(app.folder, "bin/helm.seen"), "utf8");
  expect(seen).toContain("name: empty");
  expect(seen).not.toMatch(SECRET);
  expect(await chart.leftFiles()).toEqual([]);

  await app.write(given("hush1"));
  expect((await app.writesNothing(`${line} ${flags}`)).code).toBe(0);
  await app.ok(`${line} --reuse-values --set open=two`);
  expect(await app.get(liveMap())).toMatchObject({
    metadata: { annotations: { "davit.dev/decrypted": '[["data","a"],["data","b"]]' } },
    data: { a: "hush1", b: "HUSH2", c: "two" },
  });
  const printed = await app.ok("values -a shop");
  expect(printed).toMatch(/open: two\s+token: "?ENC\[/);
  expect((await app.writesNothing(`${line} --values -`, { stdin: printed })).code).toBe(1);
});
