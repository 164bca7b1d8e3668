import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { machine } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { programs } from "../../packages/testkit/src/binaries/catalogue.ts";
import { blocksOf } from "../markdown.ts";
import { exec, ROOT, read, scratchFolder, writeFiles } from "../support.ts";
import { ACTION, startApi } from "./github.ts";

const scratch = await scratchFolder();

test("no script of the Action has an expression in its text", () => {
  expect(ACTION.runs.steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});

test("the manual names every input, and its workflows use no other", () => {
  const page = "docs/installing.md";
  const inputs = Object.keys(ACTION.inputs);
  expect(inputs.filter((name) => !read(page).includes(`\`${name}\``))).toEqual([]);
  const used = blocksOf(page, "yaml")
    .map(({ text }) => parse(text))
    .flatMap((block) => (block.jobs ? Object.values(block.jobs).flatMap(({ steps }) => steps) : block))
    .filter(({ uses }) => uses?.includes("/davit@"))
    .flatMap((step) => Object.keys(step.with));
  expect(used).not.toEqual([]);
  expect(used.filter((name) => !inputs.includes(name))).toEqual([]);
});

async function report(context, plan, token) {
  const { url, comments } = await startApi(context);
  const event = { pull_request: { number: 7, head: {} } };
  const cwd = await writeFiles(join(scratch, context.task.id), { event, plan });
  const env = {
    GITHUB_API_URL: url,
    GITHUB_EVENT_PATH: "event",
    GITHUB_REPOSITORY: "acme/shop",
    GITHUB_STEP_SUMMARY: "summary",
    INPUT_TOKEN: token,
    PLAN_MARKDOWN: "plan",
  };
  const log = await exec(process.execPath, [join(ROOT, "action/report.js")], { cwd, env });
  return { comments, log, summary: await readFile(join(cwd, "summary"), "utf8") };
}

test("a plan that is too long for a comment stays whole in the summary", async (context) => {
  const plan = `### davit: app shop\n\n${"- **delete** one\n".repeat(4000)}`;
  const { comments, summary } = await report(context, plan, "workflow");
  expect(comments[0].body).toMatch(/app shop.*too long for a comment.*\[The run\]/s);
  expect(summary).toContain(plan);
});

test("an empty token writes no comment, and a wrong one fails the job", async (context) => {
  expect(await report(context, "plan", "")).toEqual({
    comments: [],
    log: "",
    summary: expect.stringMatching(/^plan/),
  });
  await expect(report(context, "plan", "wrong")).rejects.toThrow(/::error::.*401: Bad credentials/);
});

test("a fork has the summary and a warning", async (context) => {
  expect(await report(context, "1 to create", "fork")).toEqual({
    comments: [],
    log: expect.stringMatching(/^::warning::.*pull-requests: write/m),
    summary: expect.stringContaining("1 to create"),
  });
});

test("the image and the Action get the releases that the tests run", () => {
  const expected = ["helm", "kustomize", "sops"].flatMap((name) =>
    Object.entries({ x86_64: "amd64", aarch64: "arm64" }).map(([processor, arch]) => {
      const { url, member } = programs[name].release({ os: "linux", arch });
      return [name, processor, expect.stringMatching(/^[0-9a-f]{64}$/), url, ...(member ? [member] : [])];
    }),
  );
  const lines = read(".config/programs/releases.txt").match(/^\w.*/gm);
  expect(lines.map((line) => line.split(" "))).toEqual(expected);
});

test("a program is installed only if it has its checksum", async () => {
  const cwd = await writeFiles(join(scratch, "programs"), { "linux/tool": "#!/bin/sh\necho works" });
  await exec("tar", ["-czf", "tool.tgz", "linux"], { cwd });
  const sumOf = async (file) =>
    createHash("sha256")
      .update(await readFile(join(cwd, file)))
      .digest("hex");
  const releases = [
    `packed other 0 file://${cwd}/missing`,
    `packed ${machine()} ${await sumOf("tool.tgz")} file://${cwd}/tool.tgz linux/tool`,
    `plain ${machine()} ${await sumOf("linux/tool")} file://${cwd}/linux/tool`,
    `altered ${machine()} ${await sumOf("tool.tgz")} file://${cwd}/linux/tool`,
  ];
  await writeFiles(cwd, { "releases.txt": releases.join("\n") });
  await cp(join(ROOT, ".config/programs/install.sh"), join(cwd, "install.sh"));
  const install = (...names) => exec("sh", ["install.sh", "bin", ...names], { cwd });

  await install("packed", "plain");
  for (const name of ["packed", "plain"]) expect(await exec(join(cwd, "bin", name), [])).toBe("works\n");
  await expect(install("altered")).rejects.toThrow("does not have the SHA-256");
  expect(existsSync(join(cwd, "bin/altered"))).toBe(false);
  await expect(install("ytt")).rejects.toThrow("There is no release of ytt");
});
