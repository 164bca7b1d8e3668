import { compareText } from "@davit/core";
import { podSpec, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { streamDeployLogs } from "../src/run/deploy-logs.ts";
import { inspect, logs, status } from "../src/index.ts";
import { shared } from "./shared-support.ts";
import { failureOf, proxied, setUp } from "./support.ts";

const { configMap, deployment, job, object } = samples;
const app = "shop";
const saying = (name, ...lines) => deployment(name, { pod: podSpec("ready", { logs: lines }) });
const podSaying = (named, ...lines) =>
  object("v1", "Pod", named, { spec: podSpec("ready", { logs: lines }) });
const outline = (objects) =>
  objects.flatMap(({ ref, children }) => [ref.kind, ...outline(children).map((line) => ` ${line}`)]);

async function read(cluster, options, lines = []) {
  for await (const { line } of logs(cluster, options)) lines.push(line);
  return lines;
}

function follow(cluster, options) {
  const stopper = new AbortController();
  const lines = [];
  const done = read(cluster, { ...options, follow: true, signal: stopper.signal }, lines);
  const stop = () => {
    stopper.abort();
    return done;
  };
  return { lines, stop };
}

describe.concurrent("logs", () => {
  test("following shows each run of a restarting container once", async ({ expect, onTestFinished }) => {
    const { cluster, deploy, admin, namespace } = await setUp({ onTestFinished });
    // A request cannot name a run, so a run must outlast the lag of the pod's status on a busy machine.
    const spec = podSpec("crashing", { script: "echo up; sleep 4; echo down; exit 1" });
    await deploy([object("v1", "Pod", "web", { spec })], { wait: false });
    const { lines, stop } = follow(cluster, { app });
    await expect.poll(() => lines.length).toBeGreaterThanOrEqual(5);
    await stop();
    expect(lines.slice(0, 5)).toEqual(["up", "down", "up", "down", "up"]);
    const restarts = async () =>
      (await admin.api.list("v1", "Pod", { namespace }))[0].status.containerStatuses[0].restartCount;
    await expect.poll(restarts, { interval: 200 }).toBeGreaterThanOrEqual(2);
  });

  const running = shared(async (context) => {
    const shop = await setUp(context);
    await shop.deploy([
      podSaying({ name: "api-0", labels: { app: "api" } }, "a1", "a2"),
      saying("web", "w1", "w2"),
    ]);
    await shop.deploy([podSaying({ name: "stranger", labels: { app: "stranger" } }, "s1")], { app: "other" });
    return shop;
  });

  test("are those of the app's pods, or of a selector's", async ({ expect }) => {
    const { cluster, namespace } = await running();
    expect(await read(cluster, { app })).toEqual(["a1", "a2", "w1", "w2"]);
    expect(await read(cluster, { app, lines: 1, pods: (pod) => pod.metadata.labels.app === "web" })).toEqual([
      "w2",
    ]);
    expect(await read(cluster, { app, containers: (name) => name !== "main" })).toEqual([]);
    expect(await read(cluster, { selector: "app=stranger", namespaces: [namespace] })).toEqual(["s1"]);
  });

  test("one that cannot be read hides no other, and is not passed over", async ({
    expect,
    onTestFinished,
  }) => {
    const { cluster, proxy } = await proxied({ ...(await running()), onTestFinished });
    proxy.intercept(({ path }) => (/\/api-.*\/log$/.test(path) ? { status: 403 } : undefined));
    const lines = [];
    expect(await failureOf(read(cluster, { app }, lines))).toMatchObject({ code: "FORBIDDEN" });
    expect(lines).toEqual(["w1", "w2"]);
    expect(await failureOf(read(cluster, { app, follow: true }))).toMatchObject({ code: "FORBIDDEN" });
  });

  test("following picks up new pods and new workloads", async ({ expect, onTestFinished }) => {
    const { cluster, deploy } = await setUp({ onTestFinished });
    await deploy([saying("web", "old 1", "old 2")]);
    const { lines, stop } = follow(cluster, { app, lines: 1 });
    await expect.poll(() => lines).toEqual(["old 2"]);
    await deploy([podSaying("stranger", "no")], { app: "other" });
    await deploy([
      saying("web", "new 1", "new 2"),
      job("task", { pod: podSpec("succeeding", { logs: ["task"] }) }),
    ]);
    await expect.poll(() => lines.toSorted(compareText)).toEqual(["new 1", "new 2", "old 2", "task"]);
    await stop();
  });

  test("following resumes a cut log at the next line", async ({ expect, onTestFinished }) => {
    const shop = await setUp({ onTestFinished });
    await shop.deploy([
      object("v1", "Pod", "web", { spec: podSpec("ready", { script: "seq 100; sleep 86400" }) }),
    ]);
    const { cluster, proxy } = await proxied({ ...shop, onTestFinished });
    const faults = ["cut-body", "cut-body"];
    proxy.intercept(({ path }) => (path.endsWith("/log") ? faults.shift() : undefined));
    const { lines, stop } = follow(cluster, { app });
    await expect.poll(() => lines.at(-1)).toBe("100");
    await stop();
    expect(lines).toEqual(Array.from({ length: 100 }, (_, index) => String(index + 1)));
    expect(proxy.requests.findLast(({ path }) => path.endsWith("/log")).query).toHaveProperty("sinceTime");
  });
});

describe.concurrent("the logs of a deploy", () => {
  const ASKS = "kapp.k14s.io/deploy-logs";
  function annotated(workload, value) {
    const { template } = workload.spec;
    const metadata = { ...template.metadata, annotations: { [ASKS]: value } };
    return { ...workload, spec: { ...workload.spec, template: { ...template, metadata } } };
  }
  const migrate = job("migrate", { pod: podSpec("succeeding", { logs: ["first", "last"] }) });

  /** What is shown of one deploy of a short Job, through each of these faults. */
  const despite = shared(async (context) => {
    const shop = { ...(await setUp(context)), ...context };
    const resources = [annotated(migrate, ""), podSaying("web", "quiet")];
    async function through(fault, planned, options) {
      const { cluster, proxy } = await proxied(shop);
      proxy.intercept(fault);
      const [lines, warnings] = [[], []];
      const stream = await streamDeployLogs(cluster, planned, {
        ...options,
        onLog: ({ line }) => lines.push(line),
        onWarning: (problem) => warnings.push(problem),
      });
      return { lines, warnings, stream };
    }
    const stuck = ({ path, watch }) => (watch && path.endsWith("/pods") ? new Promise(() => {}) : undefined);
    const forbidding =
      (ending) =>
      ({ path }) =>
        path.endsWith(ending) ? { status: 403 } : undefined;
    const jobAlone = await shop.plan([migrate]);
    const shown = {
      stuckWatch: await through(stuck, await shop.plan(resources)),
      "/pods": await through(forbidding("/pods"), jobAlone, { logs: "all" }),
      "/log": await through(forbidding("/log"), jobAlone, { logs: "all" }),
    };
    await shop.deploy(resources, { logs: "none" });
    await Promise.all(Object.values(shown).map(({ stream }) => stream.stop()));
    return shown;
  });

  test("cost no request unless they are asked for", async ({ expect, onTestFinished }) => {
    const { cluster, plan, proxy } = await setUp({ onTestFinished, proxy: true });
    const [plain, wanted] = await Promise.all([plan([migrate]), plan([annotated(migrate, "")])]);
    proxy.reset();
    await (await streamDeployLogs(cluster, plain, { onLog() {} })).stop();
    await (await streamDeployLogs(cluster, wanted, { logs: "none", onLog() {} })).stop();
    expect(proxy.requests).toEqual([]);
  });

  test("hold a short Job's last lines, even if no watch ever told of its pod", async ({ expect }) => {
    expect((await despite()).stuckWatch.lines).toEqual(["first", "last"]);
  });

  test.for(["/pods", "/log"])(
    "fail no run if %s is forbidden, and say so once",
    async (ending, { expect }) => {
      expect((await despite())[ending]).toMatchObject({ lines: [], warnings: [{ code: "FORBIDDEN" }] });
    },
  );

  const VALUES = ["for-new", "for-existing", "for-new-or-existing"];
  const asking = (age) =>
    VALUES.map((value) =>
      podSaying({ name: `${age}-${value}`, annotations: { [ASKS]: value } }, `${age} ${value}`),
    );

  /** The lines that each mode shows of one deploy, while another app starts pods that ask too. */
  const shown = shared(async (context) => {
    const { cluster, deploy, plan } = await setUp(context);
    await deploy(asking("old"), { logs: "none" });
    const resources = [...asking("old"), ...asking("new"), saying("plain", "plain")];
    const planned = await plan(resources);
    const lines = { annotated: [], all: [] };
    const streams = await Promise.all(
      Object.keys(lines).map((mode) =>
        streamDeployLogs(cluster, planned, { logs: mode, onLog: ({ line }) => lines[mode].push(line) }),
      ),
    );
    const stranger = annotated(saying("stranger", "stranger"), "for-new-or-existing");
    await deploy([stranger], { app: "other", logs: "none" });
    await deploy(resources, { logs: "none" });
    await Promise.all(streams.map((stream) => stream.stop()));
    return lines;
  });

  test.for([
    { value: "for-new", ages: ["new"] },
    { value: "for-existing", ages: ["old"] },
    { value: "for-new-or-existing", ages: ["new", "old"] },
  ])("with $value are those of the pods that are $ages", async ({ value, ages }, { expect }) => {
    const lines = (await shown()).annotated.filter((line) => line.endsWith(` ${value}`));
    expect(lines.sort(compareText)).toEqual(ages.map((age) => `${age} ${value}`));
  });

  test("are not those of a pod that does not ask, or of another app", async ({ expect }) => {
    expect((await shown()).annotated.filter((line) => !/^(old|new) /.test(line))).toEqual([]);
  });

  test("with all are those of every pod of the app", async ({ expect }) => {
    const every = ["old", "new"].flatMap((age) => VALUES.map((value) => `${age} ${value}`));
    expect((await shown()).all.toSorted(compareText)).toEqual([...every, "plain"].sort(compareText));
  });
});

describe.concurrent("inspect and status", () => {
  test("show objects down to their pods, and status leaves out empty ReplicaSets", async ({
    expect,
    onTestFinished,
  }) => {
    const { cluster, deploy } = await setUp({ onTestFinished });
    await deploy([configMap("settings"), saying("web", "one")]);
    await deploy([configMap("settings"), saying("web", "two")]);
    const tree = async () => outline((await status(cluster, { app })).objects);
    await expect.poll(tree, { interval: 500 }).toEqual(["ConfigMap", "Deployment", " ReplicaSet", "  Pod"]);

    const { objects } = await inspect(cluster, { app });
    expect(outline(objects).sort()).toEqual([
      "  Pod",
      " ReplicaSet",
      " ReplicaSet",
      "ConfigMap",
      "Deployment",
    ]);
    expect(objects[0]).toMatchObject({ live: { data: { key: "value" } }, readiness: { state: "ready" } });
  });

  test("an unknown app is not an empty one", async ({ expect, onTestFinished }) => {
    const { cluster } = await setUp({ onTestFinished });
    for (const call of [inspect, read])
      expect(await failureOf(call(cluster, { app }))).toMatchObject({ code: "APP_NOT_FOUND" });
  });
});
