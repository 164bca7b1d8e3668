import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { serving } from "../../../packages/render/test/helm-support.ts";
import { shared } from "../../sdk/test/shared-support.ts";
import { deploying, NO_WRITE, object, showing, withChart } from "./chart-support.ts";

// From the flags and the cluster to Helm. What each version of Helm makes of them is tested in packages/render.

const seenBy = async (app) => (await app.live("ConfigMap", "seen")).data;

describe.concurrent("a chart", () => {
  test("sees the cluster and its release, and its CRDs are upgraded and never deleted", async (context) => {
    const definition = samples.crd();
    const app = await withChart(context, {
      "templates/a.yaml": showing({
        release: `printf "%s %s %t" .Release.Name .Release.Namespace .Release.IsUpgrade`,
        looked: `(lookup "v1" "ConfigMap" .Release.Namespace "given").data.key`,
        listed: `gt (len (lookup "v1" "ConfigMap" .Release.Namespace "").items) 0`,
        absent: `lookup "v1" "Secret" .Release.Namespace "none" | len`,
        kinds: `list (.Capabilities.APIVersions.Has "apps/v1/Deployment") (.Capabilities.APIVersions.Has "policy/v1beta1") (.Capabilities.APIVersions.Has "${definition.spec.group}/v1/Widget")`,
        version: ".Capabilities.KubeVersion.Version",
      }),
      "crds/widgets.yaml": JSON.stringify(definition),
      "templates/w.yaml": JSON.stringify(samples.widget(definition, "w")),
      "templates/NOTES.txt": "Welcome to {{ .Release.Name }}.",
    });
    context.onTestFinished(() => app.admin.api.delete(definition));
    await app.admin.api.create(samples.configMap({ name: "given", namespace: app.namespace }));

    expect(await app.deploy()).toContain("Welcome to shop.");
    expect(await seenBy(app)).toEqual({
      release: `shop ${app.namespace} false`,
      looked: "value",
      listed: "true",
      absent: "0",
      kinds: "[true false true]",
      version: (await app.admin.api.request("GET", "/version")).gitVersion,
    });

    const labelled = { ...definition, metadata: { ...definition.metadata, labels: { new: "yes" } } };
    await app.chart({ "crds/widgets.yaml": JSON.stringify(labelled) });
    expect(await app.deploy()).not.toContain("Welcome");
    expect((await seenBy(app)).release).toMatch(/true$/);
    await app.succeeds("delete -a shop -y");
    expect((await app.admin.api.get(definition)).metadata.labels).toEqual({ new: "yes" });
    expect(await app.leftFiles()).toEqual([]);
  });

  test("may be in a repository or a registry", async (context) => {
    const app = await withChart(context, { "templates/a.yaml": showing({ version: ".Chart.Version" }) });
    await app.helm("package", "chart");
    const host = await serving(await readFile(join(app.folder, "shop-1.0.0.tgz")), context);
    for (const chart of [
      `shop --repo http://${host} --version 1.0.0`,
      `oci://${host}/charts/shop --plain-http`,
    ])
      expect(await app.succeeds(`plan -a shop --chart ${chart}`)).toContain("Chart shop 1.0.0");
  });

  test("that fails stops the run before any write, and shows no value", async (context) => {
    const app = await withChart(context, { "templates/a.yaml": `{{ fail (print "bad " .Values.token) }}` });
    await app.write({ "values.json": '{"token":"hunter2"}' });
    const result = await app.watched(deploying("--values @values.json --debug --set other=hunter2"));
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("bad ***"), writes: [] });
    expect(result.stderr).not.toContain("hunter2");
  });

  test("that Helm rendered elsewhere points to --chart when it would replace a Secret's values", async (context) => {
    const app = await withChart(context, {
      "templates/a.yaml": object("Secret", "auth", "stringData: {a: {{ randAlpha 9 }} }"),
    });
    const rendered = async () => ({ stdin: await app.helm("template", "shop", "chart") });
    await app.succeeds("deploy -a shop -y -f -", await rendered());
    expect((await app.davit("plan -a shop -f -", await rendered())).stderr).toContain("with --chart");
  });
});

test("values have Helm's precedence, are stored with their revision, and are not dropped unasked", async (context) => {
  const app = await withChart(context, {
    "templates/a.yaml": showing({ all: "toJson .Values" }),
    "values.yaml": "{own: 1, gone: 1}",
  });
  await app.write({ "a.yaml": "{a: file, b: file, gone: null, word: 'no'}", text: "from a file" });
  const flags = `--set-string c=1 --set a=set,c=2 --values @a.yaml --values - --set-json j=[1] --set-file f=${join(app.folder, "text")}`;
  await app.succeeds(deploying(flags), { stdin: "b: stdin" });
  const given = { a: "set", b: "stdin", c: "1", f: "from a file", j: [1], word: "no" };
  expect(JSON.parse((await seenBy(app)).all)).toEqual({ ...given, own: 1 });
  expect(JSON.parse(await app.succeeds("values -a shop -o json")).values).toEqual({ ...given, gone: null });

  await app.write({ "back.yaml": await app.succeeds("values -a shop") });
  expect(await app.watched(deploying("--values @back.yaml"))).toMatchObject(NO_WRITE);
  expect(await app.watched(deploying("--reuse-values"))).toMatchObject(NO_WRITE);
  expect((await app.davit(deploying())).stderr).toMatch(/--reuse-values.*--reset-values/s);

  await app.deploy("--reset-values");
  expect(await app.succeeds("values -a shop")).toBe("{}\n");
  await app.succeeds("rollback -a shop -y");
  expect(await app.succeeds("values -a shop")).toContain("a: set");
  for (const command of ["list", "status -a shop", "history -a shop"])
    expect(await app.succeeds(command)).toMatch(/shop.1\.0\.0\b.*\b7\b/);
});

describe("a plan says what is wrong", () => {
  const prepared = shared((context) =>
    withChart(context, { "templates/a.yaml": showing({ a: "1" }), "values.yaml": "a: 1" }),
  );

  test.for([
    ["-f @chart", "with --chart"],
    ["--chart @chart -f @chart/values.yaml", "with --values"],
    ["-f @chart/templates --set a=1", "--set is for a chart"],
    ["--chart @none", "There is no chart at"],
    ["--chart @chart --version 2.0.0", "has the version 1.0.0"],
    ["--chart @chart --values @none", "no such file"],
    ["--chart @chart --regenerate=secret/none", "names no object"],
  ])("with %s", async ([flags, text]) => {
    const app = await prepared();
    expect(await app.davit(`plan -a shop ${flags}`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(text),
    });
  });

  test("without helm", async () => {
    const app = await prepared();
    const { stderr } = await app.davit("plan -a shop --chart @chart", { env: { PATH: "" } });
    expect(stderr).toContain("not on PATH");
  });
});
