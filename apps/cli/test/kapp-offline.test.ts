import { Readable } from "node:stream";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { argumentsOf } from "../src/front-ends.ts";
import { runKapp } from "../src/index.ts";
import { diffFilter } from "../src/kapp/diff-filter.ts";
import { kapp, rowsOf } from "./kapp-support.ts";
import { davit, yamlOf } from "./support.ts";

const { configMap, secret, service } = samples;
const hourAgo = new Date(Date.now() - 3_600_000).toISOString();
const stdin = yamlOf([
  service({ name: "web", namespace: "shop", labels: { tier: "front" }, creationTimestamp: hourAgo }),
  configMap({ name: "web-settings", namespace: "shop", labels: { tier: "back" } }),
  secret("db"),
]);

test.each([
  ["/usr/bin/kapp", ["kapp", "ls"]],
  ["/opt/kapp-linux-amd64", ["kapp", "ls"]],
  ["/usr/bin/davit", ["ls"]],
  ["/kapp/kapp-controller", ["ls"]],
])("started as %s, the arguments are %j", (script, args) => {
  expect(argumentsOf(["node", script, "ls"])).toEqual(args);
});

test("runKapp runs in this process and returns the exit code", async () => {
  let text = "";
  const output = { write: (more) => (text += more) };
  expect(await runKapp(["-v"], { stdout: output })).toBe(0);
  expect(text).toMatch(/^kapp version 0\.64\.0\ndavit \d/);
  const piped = { stdin: Readable.from([stdin]), stdout: output };
  expect(await runKapp(["tools", "inspect", "-f", "-"], piped)).toBe(0);
  expect(text).toContain("web-settings");
  expect(await runKapp([], { stderr: output })).toBe(1);
});

test("both helps lead to the commands", async () => {
  expect((await davit(["--help"])).stdout).toContain("davit kapp");
  expect((await kapp("help ag d")).stdout).toContain("--delete-wait-timeout");
  expect((await kapp("l -h")).stdout).toContain("Usage: kapp list");
});

test.each([
  ["deploy -f x", "--app is required"],
  ["deploy -a a -f x --wait false", '"false"'],
  ["deploy -a a -f x --apply-ignored", "--apply-ignored is refused"],
  ["ag deploy -g g -d x --delete-apply-ignored=true", "--delete-apply-ignored is refused"],
  ["deploy -a a -f x --apply-default-update-strategy replace", "fallback-on-replace"],
  ["deploy -a a -f x --preflight Nope", "CRDUpgradeSafety"],
  ["deploy -a a -f x --filter-age 5m", "--filter-age"],
  ["deploy -a a -f x --filter-labels a=b=c", "not a label selector"],
  ["delete -a a --filter-name=", "Is a variable unset?"],
  ["delete -a a --filter {} --filter-kind Pod", "would replace --filter-kind"],
  ["delete -a a --filter {", "not valid JSON"],
  ['delete -a a --filter {"not":{"resources":{}}}', 'unknown key "resources"'],
  ['delete -a a --filter {"resource":{"kinds":"Pod"}}', "kinds must be a list"],
  ["ag deploy -g g -d /no/such/folder", "cannot be read"],
  ["ac ls -a a --before yesterday", "--before"],
  ["logs -a a --lines 0", "--follow"],
  ["rename -a a", "--new-name"],
  ["sa ls -a a", "kapp service-account is not supported"],
  ["t i -f - --column nope", "no column nope"],
])("%s is refused", async (line, message) => {
  const { code, stdout, stderr } = await kapp(line);
  expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
  expect(stderr).toMatch(/^kapp: Error: /);
  expect(stderr).toContain(message);
});

