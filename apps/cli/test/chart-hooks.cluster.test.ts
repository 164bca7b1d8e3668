import { describe, expect, test } from "vitest";
import { deploying, job, NO_WRITE, object, testPod, withChart } from "./chart-support.ts";

/** The same objects without a chart, where rendering is not the point. */
async function withFile(context, text) {
  const app = await withChart(context, {});
  await app.write({ "a.yaml": text });
  return { ...app, deploy: () => app.succeeds("deploy -a shop -y -f @a.yaml") };
}
const coloured = (colour) => object("ConfigMap", "settings", `data: {colour: ${colour}}`);

describe.concurrent("hooks", () => {
  test("for a delete run around it, from what was stored, and go too", async (context) => {
    const user = job("before", "{helm.sh/hook: pre-delete}").replace(
      "image: busybox",
      "image: busybox, envFrom: [{configMapRef: {name: settings}}]",
    );
    const app = await withFile(context, coloured("red") + user + job("after", "{helm.sh/hook: post-delete}"));
    await app.deploy();
    expect(await app.live("Job", "before")).toBeUndefined();
    const { code, writes } = await app.watched("delete -a shop -y");
    // All but those to davit's own objects, and to whole collections.
    const own = writes
      .map(({ method, path }) => `${method} ${path}`)
      .filter((write) => write.endsWith("/settings") || !/davit\.|s$/.test(write))
      .map((write) => write.replace(/ .*\//, " "));
    expect([code, ...own.slice(0, 3)]).toEqual([0, "PATCH before", "DELETE settings", "PATCH after"]);
    expect(own.slice(3).sort()).toEqual(["DELETE after", "DELETE before"]);
    expect((await app.davit("list")).stderr).toContain("No apps");
    await app.succeeds("undo -a shop -y");
    expect([await app.live("ConfigMap", "settings"), await app.live("Job", "before")]).toEqual([
      expect.anything(),
      undefined,
    ]);
  });

  test("that fail before a delete stop it, until --no-hooks", async (context) => {
    const app = await withFile(
      context,
      coloured("red") + job("before", "{helm.sh/hook: pre-delete}", "exit 1"),
    );
    await app.deploy();
    expect(await app.davit("delete -a shop -y")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("--no-hooks"),
    });
    expect(await app.live("ConfigMap", "settings")).toBeDefined();
    await app.succeeds("delete -a shop -y --no-hooks");
    expect([await app.live("ConfigMap", "settings"), await app.live("Job", "before")]).toEqual([
      undefined,
      undefined,
    ]);
  });

  test("with SyncFail run after a failed deploy, and only then", async (context) => {
    const hooks =
      job("alarm", "{argocd.argoproj.io/hook: SyncFail}") +
      job("work", "{helm.sh/hook: post-upgrade}", "exit 1");
    const app = await withFile(context, coloured("red") + hooks);
    await app.deploy();
    expect(await app.live("Job", "alarm")).toBeUndefined();
    await app.write({ "a.yaml": coloured("blue") + hooks });
    expect((await app.davit("deploy -a shop -y -f @a.yaml --atomic")).code).toBe(1);
    expect([
      (await app.live("Job", "alarm")).status.succeeded,
      (await app.live("ConfigMap", "settings")).data.colour,
    ]).toEqual([1, "red"]);
  });

  test("for tests run on request, show their logs, and make no revision", async (context) => {
    const cleared = testPod("check", "echo all is well; exit {{ .Values.code | default 0 }}").replace(
      "test}",
      "test, helm.sh/hook-delete-policy: hook-succeeded}",
    );
    const app = await withChart(context, {
      "templates/a.yaml": coloured("red") + cleared + testPod("stays", "echo second"),
    });
    await app.deploy();
    for (const _ of [1, 2]) {
      const lines = (await app.succeeds("test -a shop")).trimEnd().split("\n");
      expect(lines.pop()).toMatch(/^Passed: Pod\/check .*, Pod\/stays /);
      // Each pod's log is a stream of its own, so either may arrive first.
      expect(lines.sort()).toEqual(["check main | all is well", "stays main | second"]);
    }
    expect(await app.watched(deploying())).toMatchObject(NO_WRITE);
    await app.deploy("--set code=1");
    expect(await app.davit("test -a shop")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("all is well"),
    });
    expect(JSON.parse(await app.succeeds("history -a shop -o json")).revisions).toHaveLength(2);
    await app.succeeds("delete -a shop -y");
    expect(await app.live("Pod", "stays")).toBeUndefined();
  });

  test("that Helm tolerates are tolerated", async (context) => {
    const odd =
      job("odd", "{helm.sh/hook: ' Pre-Install', helm.sh/hook-weight: first}") +
      job("never", "{helm.sh/hook: 'pre-install,someday'}");
    const twins =
      job("twin", "{helm.sh/hook: post-install}") + job("twin", "{helm.sh/hook: pre-upgrade}", "exit 1");
    const app = await withChart(context, { "templates/a.yaml": coloured("red") + odd + twins });
    await app.deploy();
    expect(
      (await Promise.all(["odd", "never", "twin"].map((name) => app.live("Job", name)))).map(Boolean),
    ).toEqual([true, false, true]);
    expect(await app.deploy()).toContain("No changes");
  });
});
