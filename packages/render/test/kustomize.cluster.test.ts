// No cluster is used here, but the real programs are, which the offline suite must not fetch.
import { symlink } from "node:fs/promises";
import { inspect } from "node:util";
import { findBinary } from "@davit/testkit";
import { expect, test } from "vitest";
import { kustomize } from "../src/index.ts";
import { failureOf, folderWith } from "./support.ts";

async function build(files, { program = "kustomize", ...options } = {}) {
  const at = await folderWith({ "bin/.keep": "", ...files });
  await symlink(await findBinary(program), at(`bin/${program}`));
  return kustomize(at("app"), { env: { PATH: at("bin") }, ...options });
}

const secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData:\n  key: hunter2\n";

test.each(["kustomize", "kubectl"])("%s builds a folder, with flags and warnings", async (program) => {
  const warnings = [];
  const files = {
    "app/kustomization.yaml": "resources: [../db.yaml]\nlabels: [{pairs: {team: shop}}]\nvars: []",
    "db.yaml": secret,
  };
  const flags = ["--load-restrictor=LoadRestrictionsNone"];
  expect(await build(files, { program, flags, onWarning: (text) => warnings.push(text) })).toContain(
    "team: shop",
  );
  expect(warnings).toEqual([expect.stringContaining("'vars' is deprecated")]);
});

test.each([
  [
    "resources: [db.yaml]",
    `${secret}  other: hunter2: x\n`,
    /in db\.yaml: the YAML is not well formed near line 6/,
  ],
  ["resources: [db.yaml]", `${secret}  other: *hunter2\n`, /in db\.yaml: the YAML is not well formed/],
  ["resources: [db.yaml]", `${secret}  other: {{hunter2}}\n`, /unquoted \{\{placeholder\}\}/],
  ["resources: [gone.yaml]", "", /there is no .*gone\.yaml/],
  ["patches: [{path: db.yaml}]", secret, /a patch is for Secret\S+db/],
  ["secretGenerator: [{name: db, literals: [a=hunter2, b]}]", "", /literal is not key=value/],
])("a failed build of %j names the cause and no value", async (kustomization, resource, cause) => {
  const error = await failureOf(build({ "app/kustomization.yaml": kustomization, "app/db.yaml": resource }));
  expect(error.message).toMatch(cause);
  expect(inspect(error, { depth: null })).not.toContain("hunter2");
});

test("with neither program it says so", async () => {
  await expect(kustomize(".", { env: {} })).rejects.toThrow("Neither kustomize nor kubectl is on PATH.");
});
