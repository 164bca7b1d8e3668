import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { planRollback } from "../../src/index.ts";
import { annotated, eventually } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf } from "../support.ts";
import {
  anchor,
  ATOMIC,
  broken,
  brokenLast,
  earlier,
  hook,
  migration,
  ROLLED_BACK,
  settings,
  stage,
} from "../undo-support.ts";

const { configMap } = samples;
const other = configMap("other");

describe.concurrent("in a group", () => {
  test("an undo works after an object has moved, and a rollback does not prune that", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor, other], b: [settings("1")] });
    await app.group({ a: [anchor], b: [settings("1"), other] });
    expect(opsOf(await planRollback(app.cluster, { app: "all-b" }))).toEqual(["retain ConfigMap/other"]);
    const failing = app.group({ a: [anchor], b: [settings("2"), other, brokenLast] }, ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect(await app.value()).toBe("1");
  });

  test("a rollback does not prune a create-only object that has moved in", async (context) => {
    const app = await stage(context);
    const seed = annotated(configMap("seed"), { "kapp.k14s.io/update-strategy": "skip" });
    await app.group({ a: [anchor, seed], b: [settings("1")] });
    await app.group({ a: [anchor], b: [settings("2"), seed] });
    expect(opsOf(await planRollback(app.cluster, { app: "all-b" }))).toContain("retain ConfigMap/seed");
  });

  test("an undo leaves a member that neither it nor the failure before it reached", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor], b: [settings("1")] });
    const failing = () => failureOf(app.group({ a: [anchor, broken], b: [settings("2")] }, ATOMIC));
    await failing();
    await app.edit("hotfix");
    await failing();
    expect(await app.value()).toBe("hotfix");
  });

  test("an undo returns an object to the member that it moved from", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor, settings("1")], b: [other] });
    await failureOf(app.group({ a: [anchor], b: [other, settings("2"), brokenLast] }, ATOMIC));
    expect([await app.value(), await app.recorded("all-a"), await app.recorded("all-b")]).toEqual([
      "1",
      ["ConfigMap/anchor", "ConfigMap/settings"],
      ["ConfigMap/other"],
    ]);
  });

  test("an undo leaves a versioned object with the member that it moved to without pruning", async (context) => {
    const app = await stage(context);
    const versioned = (value) => annotated(configMap("cfg", { value }), { "kapp.k14s.io/versioned": "" });
    const volumes = [{ name: "cfg", configMap: { name: "cfg" } }];
    const web = samples.deployment("web", { spec: { replicas: 0 }, pod: { volumes } });
    const mounted = async () => (await app.get(web)).spec.template.spec.volumes[0].configMap.name;
    await app.group({ a: [anchor], b: [other, versioned("1")] });
    await app.group({ a: [anchor, versioned("2"), web], b: [other, settings("1")] }, { prune: false });
    await failureOf(
      app.group({ a: [anchor, versioned("3"), web], b: [other, settings("1"), brokenLast] }, ATOMIC),
    );
    expect(await mounted()).toBe("cfg-ver-2");
  });

  test("a rename that fails is undone, and the old member keeps its history", async (context) => {
    const app = await stage(context);
    await app.group({ a: [anchor], b: [settings("1")] });
    const before = await app.uids(anchor);
    const failing = app.group({ aa: [anchor], b: [settings("2"), brokenLast] }, ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect([await app.value(), await app.uids(anchor)]).toEqual(["1", before]);
    expect([await app.recorded("all-a"), await app.recorded("all-aa")]).toEqual([
      ["ConfigMap/anchor"],
      undefined,
    ]);
    expect((await app.history("all-a"))[0]).toMatchObject({ number: 1, manifests: [expect.any(String)] });
  });

  test("a rename runs no hook again", async (context) => {
    const app = await stage(context);
    const input = [anchor, hook("seed", "post-install"), hook("migrate", "pre-install,pre-upgrade")];
    await app.group({ a: input });
    const before = await app.uids(input);
    await app.group({ b: input });
    expect(await app.uids(input)).toEqual(before);
  });
});

describe.concurrent("an undo after a move of what was absent, for which the old member has no revision,", () => {
  const undone = shared(async (context) => {
    const app = await stage(context);
    const moving = (value) => [settings(value), annotated(migration(undefined, 0), { value })];
    const expiry = () => eventually(async () => expect(await app.get(migration())).toBeUndefined());
    await app.group({ a: [anchor, ...moving("1")], b: [other] });
    await Promise.all([expiry(), app.admin.api.delete(app.placed(settings()))]);
    await app.group({ a: [anchor], b: [other, ...moving("2")] });
    await expiry();
    await failureOf(app.group({ a: [anchor, earlier], b: [other, ...moving("2")] }));
    const failing = app.group({ a: [anchor], b: [other, ...moving("3"), brokenLast] }, ATOMIC);
    return { ...app, problems: await app.undone(failing) };
  });

  test("gives an object that two stored revisions have to the member that had it last", async () => {
    const { problems, recorded, value } = await undone();
    expect(problems).toMatchObject(ROLLED_BACK);
    expect(await value()).toBe("2");
    expect(await recorded("all-b")).toContain("ConfigMap/settings");
  });

  test("does not run an old form of a Job that had expired", async () => {
    expect(await (await undone()).recorded("all-a")).not.toContain("Job/migrate");
  });
});
