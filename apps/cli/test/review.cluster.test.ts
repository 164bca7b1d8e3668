import { execFile } from "node:child_process";
import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { findBinary, podSpec, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { setUp } from "./app-support.ts";
import { fieldNames, manual, valuesOf } from "./schema.ts";
import { yamlOf } from "./support.ts";

const { claim, configMap, deployment, job, object, secret } = samples;
const input = (...manifests) => ({ stdin: yamlOf(manifests) });
const DEPLOY = "deploy -a shop -f - --yes";
const execute = promisify(execFile);

describe.concurrent("saved plans", () => {
  test("one is applied without a question, and only once", async ({ expect, onTestFinished }) => {
    const { davit, folder, get, watched } = await setUp({ onTestFinished });
    const saved = await watched("plan -a shop -f - --out @shop.plan -o json", input(secret("db")));
    expect(valuesOf(saved).map(({ type }) => type)).toEqual(["plan", "saved"]);
    expect(saved.stderr).toContain("values of Secrets");
    expect((await stat(join(folder, "shop.plan"))).mode & 0o777).toBe(0o600);
    expect(saved.writes).toEqual([]);

    expect((await davit("apply @shop.plan")).stdout).toMatch(/create +Secret\/db.*Done: 1 created/s);
    expect(await get(secret("db"))).toBeDefined();
    expect(await watched("apply @shop.plan")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("has changed"),
      writes: [],
    });
  });

  test("a group's is saved, and a mass delete only with consent", async ({ expect, onTestFinished }) => {
    const { davit, folder, write } = await setUp({ onTestFinished });
    const all = ["a", "b", "c", "d"].map((name) => configMap(name));
    await write({ "apps/one/a.yaml": all });
    await davit("group plan -g all -d @apps --out @first.plan");
    expect((await davit("apply @first.plan")).stdout).toMatch(/^Group all.* of all-one.*Done: 4 created/s);
    await write({ "apps/one/a.yaml": all.slice(0, 1) });
    expect(await davit("group plan -g all -d @apps --out @second.plan")).toMatchObject({ code: 1 });
    await expect(stat(join(folder, "second.plan"))).rejects.toThrow("ENOENT");
  });

  test("a reader gets an approximate plan, which is not saved", async ({ expect, onTestFinished }) => {
    const { admin, davit, namespace } = await setUp({ onTestFinished });
    await davit(DEPLOY, input(configMap("a", { value: "old" })));
    const binding = object(
      "rbac.authorization.k8s.io/v1",
      "RoleBinding",
      { name: "reader", namespace },
      {
        roleRef: { kind: "ClusterRole", name: "view" },
        subjects: [{ kind: "User", name: "reader" }],
      },
    );
    await admin.api.create(binding);
    const plan = (flags) =>
      davit(`plan -a shop -f - --as reader ${flags}`, input(configMap("a", { value: "new" })));
    await expect
      .poll(() => plan("--exit-code"))
      .toMatchObject({ code: 2, stdout: expect.stringMatching(/Approximate.*value: new/s) });
    expect(valuesOf(await plan("-o json"))).toMatchObject([{ approximate: true }]);
    expect((await plan("-o markdown")).stdout).toMatch(/^### .*> Approximate/s);
    expect(await plan("--out @shop.plan")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("forbidden"),
    });
  });
});

