import { expect, test } from "vitest";
import { bool, duration, int, pairs, string, strings } from "../src/flags/pflag.ts";
import { PflagCommand } from "../src/flags/pflag-command.ts";

const root = {
  name: "tool",
  summary: "A tool.",
  flags: { yes: bool("agree", { short: "y" }), home: string("where", { env: "TOOL_HOME" }) },
  commands: [
    {
      name: "push",
      aliases: ["p"],
      summary: "Pushes.",
      action: "push",
      flags: {
        app: string("the app", { short: "a" }),
        file: strings("input", { short: "f" }),
        changes: bool("show", { short: "c" }),
        wait: bool("wait", { default: "true" }),
        lines: int("lines", { default: "10" }),
        timeout: duration("limit", { default: "1m" }),
        labels: pairs("labels"),
        mask: bool("mask", { default: "true", refused: "Secrets stay hidden." }),
      },
    },
    {
      name: "group",
      summary: "Groups.",
      commands: [
        { name: "drop", summary: "Drops.", action: "drop", flags: { name: string("n", { required: true }) } },
      ],
    },
    { name: "show", summary: "Shows.", action: "show", operands: "NAME..." },
    { name: "old", summary: "Gone.", refused: "Use push." },
  ],
};

async function run(line, env = {}) {
  const result = { stdout: "", stderr: "" };
  const stream = (name) => ({ write: (text) => (result[name] += text) });
  const code = await new PflagCommand(root, {
    io: { env, stdout: stream("stdout"), stderr: stream("stderr") },
    errorLabel: () => "error:",
    async execute(action, commandLine) {
      Object.assign(result, { action, ...commandLine });
      return 3;
    },
  }).run(line.split(" ").filter(Boolean));
  return { code, ...result };
}

test.each([
  ["push", { app: "", file: [], wait: true, lines: 10, timeout: 60_000, yes: false }],
  ["p --app x", { app: "x" }],
  ["push --app=x=y", { app: "x=y" }],
  ["push -a=x", { app: "x" }],
  ["push -ax -ay", { app: "y" }],
  ["push -ycf a", { yes: true, changes: true, file: ["a"] }],
  ["push -cy=false", { changes: true, yes: false }],
  ["push -f - --lines -1", { file: ["-"], lines: -1 }],
  ['push -f a,b -f "c,d","e""f"', { file: ["a", "b", "c,d", 'e"f'] }],
  ["-y -a push push", { yes: true, app: "push" }],
  ["push --wait=F --timeout 1h30m", { wait: false, timeout: 5_400_000 }],
  ["push --labels a=b=c,d=", { labels: Object.entries({ a: "b=c", d: "" }) }],
  ["push --mask=true", { mask: true }],
  ["push -a -y", { app: "-y", yes: false }],
  ["push -a --wait=false -f -a=x", { app: "--wait=false", wait: true, file: ["-a=x"] }],
  ["push -a -- -y", { app: "--", yes: true }],
  ["push -a =x", { app: "=x" }],
  ["push --wait=false --wait", { wait: true }],
])("%s is read", async (line, flags) => {
  expect(await run(line)).toMatchObject({ code: 3, action: "push", flags });
});

test.each([
  ["", "needs a command"],
  ["group", "needs a command: drop"],
  ["pus -a x", 'no command "pus"'],
  ["push --wai", "no flag --wai"],
  ["push --no-wait", "no flag --no-wait"],
  ["push --constructor", "no flag --constructor"],
  ["show -1", "no flag -1"],
  ["push --wai -a", "no flag --wai"],
  ["-- push", 'no command "push"'],
  ["push -cx", "no flag -x"],
  ["push --wait false", '"false" is no flag\'s value'],
  ["push -- --wait", '"--wait" is no flag\'s value'],
  ["push --wait=yes", "true or false"],
  ["push --timeout 5 --timeout 5s", "such as 90s"],
  ["push --lines 1.5", "whole number"],
  ['push -f a"b', "double quotes"],
  ["push --labels a", "key=value"],
  ["push -a", "-a needs a value"],
  ["push --mask=false", "--mask is refused. Secrets stay hidden."],
  ["group drop", "--name is required"],
  ["group drop --name=", "--name is empty"],
  ["old", "tool old is not supported. Use push."],
])("%j is refused", async (line, message) => {
  expect(await run(line)).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test.each(["push --token=hunter2", "push -thunter2", "push --lines hunter2"])(
  "%s does not repeat the value",
  async (line) => {
    expect(await run(line)).toMatchObject({ code: 1, stderr: expect.not.stringContaining("hunter2") });
  },
);

test("a variable stands in for a flag that is not given", async () => {
  expect(await run("push", { TOOL_HOME: "a" })).toMatchObject({ flags: { home: "a" }, given: new Set() });
  expect((await run("push --home b", { TOOL_HOME: "a" })).flags.home).toBe("b");
});

test("a command may take operands", async () => {
  expect((await run("show a -y -- -b")).operands).toEqual(["a", "-b"]);
});

test.each(["push -h", "help p", "--help push"])("%s shows the command's help", async (line) => {
  expect((await run(line)).stdout).toMatch(
    /^Usage: tool push.*--lines int +lines \(default 10\).*Global.*--yes/s,
  );
});
