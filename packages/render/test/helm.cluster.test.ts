// No cluster is used here, but the real programs are, which the offline suite must not fetch.
import { readFile } from "node:fs/promises";
import { inspect } from "node:util";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { fetchChart } from "../src/helm/fetch.ts";
import { Helm } from "../src/helm/program.ts";
import { renderChart } from "../src/index.ts";
import { CHART, HELMS, helmIn, serving, showing } from "./helm-support.ts";
import { failureOf, folderWith } from "./support.ts";

const given = samples.configMap({ name: "given", namespace: "ops" });
const typeOf = (group, kind) => ({
  group,
  version: "v1",
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced: true,
});
const cluster = {
  version: { major: "1", minor: "29", gitVersion: "v1.29.7" },
  types: [typeOf("", "ConfigMap"), typeOf("", "Secret"), typeOf("apps", "Deployment")],
  lookup: async ({ kind }, namespace, name = "given") =>
    `${kind} ${namespace}/${name}` === "ConfigMap ops/given" ? [given] : [],
};

const map = (name, data, annotations = "{}") =>
  `---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}, annotations: ${annotations}}\ndata: ${data}\n`;
const dataOf = (manifests, name) =>
  manifests.flatMap(({ resource }) => (resource.metadata.name === name ? resource.data : []));