describe.concurrent("going back", () => {
  test("a rollback brings back what was pruned, and history tells it", async ({ expect, onTestFinished }) => {
    const { davit, get, watched } = await setUp({ onTestFinished });
    await davit(DEPLOY, input(configMap("a"), configMap("steady")));
    await davit(DEPLOY, input(configMap("b"), configMap("steady")));
    expect(await watched("rollback -a shop --dry-run")).toMatchObject({
      stdout: expect.stringMatching(/Returns to revision 1.*delete +ConfigMap\/b/s),
      writes: [],
    });
    expect(await davit("rollback -a shop --to 1 --yes --history-limit 2")).toMatchObject({ code: 0 });
    expect(await get(configMap("a"))).toBeDefined();
    expect((await davit("history -a shop")).stdout).toMatch(
      /^3 .* rollback to 1 +succeeded +yes +yes +delete ConfigMap\/b/m,
    );
    expect(valuesOf(await davit("history -a shop -o json"))).toMatchObject([
      { revisions: [{ number: 2 }, { number: 3 }] },
    ]);
  });

  const crashing = deployment("web", { pod: podSpec("crashing", { logs: ["no database"] }) });

  test("a crash loop explains itself, and --atomic undoes it", async ({ expect, onTestFinished }) => {
    const { davit, get } = await setUp({ onTestFinished });
    await davit(DEPLOY, input(configMap("a")));
    const { code, stderr } = await davit(
      `${DEPLOY} --atomic --grace 500ms --allow-mass-delete`,
      input(crashing),
    );
    expect(code).toBe(1);
    expect(stderr).toMatch(/--atomic undoes it.*error: Deployment\/web.*Pod web-.*\| no database/s);
    expect(stderr).toMatch(
      /created: Deployment\/web.*not done: ConfigMap\/a.*undone, back to revision 1\.\n$/s,
    );
    expect(await get(crashing)).toBeUndefined();
  });

  test("in JSON, so does its error", async ({ expect, onTestFinished }) => {
    const { davit } = await setUp({ onTestFinished });
    const values = valuesOf(await davit(`${DEPLOY} --grace 500ms -o json`, input(crashing)));
    expect(values.slice(-2)).toMatchObject([
      { type: "failed" },
      {
        type: "error",
        problems: [{ diagnosis: { pods: [{ logs: ["no database"] }] } }],
        result: { applied: [{}] },
      },
    ]);
  });
});