describe("tables", () => {
  test("are padded and tab-separated for a script", async () => {
    expect((await kapp("tools inspect -f - --column kind,Name,age", { stdin })).stdout).toBe(
      "db          \tSecret   \t-\t\nweb         \tService  \t-\t\nweb-settings\tConfigMap\t-\t\n",
    );
  });

  test("have a header, notes and a last line with --tty", async () => {
    expect((await kapp("tools inspect -f - --tty", { stdin })).stdout).toMatch(
      /^\nResources in stdin\n\nNamespace +Name .*\n\(cluster\) +db .*\n\^ +web-settings .*3 resources\n\nSucceeded\n$/s,
    );
  });

  test("are one object with --json", async () => {
    expect(
      JSON.parse((await kapp("t i -f - --json --column name --filter-kind Secret", { stdin })).stdout),
    ).toEqual({
      Tables: [
        { Content: "resources", Header: { name: "Name" }, Rows: [{ name: "db" }], Notes: expect.any(Array) },
      ],
      Blocks: null,
      Lines: ["Succeeded"],
    });
  });

  test("leave their place to the error with --json", async () => {
    const { stdout, stderr } = await kapp("t i -f /no/such/file --json");
    expect(JSON.parse(stdout)).toEqual({ Tables: null, Blocks: null, Lines: [stderr.trimEnd()] });
  });
});

test.each([
  ["--filter-kind Secret,Service", "db web"],
  ["--filter-kind secret", ""],
  ["--filter-name web%", "web web-settings"],
  ["--filter-name *s", "web-settings"],
  ["--filter-name %-%", "web-settings"],
  ["--filter-name %", "db web web-settings"],
  ["--filter-name w%b", ""],
  ["--filter-name web% --filter-kind Service", "web"],
  ["--filter-ns shop --filter-kind-name Service/web,Secret/db", "web"],
  ["--filter-kind-ns Secret/", "db"],
  ["--filter-kind-ns-name Service/shop/web", "web"],
  ["--filter-labels tier=front,tier=back", "web web-settings"],
  ["--filter-labels !tier", "db"],
  ["--filter-age 2h-", "web"],
  ["--filter-age 2h+", "db web-settings"],
  ['--filter {"Not":{"resource":{"kinds":["Secret"]}}}', "web web-settings"],
  [
    '--filter {"or":[{"resource":{"names":["db"]}},{"and":[{"resource":{"labels":["tier=back"]}}]}]}',
    "db web-settings",
  ],
  ['--filter {"resource":{"createdAtAfterTime":"2001-01-01T00:00:00Z"}}', "web"],
  ["--filter {}", ""],
])("%s selects %j", async (flags, names) => {
  const rows = rowsOf(await kapp(`tools inspect -f - --json ${flags}`, { stdin }));
  expect(rows.map(({ name }) => name).join(" ")).toBe(names);
});

test.each([
  [{}, "add update delete"],
  [{ ops: ["add", "delete"] }, "add delete"],
  [{ not: { ops: ["delete"] } }, "add update"],
  [{ newResource: { kinds: ["Secret"] } }, "add"],
  [{ existingResource: {} }, "update delete"],
  [{ and: [{ ops: ["delete"] }, { existingResource: { kinds: ["Service"] } }] }, "delete"],
])("the diff filter %j selects %s", (filter, ops) => {
  const changes = [
    { op: "add", desired: secret("a") },
    { op: "update", desired: service("b"), live: service("b") },
    { op: "delete", live: service("c") },
  ];
  const selected = changes.filter(diffFilter(JSON.stringify(filter)));
  expect(selected.map(({ op }) => op).join(" ")).toBe(ops);
});

test.each(["t i -f - --raw", "t diff -f - -c --changes-yaml --mask=false"])(
  "%s prints no secret",
  async (line) => {
    const { stdout } = await kapp(line, { stdin });
    expect(stdout).toMatch(/password: "\*\*\*"/);
    expect(stdout).not.toContain("hunter2");
  },
);

test("tools diff lists what only one side has", async () => {
  expect(rowsOf(await kapp("t diff --file2 - --json", { stdin })).map(({ op }) => op)).toEqual(
    Array(3).fill("delete"),
  );
});

test("deploy-config prints a Config", async () => {
  expect((await kapp("deploy-config")).stdout).toMatch(
    /^---\napiVersion: kapp\.k14s\.io\/v1alpha1\nkind: Config\n/,
  );
});
