import { execFile } from "node:child_process";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { setUp } from "./support.ts";

const { configMap, deployment, secret, serviceAccount } = samples;
const BIN = fileURLToPath(new URL("../bin/davit.js", import.meta.url));

const wavesIn = (page) => page.match(/(?<=<title>)Wave [^<]*/g);

test("a real plan's page has its waves and no secret, and a failed one says why", async () => {
  const app = await setUp();
  const web = deployment("web", { pod: { serviceAccountName: "web" } });
  await app.write({
    "one.yaml": [secret("login", { password: "hush-old" }), configMap("old"), configMap("kept")],
    "two.yaml": [secret("login", { password: "hush-new" }), configMap("kept"), serviceAccount("web"), web],
  });
  await app.davit("deploy -a shop -y -f @one.yaml");

  const { code, stdout } = await app.davit("plan -a shop -f @two.yaml -o html");
  expect(code).toBe(0);
  expect(stdout).toMatch(/^<!doctype html>.*<\/html>\n$/s);
  expect(stdout).not.toMatch(new RegExp(`hush|${btoa("hus")}`));
  expect(wavesIn(stdout)).toEqual([
    "Wave 1: 2 objects, Secret, ServiceAccount",
    "Wave 2: Deployment, web",
    "Wave 1: ConfigMap, old",
  ]);
  expect((await app.davit("delete -a shop --dry-run -o html")).stdout).toContain("the record of app shop");

  const failed = await app.davit("plan -a shop -f @missing.yaml -o html");
  expect(failed).toMatchObject({ code: 1, stdout: expect.stringMatching(/The plan failed.*missing\.yaml/s) });
});

test("only -o html loads the page's code and libraries", async () => {
  const { admin, folder, namespace, write } = await setUp();
  await write({ "app.yaml": [configMap("a")] });
  /** V8's coverage names every file that the built command has loaded. */
  async function loadsPage(line) {
    const coverage = join(folder, line);
    const env = { KUBECONFIG: admin.kubeconfig, NODE_V8_COVERAGE: coverage };
    await promisify(execFile)(process.execPath, [BIN, ...line.split(" "), "-n", namespace], {
      cwd: folder,
      env,
    });
    const [report] = await readdir(coverage);
    const { result } = JSON.parse(await readFile(join(coverage, report), "utf8"));
    const files = result
      .filter(({ url }) => /^[\w-]+\.js$/.test(url))
      .map(({ url }) => readFile(join(BIN, "../../dist/command", url), "utf8"));
    return (await Promise.all(files)).some((code) => /rankdir|color-scheme/.test(code));
  }
  const lines = ["--help", "deploy -a shop -y -f app.yaml", "plan -a shop -f app.yaml -o html"];
  const loaded = [];
  for (const line of lines) loaded.push(await loadsPage(line));
  expect(loaded).toEqual([false, false, true]);
});
