import { existsSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { SHORT_LIVED } from "../../apps/cli/test/chart-support.ts";
import { davit } from "../../apps/cli/test/support.ts";
import { findBinary, samples, sharedCluster } from "../../packages/testkit/src/index.ts";
import { scratchFolder, writeFiles } from "../support.ts";
import { runAction, startApi } from "./github.ts";

const scratch = await scratchFolder();
const programs = await Promise.all(["helm", "kustomize"].map((name) => findBinary(name)));

const settings = (name, value = "1") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name },
  data: { value },
});

async function setUp(context, files = { "app/a.json": settings("a") }) {
  const cluster = sharedCluster();
  const namespace = await cluster.createNamespace();
  const workspace = await writeFiles(join(scratch, namespace), files);
  const { url, comments } = await startApi(context);
  const PATH = [...programs.map(dirname), process.env.PATH].join(delimiter);
  const env = { ...SHORT_LIVED, GITHUB_API_URL: url, KUBECONFIG: cluster.kubeconfig, PATH };
  const run = (inputs, options) =>
    runAction(workspace, { app: "shop", namespace, files: "app", ...inputs }, { env, ...options });
  return {
    namespace,
    workspace,
    env,
    comments,
    run,
    async succeeds(inputs, options) {
      const result = await run(inputs, options);
      expect(result.failed, result.log).toBe(false);
      return result;
    },
    live: (name, apiVersion = "v1", kind = "ConfigMap") =>
      cluster.api.get({ apiVersion, kind, metadata: { name, namespace } }),
  };
}

const MERGE = { event: "push" };

test.concurrent("a pull request gets one comment, a summary and a page, and its merge deploys", async (context) => {
  const { comments, succeeds, run, live } = await setUp(context, {
    "app/a.json": settings("a"),
    "more b.json": settings("b"),
  });
  const both = { files: "app\n  more b.json\n" };
  const { summary, artifacts } = await succeeds(both);
  const [[name, page]] = Object.entries(artifacts);
  expect(summary).toContain("2 to create");
  expect(summary).toContain(`c0ffee · [The plan as a page](https://github.example/artifacts/${name})`);
  expect(page).toMatch(/^<!doctype html>.*ConfigMap/is);
  expect(comments.map(({ body }) => body)).toEqual([expect.stringContaining(summary.trim())]);
  expect(await live("a")).toBeUndefined();

  await succeeds({ ...both, "deploy-args": "--atomic", "fail-on": "any" }, MERGE);
  expect((await live("b")).data).toEqual({ value: "1" });

  // Others' comments come first, and one of them has the marker.
  const stranger = { user: { login: "stranger", type: "User" }, body: comments[0].body };
  comments.unshift(...Array.from({ length: 100 }, (_, index) => ({ ...stranger, id: index + 1 })));
  const risky = await run({ "fail-on": "scale-to-zero,delete" });
  expect(risky.failed).toBe(true);
  expect(Object.keys(risky.artifacts)).toEqual([name]);
  expect(comments.filter(({ body }) => body !== stranger.body)).toMatchObject([
    { id: 0, body: expect.stringMatching(/The plan is refused.*\*\*delete\*\* <code>ConfigMap\/b/s) },
  ]);
  expect(comments).toHaveLength(101);
});

test.concurrent("a deploy has no consent but those in args", async (context) => {
  const { namespace, workspace, env, succeeds, run, live } = await setUp(context);
  await davit(["deploy", "-a", "shop", "-n", namespace, "-f", join(workspace, "app"), "-y"], { env });
  await writeFiles(workspace, { "app/a.json": settings("other") });

  expect(await run({}, MERGE)).toMatchObject({
    failed: true,
    log: expect.stringContaining("--allow-mass-delete"),
  });
  expect(await live("a")).toBeDefined();
  await succeeds({ args: "--allow-mass-delete" }, MERGE);
  expect(await live("a")).toBeUndefined();
});

test.concurrent("it deploys a chart and a kustomization from a working directory", async (context) => {
  const { succeeds, live } = await setUp(context, {
    "in/chart/Chart.yaml": { apiVersion: "v2", name: "shop", version: "1.0.0" },
    "in/chart/templates/a.yaml": settings("a", "{{ .Values.first }} {{ .Values.second }}"),
    "in/prod.yaml": { first: "one" },
    "in/overlay/kustomization.yaml": { resources: ["b.json"], namePrefix: "prod-" },
    "in/overlay/b.json": settings("b"),
  });
  const inputs = { files: "", chart: "./chart", values: "prod.yaml", kustomize: "overlay" };
  await succeeds({ ...inputs, args: "--set=second=$(echo two); 'x'", "working-directory": "in" }, MERGE);
  expect((await live("a")).data.value).toBe("one $(echo two); 'x'");
  expect(await live("prod-b")).toBeDefined();
});

test.concurrent("it plans and deploys a project's environment", async (context) => {
  const { namespace, workspace, env, comments, succeeds, live } = await setUp(context);
  const environments = { prod: { clusters: [{ context: "davit-test" }] } };
  const apps = { web: { namespace, files: ["../app"] } };
  await writeFiles(workspace, { "infra/davit.yaml": { project: "shop", namespace, environments, apps } });
  await davit(["pin", "-e", "prod", "--project", join(workspace, "infra")], { env });

  const inputs = { app: "", namespace: "", files: "", environment: "prod", project: "infra" };
  await succeeds(inputs);
  expect(comments[0].body).toMatch(/prod.*1 to create/s);
  await succeeds(inputs, MERGE);
  expect(await live("a")).toBeDefined();
});

test.concurrent("a cancelled deploy stops cleanly", async (context) => {
  const web = samples.deployment("web", { behaviour: "unready" });
  const { run, live } = await setUp(context, { "app/web.json": web });
  let step;
  const running = run({}, { ...MERGE, onStep: (child) => (step = child) });
  await context.expect.poll(() => live("web", "apps/v1", "Deployment")).toBeDefined();
  step.kill("SIGINT");
  expect(await running).toMatchObject({
    failed: true,
    log: expect.stringMatching(/Stopping.*interrupted/is),
  });
});

test.concurrent("a refused command line or a broken file is a failed plan, with one comment for each job of a matrix", async (context) => {
  const { workspace, comments, run } = await setUp(context);
  const jobFor = (region) => ({ token: "personal", matrix: { region } });
  for (const region of ["eu", "us"]) {
    const result = await run({ args: "--nonsense $(touch ran)" }, jobFor(region));
    expect(result).toMatchObject({ failed: true, log: expect.stringContaining("--nonsense") });
    expect(result.artifacts).toEqual({});
  }
  expect(comments.map(({ body }) => body.includes("The plan failed"))).toEqual([true, true]);
  expect(existsSync(join(workspace, "ran"))).toBe(false);

  await writeFiles(workspace, { "app/a.json": "{" });
  expect((await run({}, jobFor("eu"))).failed).toBe(true);
  expect(comments.map(({ body }) => /The plan failed.*app\/a\.json/s.test(body))).toEqual([true, false]);
});

test.concurrent.for([
  [{}, { event: "push", ref: "refs/heads/topic" }, "set the input command"],
  [{}, { event: "pull_request_target" }, "set the input command"],
  [{ command: "delete" }, MERGE, "Write plan or deploy"],
  [{ namespace: "" }, MERGE, "Give the inputs app and namespace"],
])("%j on %j is refused", async ([inputs, options, message], context) => {
  const { run, live } = await setUp(context);
  expect(await run(inputs, options)).toMatchObject({ failed: true, log: expect.stringContaining(message) });
  expect(await live("a")).toBeUndefined();
});
