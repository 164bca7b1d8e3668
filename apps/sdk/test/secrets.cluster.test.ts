import { createHash } from "node:crypto";
import { inspect } from "node:util";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { formatDiff, reportOf, status } from "../src/index.ts";
import { shared } from "./shared-support.ts";
import { failureOf, folderWith, opsOf, proxied, setUp } from "./support.ts";
import { base64, changeOf, config } from "./writing-support.ts";

const { configMap, secret } = samples;
const [OLD, NEW, NUMBER] = ["old-swordfish", "new-open-sesame", "73914628"];
const withValue = (password, fields) => ({ ...secret("db", { password }), ...fields });

/** Looks through all that a program could log, causes and hidden properties included. */
function expectNoValueIn(...things) {
  const text = inspect(things, {
    depth: null,
    maxStringLength: null,
    maxArrayLength: null,
    showHidden: true,
  });
  const hash = (value) => createHash("sha256").update(value).digest("hex").slice(0, 16);
  const spellings = [OLD, NEW, NUMBER].flatMap((value) => [value, base64(value), hash(value)]);
  expect(spellings.filter((spelling) => text.includes(spelling))).toEqual([]);
}

/** Deploys, and returns the plan and all that was told about the run. Only a plan's manifests may hold values. */
async function told(app, resources, options) {
  const events = [];
  const { plan, ...result } = await app.deploy(resources, {
    ...options,
    onEvent: (event) => events.push(event),
  });
  const bare = {
    ...plan,
    apps: plan.apps.map((app) => ({ ...app, snapshot: null })),
    changes: plan.changes.map((change) => ({ ...change, desired: null, rebased: null })),
  };
  const diffs = plan.changes.map(({ diff }) => diff && formatDiff(diff));
  return {
    plan,
    output: [result, reportOf(plan), bare, diffs, events.filter(({ type }) => type !== "planned")],
  };
}

test("a Secret's whole life shows no value, and stores none beside it", async () => {
  const app = await setUp({ proxy: true });
  const steps = {
    create: [withValue(OLD)],
    update: [withValue(NEW)],
    recreate: [withValue(OLD, { type: "example.com/other" })],
    delete: [],
  };
  for (const [op, secrets] of Object.entries(steps)) {
    const { plan, output } = await told(app, [configMap("settings"), ...secrets], { recreate: true });
    expect(opsOf(plan)).toContain(`${op} Secret/db`);
    const stored = await app.admin.api.list("v1", "ConfigMap", app);
    expectNoValueIn(
      output,
      stored,
      (await app.get(secret("db")))?.metadata,
      await status(app.cluster, { app: "shop" }),
    );
  }
  expectNoValueIn(app.proxy.requests.filter(({ path }) => !path.includes("/secrets")));
});

test("the record is the same whatever the value, so it confirms no guess", async () => {
  const app = await setUp();
  const recordAfter = async (password) => {
    await app.deploy([withValue(password)]);
    const { history, ...record } = JSON.parse(
      (await app.get(configMap("davit.app.shop"))).data["record.json"],
    );
    // The time and the random name of the revision's Secret differ anyway.
    return [record, { ...history.at(-1), number: 0, startedAt: 0, finishedAt: 0, manifests: 0, journal: 0 }];
  };
  await recordAfter(OLD);
  expect(await recordAfter(NEW)).toEqual(await recordAfter(OLD));
});

test("a diff says which keys change", async () => {
  const app = await setUp();
  await app.deploy([secret("db", { same: OLD, changed: OLD, dropped: OLD })]);
  const { plan, output } = await told(app, [secret("db", { same: OLD, changed: NEW, added: NEW })]);
  const fields = changeOf(plan, "db").fields.map(({ op, path }) => `${op} ${path.at(-1)}`);
  expect(fields.sort()).toEqual(["add added", "change changed", "remove dropped"]);
  expectNoValueIn(output);
});

test("kubectl's copy of a Secret is masked while it is adopted, and then gone", async () => {
  const app = await setUp();
  const annotations = {
    "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(app.placed(withValue(OLD))),
  };
  const applied = secret({ name: "db", annotations }, { password: OLD });
  await app.admin.api.create(app.placed(applied), { manager: "kubectl-client-side-apply" });
  const { output } = await told(app, [withValue(NEW)]);
  expectNoValueIn(output, (await app.get(secret("db"))).metadata);
});

test("a Secret that is held or released shows no value", async () => {
  const app = await setUp();
  await app.admin.api.create(app.placed(withValue(OLD)));
  const kept = secret({ name: "kept", annotations: { "davit.dev/keep": "true" } }, { password: NEW });
  await app.deploy([withValue(OLD), kept]);
  const { plan, output } = await told(app, [configMap("settings")]);
  expect(opsOf(plan)).toEqual(expect.arrayContaining(["hold Secret/db", "release Secret/kept"]));
  expectNoValueIn(output, await failureOf(app.remove()));
});

const deployed = shared(async (context) => {
  const app = await setUp(context);
  await app.deploy([withValue(OLD)]);
  return app;
});

test.each([
  ["an immutable field", `type: example.com/other\nstringData: {password: ${NEW}}`],
  ["bad base64", `data: {password: ${NEW}}`],
  ["a number", `stringData: {password: ${NUMBER}}`],
  ["a value in place of the map", `stringData: ${NEW}`],
  ["a misspelt field on the value's line", `stringdata: {password: ${NEW}}`],
  ["a bad key", `stringData: {not valid: ${NEW}}`],
  ["a repeated key", `stringData: {password: ${OLD}, password: ${NEW}}`],
  ["a syntax error", `stringData: {password: "${NEW}}`],
  [
    "a Docker config that is no JSON",
    `type: kubernetes.io/dockerconfigjson\nstringData: {.dockerconfigjson: ${NEW}}`,
  ],
])("the error for %s shows no value", async (_what, content) => {
  const app = await deployed();
  const files = [
    await folderWith({ "db.yaml": `apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n${content}\n` }),
  ];
  const error = await failureOf(app.deploy(undefined, { files }));
  expect(error.problems[0].source.file).toContain("db.yaml");
  expectNoValueIn(error);
});

test.each([
  ["dry run", true],
  ["write", false],
])("a refusal of the %s that quotes the new value is masked", async (_when, during) => {
  const app = await proxied(await deployed());
  const refusal = { status: 400, message: `denied by policy: ${NEW} (${base64(NEW)}) is too weak` };
  app.proxy.intercept(({ method, path, dryRun }) =>
    method === "PATCH" && path.includes("/secrets/") && dryRun === during ? refusal : undefined,
  );
  const events = [];
  const error = await failureOf(app.deploy([withValue(NEW)], { onEvent: (event) => events.push(event) }));
  expect(error.message).toContain("is too weak");
  expectNoValueIn(
    error,
    events.filter(({ type }) => type !== "planned"),
  );
});

test("a Config masks the fields of other kinds", async () => {
  const app = await setUp();
  const mask = config({ diffMaskRules: [{ path: ["data"], resourceMatchers: [{ allMatcher: {} }] }] });
  for (const key of [OLD, NEW])
    expectNoValueIn((await told(app, [configMap("settings", { key }), mask])).output);
});