describe.each(HELMS)("with %s", (program) => {
  /** A folder that is a chart, with other files for its values. */
  async function chartWith(files, others = {}) {
    const own = Object.entries({ ...CHART, ...files }).map(([path, text]) => [`chart/${path}`, text]);
    const at = await folderWith({ ...Object.fromEntries(own), ...others });
    const helm = await helmIn(at(), program);
    const render = ({ revision = 1, ...options } = {}) =>
      renderChart({
        chart: at("chart"),
        env: helm.env,
        target: async () => ({ name: "shop", namespace: "ops", revision, cluster }),
        ...options,
      });
    return { ...helm, at, render };
  }

  describe("an install", () => {
    const definition = samples.crd();
    async function install() {
      const { at, render, leftFiles } = await chartWith(
        {
          "values.yaml": "{own: 1, gone: 1}",
          "crds/widgets.yaml": JSON.stringify(definition),
          "templates/seen.yaml": showing({
            release: `printf "%s %s %t" .Release.Name .Release.Namespace .Release.IsUpgrade`,
            looked: `(lookup "v1" "ConfigMap" .Release.Namespace "given").data.key`,
            listed: `len (lookup "v1" "ConfigMap" .Release.Namespace "").items`,
            absent: `lookup "v1" "Secret" .Release.Namespace "none" | len`,
            kinds: `list (.Capabilities.APIVersions.Has "apps/v1/Deployment") (.Capabilities.APIVersions.Has "policy/v1beta1") (.Capabilities.APIVersions.Has "${definition.spec.group}/v1/Widget")`,
            version: ".Capabilities.KubeVersion.Version",
          }),
          "templates/values.yaml": map("values", "{all: {{ toJson .Values | quote }} }"),
          "templates/widget.yaml": JSON.stringify(samples.widget(definition, "w")),
          "templates/twice.yaml": map("twice", "{a: one, a: two}"),
          "templates/hooks.yaml":
            map("odd", "{a: b}", "{helm.sh/hook: ' Pre-Install', helm.sh/hook-weight: first}") +
            map("never", "{a: b}", "{helm.sh/hook: 'pre-install,someday'}") +
            map("twin", "{for: install}", "{helm.sh/hook: post-install}") +
            map("twin", "{for: upgrade}", "{helm.sh/hook: pre-upgrade}"),
          "templates/NOTES.txt": "Welcome to {{ .Release.Name }}.",
        },
        { "a.yaml": "{a: file, b: file, gone: null, word: 'no'}", text: "from a file" },
      );
      const rendered = await render({
        setString: ["c=1"],
        set: ["a=set,c=2"],
        values: [at("a.yaml"), "-"],
        stdin: [Buffer.from("b: stdin")],
        setJson: ["j=[1]"],
        setFile: [`f=${at("text")}`],
      });
      return { ...rendered, leftFiles: await leftFiles() };
    }
    let rendering;
    const installed = () => (rendering ??= install());

    test("sees the cluster, its release and its own CRDs", async () => {
      expect(dataOf((await installed()).manifests, "seen")).toEqual([
        {
          release: "shop ops false",
          looked: "value",
          listed: "1",
          absent: "0",
          kinds: "[true false true]",
          version: "v1.29.7",
        },
      ]);
    });

    test("gives its CRDs, their instances and its notes", async () => {
      const { crds, manifests, notes } = await installed();
      expect(crds).toMatchObject([{ resource: definition }]);
      expect(manifests.map(({ resource }) => resource.kind)).toContain("Widget");
      expect(notes).toBe("Welcome to shop.");
    });

    test("has its values with Helm's precedence", async () => {
      const { manifests, values } = await installed();
      const merged = { a: "set", b: "stdin", c: "1", f: "from a file", j: [1], word: "no" };
      expect(JSON.parse(dataOf(manifests, "values")[0].all)).toEqual({ ...merged, own: 1 });
      expect(values).toEqual({ ...merged, gone: null });
    });

    test("takes the last of a repeated key", async () => {
      expect(dataOf((await installed()).manifests, "twice")).toEqual([{ a: "two" }]);
    });

    test("has the hooks that Helm tolerates, and warns of one that it leaves out", async () => {
      const { manifests, warnings } = await installed();
      expect(["odd", "never", "twin"].map((name) => dataOf(manifests, name))).toEqual([
        [{ a: "b" }],
        [],
        [{ for: "install" }, { for: "upgrade" }],
      ]);
      expect(warnings).toMatchObject([{ message: expect.stringContaining("someday") }]);
    });

    test("leaves no file", async () => {
      expect((await installed()).leftFiles).toEqual([]);
    });
  });

  test("an upgrade of an archive has its revision, the next one in its second render, and no notes", async () => {
    const { at, run, render, leftFiles } = await chartWith({
      "templates/a.yaml": showing({ upgrade: ".Release.IsUpgrade", revision: ".Release.Revision" }),
      "templates/NOTES.txt": "Welcome.",
    });
    await run("package", "chart");
    const { info, manifests, second, notes } = await render({
      chart: at("shop-1.0.0.tgz"),
      version: "v1.0.0",
      revision: 3,
    });
    expect(info).toEqual({ name: "shop", version: "1.0.0", appVersion: "7" });
    expect(dataOf([...manifests, ...second], "seen")).toEqual([
      { upgrade: "true", revision: "3" },
      { upgrade: "true", revision: "4" },
    ]);
    expect([notes, await leftFiles()]).toEqual([undefined, []]);
  });

  test("a wrong version is reported, and not the failure of that chart's render", async () => {
    const { render } = await chartWith({ "templates/a.yaml": '{{ fail "no such value" }}' });
    await expect(render({ version: "2.0.0" })).rejects.toThrow("has the version 1.0.0, and not 2.0.0");
  });

  describe("a chart is fetched", () => {
    let archive;
    async function served(context) {
      const { at, run, env, leftFiles } = await chartWith({});
      archive ??= await run("package", "chart").then(() => readFile(at("shop-1.0.0.tgz")));
      async function fetched(source) {
        const helm = await Helm.open(env);
        try {
          return await readFile(await fetchChart(helm, source, {}));
        } finally {
          await helm.close();
        }
      }
      return { host: await serving(archive, context), fetched, leftFiles };
    }

    test.for([
      ["a repository", (host) => ({ chart: "shop", repo: `http://${host}`, version: "1.0.0" })],
      [
        "a repository with a password",
        (host) => ({ chart: "shop", repo: `http://me:sesame@${host}/private` }),
      ],
      ["a URL with a password", (host) => ({ chart: `http://me:sesame@${host}/private/shop-1.0.0.tgz` })],
      ["a registry on this machine", (host) => ({ chart: `oci://${host}/charts/shop`, version: "1.0.0" })],
      ["a registry without TLS", (host) => ({ chart: `oci://${host}/charts/shop`, plainHttp: true })],
    ])("from %s, and leaves no file", async ([, sourceAt], context) => {
      const { host, fetched, leftFiles } = await served(context);
      expect(await fetched(sourceAt(host))).toEqual(archive);
      expect(await leftFiles()).toEqual([]);
    });

    test("only with the right password, and a wrong one is not shown", async (context) => {
      const { host, fetched, leftFiles } = await served(context);
      const error = await failureOf(fetched({ chart: "shop", repo: `http://me:wrong-one@${host}/private` }));
      expect(error.message).toMatch(/\b401\b/);
      expect(inspect(error, { depth: null })).not.toContain("wrong-one");
      expect(await leftFiles()).toEqual([]);
    });
  });

  test.for([
    ["a template's error", { "templates/a.yaml": `{{ fail (print "bad " .Values.token) }}` }, "bad ***"],
    ["broken YAML", { "templates/a.yaml": "a: [{{ .Values.token }}" }, "could not render"],
    ["a schema", { "values.schema.json": '{"properties": {"token": {"type": "number"}}}' }, "schema"],
    [
      "a missing dependency",
      {
        "Chart.yaml":
          "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: db, version: 1.0.0}]}",
      },
      "helm dependency build",
    ],
  ])("%s stops the render, and shows no value", async ([, files, text]) => {
    const { at, render, leftFiles } = await chartWith(files, { "values.json": '{"token":"hunter2"}' });
    const error = await failureOf(render({ values: [at("values.json")], set: ["other=hunter2"] }));
    expect(error.problems.map(({ message, hint }) => `${message} ${hint}`)).toEqual([
      expect.stringContaining(text),
    ]);
    expect(inspect(error, { depth: null })).not.toContain("hunter2");
    expect(await leftFiles()).toEqual([]);
  });
});