describe.concurrent("looking at an app", () => {
  const saying = (name, ...logs) => deployment(name, { pod: podSpec("ready", { logs }) });

  test("logs are chosen by pod, container and length, and followed", async ({ expect, onTestFinished }) => {
    const { davit } = await setUp({ onTestFinished });
    await davit(DEPLOY, input(saying("api", "a1", "a2"), saying("web", "w1", "w2")));
    expect((await davit("logs -a shop -p web --tail 1")).stdout).toMatch(/^web-\S+ main \| w2\n$/);
    expect(await davit("logs -a shop -c other")).toMatchObject({
      stdout: "",
      stderr: expect.stringContaining("No log lines"),
    });

    const stopper = new AbortController();
    const onOutput = ({ stdout }) => stdout.includes('"late"') && stopper.abort();
    const following = davit("logs -a shop -f -p new -o json", { signal: stopper.signal, onOutput });
    expect(
      (
        await davit(
          "deploy -a shop -f - --yes --logs",
          input(saying("new", "late"), saying("web", "w1", "w2")),
        )
      ).stderr,
    ).toContain("main | late");
    expect(valuesOf(await following)).toMatchObject([{ type: "log", line: "late" }]);
  });

  test("a whole life fits the documented schema", async ({ expect, onTestFinished }) => {
    const { admin, davit, namespace } = await setUp({ onTestFinished });
    const json = async (line, options) => valuesOf(await davit(`${line} -o json`, options));
    const hook = job({ name: "migrate", annotations: { "helm.sh/hook": "pre-upgrade" } });
    const kept = secret({ name: "kept", annotations: { "davit.dev/keep": "true" } });
    await json(
      DEPLOY,
      input(configMap("a"), configMap("old"), saying("web", "one"), claim("data"), kept, hook),
    );
    await admin.api.request("PATCH", `/api/v1/namespaces/${namespace}/configmaps/a?fieldManager=editor`, {
      body: { data: { key: "edited" } },
      contentType: "application/merge-patch+json",
    });
    const [plan, ...rest] = await json(
      `${DEPLOY} --allow-mass-delete`,
      input(configMap("a"), saying("web", "two"), hook),
    );
    const changes = Object.fromEntries(plan.changes.map((change) => [change.ref.name, change]));
    expect(changes).toMatchObject({
      a: { drift: true, overrides: [{ manager: "editor" }] },
      web: { restarts: true },
      migrate: { hook: { phase: "pre" } },
      old: { op: "delete", reason: "pruned" },
    });
    expect(changes.web.drift).toBeUndefined();
    expect(rest.at(-1)).toMatchObject({ type: "result", held: [{}], released: [{}] });
    expect(await json("list")).toMatchObject([{ apps: [{ latest: { number: 2 } }] }]);
    expect(await json("status -a shop")).toMatchObject([{ type: "status" }]);
    expect((await davit("status -a shop")).stdout).toMatch(
      /\n {2}└ Pod\/web-.*Claim\/data +held .*holds data/s,
    );
    expect(await json("forget -a shop pvc --dry-run")).toMatchObject([{ action: "forget" }]);
    expect(await json("group delete -g none --dry-run")).toMatchObject([{ group: "none", apps: [] }]);
    expect([...fieldNames].filter((name) => !new RegExp(`[\`"]${name}[\`"]`).test(manual))).toEqual([]);
  });

  test("--debug logs requests without the token, and a warning shows once", async ({
    expect,
    onTestFinished,
  }) => {
    const { davit } = await setUp({ onTestFinished });
    const outdated = { pod: { nodeSelector: { "beta.kubernetes.io/os": "linux" } }, spec: { replicas: 0 } };
    const { stderr } = await davit(
      `${DEPLOY} --debug`,
      input(...["a", "b"].map((name) => samples.deployment(name, outdated))),
    );
    expect(stderr).toMatch(/^debug: PATCH \S+\/deployments\S* 201 \d+ms$/m);
    expect(stderr.match(/^warning: .*deprecated/gm)).toHaveLength(1);
    expect((await davit("list --debug --token hunter2")).stderr).not.toContain("hunter2");
  });
});

test("the built program adopts a Helm release, and kustomize goes on from there", async ({ expect }) => {
  const { admin, davit, folder, namespace, startProxy, uids, write } = await setUp();
  const [helm, kustomize] = await Promise.all([findBinary("helm"), findBinary("kustomize")]);
  await write({
    "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "chart/templates/a.yaml": [configMap("a")],
    "base/a.yaml": [configMap("a", { key: "new" })],
    "base/kustomization.yaml": "resources: [a.yaml]\n",
  });
  const through = ({ kubeconfig }) => ({ cwd: folder, env: { HOME: folder, KUBECONFIG: kubeconfig } });
  await execute(helm, ["install", "web", "./chart", "-n", namespace], through(admin));
  const before = await uids([configMap("a")]);
  const proxy = await startProxy();

  const bin = fileURLToPath(new URL("../bin/davit.js", import.meta.url));
  const line = `adopt -a shop --from helm:web --from-namespace ${namespace}`;
  const { stdout } = await execute(
    process.execPath,
    [bin, ...line.split(" "), "--dry-run", "-n", namespace],
    through(proxy),
  );
  expect(stdout).toMatch(/Takes over Helm.*import +ConfigMap\/a.*delete +Secret\/sh\.helm/s);
  expect(proxy.writes()).toEqual([]);
  expect(valuesOf(await davit(`${line} --yes -o json`)).map(({ type }) => type)).toEqual([
    "plan",
    "imported",
    "retired",
    "result",
  ]);
  const deployed = await davit("deploy -a shop -k @base --yes --preflight PermissionValidation", {
    env: { PATH: dirname(kustomize) },
  });
  expect(deployed.stdout).toContain("Done: 1 updated");
  expect(await uids([configMap("a")])).toEqual(before);
});
