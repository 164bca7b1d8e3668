import { chmod, readdir, readFile, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { parseManifests } from "@davit/parse";
import { createAuthority } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { generate, hydrate, interpolate, writeFiles } from "../src/index.ts";
import { failureOf, folderWith } from "./support.ts";

describe("interpolate", () => {
  const options = { out: "out", env: { X: "1" } };

  test("takes the YAML files at the top of a folder, and stdin", async () => {
    const at = await folderWith({
      "a.yaml": "a: {{X}}",
      "b.yml": "b: 2",
      "c.txt": "{{NO}}",
      "sub/d.yaml": "{{NO}}",
    });
    const stdin = Readable.from([Buffer.from("s: {{X}}")]);
    expect((await interpolate([at(), "-"], { ...options, stdin })).files).toEqual([
      { path: "out/a.yaml", text: "a: 1" },
      { path: "out/b.yml", text: "b: 2" },
      { path: "out/output.yaml", text: "s: 1" },
    ]);
  });

  test("lets the later of two files with one name win, and says so", async () => {
    const at = await folderWith({ "a.yaml": "a: base", "prod/a.yaml": "a: prod" });
    expect(await interpolate([at(), at("prod")], options)).toMatchObject({
      files: [{ text: "a: prod" }],
      warnings: [{ code: "DUPLICATE_RESOURCE" }],
    });
  });

  test("rejects with every problem of every file", async () => {
    const at = await folderWith({
      "a.yaml": "a: {{NO}}",
      "b.yaml": Buffer.from("\ufeffb: {{X}}", "utf16le"),
    });
    const { problems } = await failureOf(interpolate([at(), at("gone")], options));
    expect(problems.map(({ message }) => message)).toEqual([
      "{{NO}} has no value.",
      "It is not UTF-8 text.",
      "There is no such file or folder.",
    ]);
  });

  test("only warns of a missing path when that is allowed", async () => {
    const at = await folderWith();
    expect(await interpolate([at("gone")], { ...options, allowMissing: true })).toMatchObject({
      files: [],
      warnings: [{}],
    });
  });
});

describe("writeFiles", () => {
  test("changes no file if one cannot be written", async () => {
    const at = await folderWith({ "a.yaml": "old", "b.yaml/inside": "" });
    const files = ["a.yaml", "new.yaml", "b.yaml"].map((name) => ({ path: at(name), text: "new" }));
    expect((await failureOf(writeFiles(files))).code).toBe("UNWRITABLE_OUTPUT");
    expect(await readdir(at())).toEqual(["a.yaml", "b.yaml"]);
    expect(await readFile(at("a.yaml"), "utf8")).toBe("old");
  });

  test("makes folders, and keeps the mode of a file that it replaces", async () => {
    const at = await folderWith({ "a.yaml": "old" });
    await chmod(at("a.yaml"), 0o600);
    await writeFiles(["a.yaml", "x/y/b.yaml"].map((name) => ({ path: at(name), text: "new" })));
    expect((await stat(at("a.yaml"))).mode & 0o777).toBe(0o600);
    expect(await readFile(at("x/y/b.yaml"), "utf8")).toBe("new");
  });
});

describe("generate", () => {
  async function generated(recipe, { files = {}, env = {} } = {}) {
    const at = await folderWith({ "mlp.yaml": recipe, ...files });
    const result = await generate([at("mlp.yaml")], { out: "out", env: { DIR: at(), ...env } });
    return Object.fromEntries(
      result.files.map(({ path, text }) => [path, parseManifests(text).manifests[0].resource]),
    );
  }
  const base64 = (text) => Buffer.from(text).toString("base64");

  test("makes ConfigMaps of literals as they are written, and of files as they are", async () => {
    const recipe = `---
config-maps:
  - name: app
    data:
      - {from: literal, key: code, value: 007}
      - {from: literal, key: __proto__, value: no}
      - {from: literal, key: twice, value: a}
      - {from: literal, key: twice, value: b}
      - {from: file, key: ignored, file: "{{DIR}}/app.conf"}
      - {from: file, file: "{{DIR}}/logo.bin"}
---
`;
    const files = { "app.conf": "\ufeff{{KEPT}}\r\n\x85", "logo.bin": Buffer.from([0xff, 0]) };
    const { "out/app.configmap.yaml": made } = await generated(recipe, { files });
    expect(Object.entries(made.data)).toEqual([
      ["__proto__", "no"],
      ["app.conf", files["app.conf"]],
      ["code", "007"],
      ["twice", "b"],
    ]);
    expect(made).toMatchObject({
      kind: "ConfigMap",
      metadata: { name: "app" },
      binaryData: { "logo.bin": "/wA=" },
    });
  });

  test("makes each type of Secret", async () => {
    const { cert, key } = createAuthority();
    const recipe = `secrets:
  - {name: plain, when: once, data: [{from: literal, key: password, value: "{{PASSWORD}}"}]}
  - {name: pull, when: always, docker: {username: me, password: a&b, server: registry.test}}
  - {name: site, tls: {cert: {from: file, file: "{{DIR}}/cert"}, key: {from: literal, value: "{{KEY}}"}}}
  - {name: empty}
`;
    const PASSWORD = 'it\'s "C:\\dir"\n';
    const auths = `{"auths":{"registry.test":{"username":"me","password":"a\\u0026b","auth":"${base64("me:a&b")}"}}}`;
    expect(await generated(recipe, { files: { cert }, env: { PASSWORD, KEY: key } })).toMatchObject({
      "out/plain.secret.yaml": {
        type: "Opaque",
        metadata: { annotations: { "mia-platform.eu/deploy": "once" } },
        data: { password: base64(PASSWORD) },
      },
      "out/pull.secret.yaml": {
        type: "kubernetes.io/dockerconfigjson",
        data: { ".dockerconfigjson": base64(auths) },
      },
      "out/site.secret.yaml": {
        type: "kubernetes.io/tls",
        data: { "tls.crt": base64(cert), "tls.key": base64(key) },
      },
      "out/empty.secret.yaml": { kind: "Secret" },
    });
  });

  test("warns of a file that is empty, and of a misspelt key", async () => {
    const at = await folderWith({ "a.yaml": "# Nothing.\n", "b.yaml": "configMaps: []" });
    const { warnings } = await generate([at()], { out: "out" });
    expect(warnings.map(({ message }) => message)).toEqual([
      "The file describes no Secret or ConfigMap.",
      "The file has a key that is ignored.",
    ]);
  });

  test.each([
    ["{name: ../hunter2}", "secrets[0].name is not a valid name."],
    ["{name: a, when: hunter2}", "secrets[0].when must be once or always."],
    ["{name: a, data: hunter2}", "secrets[0].data must be a list."],
    ["{name: a, data: [{from: hunter2}]}", "secrets[0].data[0].from must be literal or file."],
    ["{name: a, data: [{from: literal, value: hunter2}]}", "secrets[0].data[0].key gives no valid key."],
    [
      "{name: a, data: [{from: literal, key: k, value: [hunter2]}]}",
      "secrets[0].data[0].value must be text.",
    ],
    [
      "{name: a, data: [{from: file, file: hunter2}]}",
      "secrets[0].data[0].file names a file that cannot be read (ENOENT).",
    ],
    [
      "{name: a, tls: {cert: {from: literal}, key: {from: literal, value: hunter2}}}",
      "secrets[0].tls is not a certificate with its private key.",
    ],
    ["a: hunter2: b", "The YAML is not well formed (block as implicit key)."],
  ])("refuses %s by its line, without its value", async (secret, message) => {
    const { problems } = await failureOf(generated(`secrets:\n  - ${secret}\n`));
    expect(problems).toMatchObject([{ message, source: { line: 2 } }]);
    expect(JSON.stringify(problems)).not.toContain("hunter2");
  });
});

describe("hydrate", () => {
  const empty = (...names) => Object.fromEntries(names.map((name) => [name, ""]));

  test("adds patches and resources in name order, and keeps the rest", async () => {
    const at = await folderWith({
      "kustomization.yaml":
        "# Ours.\nimages:\n  - {name: web, newTag: 1.10}\nresources:\n  - ./z.yaml\npatches:\n",
      ...empty("z.yaml", "b.YML", "my-patch.yaml", "web.patch.yaml", "patch.yml", "notes.txt", "sub/c.yaml"),
    });
    const files = await hydrate([at()]);
    expect(files[0].text).toBe(`# Ours.
images:
  - { name: web, newTag: 1.10 }
resources:
  - ./z.yaml
  - b.YML
  - my-patch.yaml
patches:
  - path: patch.yml
  - path: web.patch.yaml
`);
    await writeFiles(files);
    expect(await hydrate([at()])).toEqual([]);
  });

  test("fills an empty kustomization, and makes one with no files buildable", async () => {
    const at = await folderWith(empty("a/Kustomization", "a/web.yaml", "b/kustomization.yml"));
    expect((await hydrate([at("a"), at("b")])).map(({ text }) => text)).toEqual([
      "resources:\n  - web.yaml\n",
      "metadata:\n  labels:\n    app.kubernetes.io/managed-by: mlp\n",
    ]);
  });

  test("rejects with the problem of every folder", async () => {
    const at = await folderWith({
      ...empty("none/a.yaml", "two/Kustomization", "two/kustomization.yaml", "odd/a.yaml"),
      "bad/kustomization.yaml": "a: b: c",
      "odd/kustomization.yaml": "resources: a",
    });
    const { problems } = await failureOf(
      hydrate(["none", "two", "bad", "odd", "gone"].map((name) => at(name))),
    );
    expect(problems.map(({ message }) => message)).toEqual([
      "The folder has no kustomization file.",
      "The folder has more than one kustomization file.",
      "The YAML is not well formed.",
      "resources must be a list.",
      "There is no such file or folder.",
    ]);
  });
});
