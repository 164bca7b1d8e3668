import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../sdk/test/support.ts";
import { davit } from "./support.ts";

const file = {
  project: "shop",
  namespace: "shop",
  environments: { prod: { clusters: [{ context: "eu" }], variables: { tag: 1.9 } } },
  apps: { web: { files: "${tag}.yaml" } },
};

test.for([
  ["--var tga=1.10", "no variable tga"],
  ["--var tag=", "--var tag= has no value"],
  ["--var cluster=us", "no variable cluster"],
  ["--context other --context eu=eu", "--context other"],
])("%s is refused before any cluster is looked for", async ([flags, message]) => {
  const project = join(await folderWith({ "davit.yaml": JSON.stringify(file) }), "davit.yaml");
  const { code, stderr } = await davit([
    "deploy",
    "-e",
    "prod",
    "-y",
    "--project",
    project,
    ...flags.split(" "),
  ]);
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(message) });
  expect(stderr).not.toContain("is not pinned");
});
