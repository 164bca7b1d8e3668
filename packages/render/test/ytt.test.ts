// These tests run a stand-in for ytt. They show how it is called and how its answers are read, not what a script does.
import { existsSync, readFileSync, renameSync } from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { yttScripts } from "../src/index.ts";
import { folderWith } from "./support.ts";

/** `body` is JavaScript that sees `fs`, `args` and the `values` from stdin. */
async function withStandIn(body, options = {}) {
  const prelude =
    'const fs = require("fs"), args = process.argv.slice(2), values = fs.readFileSync(0, "utf8");';
  const at = await folderWith({ ytt: `#!${process.execPath}\n${prelude}\n${body}` });
  return yttScripts({ env: { PATH: at() }, ...options });
}

const secret = {
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name: "db" },
  stringData: { key: "hunter2\x85" },
};
const configMap = { ...secret, kind: "ConfigMap" };
const valuesOf = (resource) => ({ existing: resource, new: resource, _current: resource });
const times = { startTime: 10, currentTime: 25.5 };

test("there are no scripts without an executable ytt on PATH", async () => {
  const at = await folderWith({ "text/ytt": "not a program", "folder/ytt/inside": "" });
  expect(yttScripts({ env: { PATH: `${at("text")}:${at("folder")}` } })).toBeUndefined();
  expect(yttScripts({ env: {} })).toBeUndefined();
});

test("objects go through stdin only, and the script's folder is private and short-lived", async () => {
  const scripts = await withStandIn(`
    const files = Object.fromEntries(fs.readdirSync(".").map((name) => [name, fs.readFileSync(name, "utf8")]));
    const seen = { args, files, values, folder: process.cwd(), mode: fs.statSync(".").mode & 0o777 };
    console.log(JSON.stringify({ ...JSON.parse(values)._current, seen }));`);
  const { seen, ...result } = scripts.overlay("#! the overlay", valuesOf(secret));
  expect(result).toEqual(secret);
  expect(seen).toMatchObject({ files: { "overlay.yml": "#! the overlay" }, mode: 0o700 });
  expect(seen.values).toContain("hunter2\\u0085");
  expect(JSON.stringify([seen.args, seen.files])).not.toContain("hunter2");
  expect(existsSync(seen.folder)).toBe(false);
});

test.each(["", '{"a":1}', '{"a":1}{"b":2}'])("an overlay that leaves %j is refused", async (output) => {
  const scripts = await withStandIn(`console.log(${JSON.stringify(output)})`);
  expect(() => scripts.overlay("", valuesOf(configMap))).toThrow("exactly one object");
});

test("a wait script gets the times, and what it leaves out is false", async () => {
  const scripts = await withStandIn(`
    const { startTime, currentTime, stringData } = JSON.parse(values);
    console.log(JSON.stringify({ done: true, message: [startTime, currentTime, stringData.key].join(" ") }));`);
  expect(scripts.judge("", secret, times)).toEqual({
    done: true,
    successful: false,
    unblockChanges: false,
    message: "10 25 ***",
  });
});

test("a wait script that returns something else is refused", async () => {
  const scripts = await withStandIn(`console.log('{"done":"yes"}')`);
  expect(() => scripts.judge("", configMap, times)).toThrow("must return a dict");
});

test("a failure has the program's message, but only its line for a Secret", async () => {
  const scripts = await withStandIn(
    `console.error("ytt: Error:\\n- fail: 2retnuh\\n    overlay.yml:5 | x"); process.exit(1)`,
  );
  expect(() => scripts.overlay("", valuesOf(configMap))).toThrow("failed: - fail: 2retnuh overlay.yml:5");
  expect(() => scripts.overlay("", valuesOf(secret))).toThrow(
    /^The ytt script failed at its line 5\. Its message is withheld[^\d]*$/,
  );
});

test("a script that does not end is stopped", async () => {
  const scripts = await withStandIn("for (;;);", { timeoutMs: 100 });
  expect(() => scripts.judge("", configMap, times)).toThrow("ran for over 0.1s");
});

describe("run", () => {
  const ECHO = "console.log(JSON.stringify({ ...JSON.parse(values)._current, folder: process.cwd() }));";

  test("timers fire while a slow script runs", async () => {
    const at = await folderWith();
    const [asked, answered] = [at("asked"), at("answered")];
    // The script only ends once a timer has seen it running.
    const scripts = await withStandIn(`
      fs.writeFileSync(${JSON.stringify(asked)}, "");
      (function wait() { if (fs.existsSync(${JSON.stringify(answered)})) { ${ECHO} } else setTimeout(wait, 10); })();`);
    const timer = setInterval(() => existsSync(asked) && renameSync(asked, answered), 10);
    onTestFinished(() => clearInterval(timer));
    const { folder, ...result } = await scripts.run(({ overlay }) => overlay("", valuesOf(configMap)));
    expect(result).toEqual(configMap);
    expect(existsSync(folder)).toBe(false);
  });

  test("each script runs once, and may be given the result of the one before", async () => {
    const log = (await folderWith({ log: "" }))("log");
    const scripts = await withStandIn(`
      const { _current } = JSON.parse(values), step = fs.readFileSync("overlay.yml", "utf8");
      fs.appendFileSync(${JSON.stringify(log)}, step);
      console.log(JSON.stringify({ ..._current, steps: (_current.steps ?? "") + step }));`);
    const result = await scripts.run(({ overlay }) =>
      ["a", "b", "a"].reduce((current, step) => overlay(step, valuesOf(current)), configMap),
    );
    expect([result.steps, readFileSync(log, "utf8")]).toEqual(["aba", "aba"]);
  });

  // This is how `readiness` calls a wait script.
  const caught = ({ judge }) => {
    try {
      return judge("", configMap, times).message;
    } catch (error) {
      return error.message;
    }
  };

  test.each([
    [`console.log('{"message":"ready"}')`, "ready"],
    [`console.error("ytt: Error: no"); process.exit(1)`, "The ytt script failed: no"],
    [`process.kill(process.pid, "SIGKILL")`, "The ytt script failed: "],
  ])("a task that catches every error gets what it would without run: %s", async (body, message) => {
    const scripts = await withStandIn(body);
    expect([await scripts.run(caught), caught(scripts)]).toEqual([message, message]);
  });

  test("a script that does not end is stopped", async () => {
    const scripts = await withStandIn("for (;;);", { timeoutMs: 100 });
    await expect(scripts.run(({ judge }) => judge("", configMap, times))).rejects.toThrow(
      "ran for over 0.1s",
    );
  });

  test("a program that exits without reading its input fails with its own message", async () => {
    const at = await folderWith({ ytt: "#!/bin/sh\necho 'does not compile' >&2; exit 1" });
    const large = valuesOf({ ...configMap, data: { key: "x".repeat(1 << 20) } });
    const running = yttScripts({ env: { PATH: at() } }).run(({ overlay }) => overlay("", large));
    await expect(running).rejects.toThrow("does not compile");
  });
});
