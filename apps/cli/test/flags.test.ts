import { describe, expect, test } from "vitest";
import { parseDuration } from "../src/flags/values.ts";
import { createProgram } from "../src/program.ts";
import { davit } from "./support.ts";

async function parsed(line) {
  let result;
  await createProgram(process, async (command, flags) => {
    result = { command, ...flags };
  }).parseAsync(line.split(" "), { from: "user" });
  return result;
}

describe("booleans", () => {
  test.each([
    // A default must not override what a project's file says.
    ["", undefined],
    [" --wait", true],
    [" --wait=true", true],
    [" --wait=false", false],
    [" --wait=0", false],
    [" --no-wait", false],
    [" --no-wait --wait", true],
  ])("deploy%s waits: %s", async (flags, wait) => {
    expect((await parsed(`deploy -a shop -f x${flags}`)).wait).toBe(wait);
  });

  test.each([
    "yes",
    "recreate",
    "take-ownership",
    "allow-empty",
    "allow-mass-delete",
    "insecure-skip-tls-verify",
  ])("--%s is off unless it is asked for", async (name) => {
    const key = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    expect((await parsed("deploy -a shop -f x"))[key]).toBeUndefined();
    expect((await parsed(`deploy -a shop -f x --${name}=false`))[key]).toBe(false);
    expect((await parsed(`deploy -a shop -f x --${name}`))[key]).toBe(true);
  });

  test("never take the next word", async () => {
    expect(await parsed("forget -a shop --yes ConfigMap/a")).toMatchObject({
      yes: true,
      operands: ["ConfigMap/a"],
    });
  });
});

test("paths and selectors add up", async () => {
  expect(await parsed("-n prod group deploy -g g -d x --allow-delete pvc --allow-delete ns/a")).toMatchObject(
    {
      command: "group deploy",
      namespace: "prod",
      allowDelete: ["pvc", "ns/a"],
    },
  );
  expect(await parsed("plan -f a b -a shop -f -")).toMatchObject({ file: ["a", "b", "-"] });
});

test.each([
  ["adopt -a a --from applyset:configmaps/b", { from: { tool: "applyset", name: "configmaps/b" } }],
  ["adopt -a a --from kapp:label:team=x", { from: { tool: "kapp", selector: "team=x" } }],
  ["plan -a a -k x --preflight none", { kustomize: ["x"], preflight: [] }],
  [
    "plan -a a -k x --preflight CRDUpgradeSafety,PermissionValidation",
    { preflight: ["CRDUpgradeSafety", "PermissionValidation"] },
  ],
  ["deploy -a a -f x --logs --history-limit 0", { logs: "all", historyLimit: 0 }],
  ["logs -f -a a --tail 0", { follow: true, tail: 0 }],
])("%s is understood", async (line, flags) => {
  expect(await parsed(line)).toMatchObject(flags);
});

test.each([
  ["0", 0],
  ["90s", 90_000],
  ["1.5s", 1500],
  ["1h30m", 5_400_000],
  ["250ms", 250],
])("the duration %s is %d ms", (text, milliseconds) => {
  expect(parseDuration(text)).toBe(milliseconds);
});

test.each([
  [["deploy", "-f", "x"], "--app"],
  [["deploy", "-a", "shop"], "--file"],
  [["deploy", "-a", "shop", "-f", ""], "Is a variable unset?"],
  [["delete", "-a", "shop", "-n", ""], "Is a variable unset?"],
  [["delete", "-a", "shop", "--context", ""], "Is a variable unset?"],
  [["delete", "-a", "shop", "--timeout", "5"], "such as 90s"],
  [["delete", "-a", "shop", "--timeout", "1d"], "such as 90s"],
  [["delete", "-a", "shop", "--concurrency", "0"], "1 or more"],
  [["delete", "-a", "shop", "--wait=maybe"], "true or false"],
  [["delete", "-a", "shop", "--wait", "false"], "too many arguments"],
  [["delete", "-a", "shop", "ConfigMap/a"], "too many arguments"],
  [["delete", "-a", "shop", "--recreate"], "unknown option"],
  [["plan", "-a", "shop", "-f", "x", "--yes"], "unknown option"],
  [["list", "-o", "yaml"], "text, json"],
  [["deplyo"], "Did you mean deploy?"],
  [["deploy", "-e", "staging", "-e", "prod"], "It is already 'staging'"],
  [["delete", "-a", "shop", "-a", "blog"], "several apps with -e"],
  [["rollback", "-a", "shop", "-a", "blog"], "It is already 'shop'"],
  [["group", "delete", "-g", "shop", "-g", "blog"], "It is already 'shop'"],
  [["uninstall", "-a", "shop"], "Did you mean delete?"],
  [["deploy", "-a", "shop", "-f", "x", "--atomc"], "Did you mean --atomic?"],
  [["apply", "-f", "x"], "use davit deploy"],
  [["-n", "prod", "kapp", "ls"], "right after davit"],
  [["delete", "-a", "shop", "-o", "markdown"], "--dry-run"],
  [["delete", "-a", "shop", "-o", "html"], "-o html is for"],
  [["adopt", "-a", "shop", "--from", "argo"], "kapp, helm"],
  [["adopt", "-a", "shop", "--from", "helm:"], "Is a variable unset?"],
  [["adopt", "-a", "shop", "--from", "mlp:x"], "no names"],
  [["adopt", "-a", "shop", "--from", "davit"], ":NAME"],
  [["plan", "-a", "shop", "-k", "x", "--preflight", "all"], "CRDUpgradeSafety"],
  [["rollback", "-a", "shop", "--to", "0"], "1 or more"],
  [["logs", "-a", "shop", "--tail", "1.5"], "0 or more"],
])("%j is refused", async (args, message) => {
  const { code, stdout, stderr } = await davit(args);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toContain(message);
});

test("help goes to stdout and succeeds", async () => {
  expect(await davit(["group", "deploy", "--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("--directory"),
  });
});
