import { randomBytes } from "node:crypto";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { trimHistory } from "../src/index.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf } from "./support.ts";
import { broken, settings, stage, valued } from "./undo-support.ts";

const { claim, configMap, secret } = samples;
const dataIn = ({ changes }, name) => changes.find(({ ref }) => ref.name === name).desired.data;
const numbersOf = (revisions) => revisions.map(({ number }) => number);

const afterFailure = shared(async (context) => {
  const app = await stage(context, { user: {} });
  await app.deploy([settings("1"), secret("token")]);
  await app.deploy([settings("1"), secret("token")]);
  await app.deploy([settings("2"), configMap("unpruned")]);
  await failureOf(app.deploy([settings("2"), broken]));
  return app;
});

describe.concurrent("history", () => {
  test("notes when, who, what and the outcome of each run that changed something", async () => {
    const app = await afterFailure();
    const revisions = await app.history();
    expect(revisions).toMatchObject([
      { number: 1, action: "deploy", outcome: "succeeded", counts: { create: 2 } },
      {
        number: 2,
        outcome: "succeeded",
        changes: [/^delete Secret/, /^update /, /^create /].map((line) => expect.stringMatching(line)),
      },
      { number: 3, outcome: "failed", manifests: undefined },
    ]);
    expect(revisions[0].by).toMatch(/^system:serviceaccount:/);
    expect(revisions[0].startedAt <= revisions[0].finishedAt).toBe(true);
    expect(JSON.stringify(await app.get(configMap("davit.app.shop")))).not.toMatch(/hunter2|aHVudGVyMg/);
  });

  test("lists what was done, and not what was planned", async () => {
    const app = await afterFailure();
    expect((await app.history()).at(-1).counts).toEqual({ create: 1 });
  });

  test("is bounded, keeps the last good revision, and goes with the app", async (context) => {
    const app = await stage(context);
    const stored = async () => {
      const where = { namespace: app.namespace, labelSelector: "davit.dev/role=revision" };
      return (await app.admin.api.list("v1", "Secret", where)).map(({ metadata }) => metadata.name);
    };
    for (const value of "123") await app.deploy([settings(value)], { historyLimit: 2 });
    expect(numbersOf(await app.history())).toEqual([2, 3]);
    expect(await stored()).toHaveLength(2);

    for (const value of "45") await failureOf(app.deploy([settings(value), broken], { historyLimit: 2 }));
    expect(numbersOf(await app.history())).toEqual([3, 4, 5]);
    const kept = await trimHistory(app.cluster, { app: "shop", keep: 1 });
    expect(numbersOf(kept)).toEqual([3, 5]);
    expect(await stored()).toEqual(kept[0].manifests);

    await app.remove({ purge: true });
    expect(await app.state()).toEqual([]);
  });

  test("works past the size of one Secret", async (context) => {
    const app = await stage(context);
    const large = ["a", "b"].map((name) =>
      configMap(name, { noise: randomBytes(480_000).toString("base64") }),
    );
    await app.deploy([...large, settings("1")]);
    expect((await app.history())[0].manifests.length).toBeGreaterThan(1);
    await app.deploy([settings("2")]);
    const plan = await app.planRollback();
    expect(opsOf(plan)).toContain("create ConfigMap/b");
    expect(dataIn(plan, "b")).toEqual(large[1].data);
  });

  test("is off without rights to Secrets, which a deploy says and survives", async (context) => {
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["*"] }];
    const app = await stage(context, { user: { rules } });
    const events = [];
    await app.deploy([settings("1")], { onEvent: (event) => events.push(event) });
    await app.deploy([settings("2")]);
    expect(events.filter(({ type }) => type === "warning")).toMatchObject([
      { problem: { message: expect.stringMatching(/^History is off/) } },
    ]);
    expect((await failureOf(app.rollback())).code).toBe("NO_REVISION");
    await app.remove();
    expect(await app.recorded()).toBeUndefined();
  });
});

describe.concurrent("a rollback", () => {
  const added = ["a", "b", "c"].map((name) => configMap(name));
  const rolledBack = shared(async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1"), secret("token")]);
    await app.deploy([settings("2"), ...added, claim("data")], { wait: false });
    const [data] = await app.uids(claim("data"));
    const { planRollback, proxy } = await app.proxied();
    const planned = await planRollback();
    const refusal = await failureOf(app.rollback());
    const { deleted } = await app.rollback({ allowMassDelete: true });
    const after = {
      value: await app.value(),
      token: await app.get(secret("token")),
      uids: await app.uids(added, claim("data")),
      history: await app.history(),
    };
    return { app, data, planned, writesOfPlan: proxy.writes(), refusal, deleted, after };
  });

  test("is planned without a write", async () => {
    const { planned, writesOfPlan } = await rolledBack();
    expect(opsOf(planned)).toEqual([
      "delete ConfigMap/a",
      "delete ConfigMap/b",
      "delete ConfigMap/c",
      "update ConfigMap/settings",
      "hold PersistentVolumeClaim/data",
      "create Secret/token",
    ]);
    expect(writesOfPlan).toEqual([]);
  });

  test("brings back what was pruned, and prunes through the gate", async () => {
    const { after, data } = await rolledBack();
    expect(after.value).toBe("1");
    expect(after.token.data).toEqual({ password: btoa("hunter2") });
    expect(after.uids).toEqual([undefined, undefined, undefined, data]);
    expect(after.history.at(-1)).toMatchObject({ number: 3, action: "rollback", restores: 1 });
  });

  test("needs consent for a mass delete", async () => {
    const { refusal, deleted } = await rolledBack();
    expect(refusal.code).toBe("MASS_DELETE");
    expect(deleted).toHaveLength(3);
  });

  test("can be undone, and so can that undo", async () => {
    const { app } = await rolledBack();
    await app.undo();
    expect(await app.value()).toBe("2");
    await app.undo({ allowMassDelete: true });
    expect(await app.value()).toBe("1");
  });

  test.for([
    ["the last good revision after a failure", undefined, "2"],
    ["the revision that is named", 1, "1"],
  ])("goes to %s", async ([, to, value]) => {
    const plan = await (await afterFailure()).planRollback({ to });
    expect([plan.restores, dataIn(plan, "settings")]).toEqual([Number(value), { value }]);
  });

  test("goes to no revision that failed or does not exist", async () => {
    const { rollback } = await afterFailure();
    expect((await failureOf(rollback({ to: 3 }))).message).toContain("did not succeed");
    expect((await failureOf(rollback({ to: 9 }))).problems[0].hint).toBe("Choose one of 1, 2 with --to.");
  });

  test("to a revision that was about a part of the app keeps the rest", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1"), valued("rest", "1")]);
    await app.deploy([settings("2")], { prune: false });
    await app.deploy([settings("3"), valued("rest", "3")]);
    const plan = await app.planRollback();
    expect([dataIn(plan, "settings"), dataIn(plan, "rest")]).toEqual([{ value: "2" }, { value: "1" }]);
  });

  test("is refused, with nothing written, if a part of the revision is gone", async (context) => {
    const app = await stage(context);
    for (const value of "12") await app.deploy([settings(value)]);
    await app.admin.api.delete(app.placed(secret((await app.history())[0].manifests[0])));
    const { proxy, rollback } = await app.proxied();
    expect((await failureOf(rollback())).message).toContain("are gone");
    expect(proxy.writes()).toEqual([]);
  });
});
