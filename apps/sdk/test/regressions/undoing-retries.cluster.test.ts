import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { forget } from "../../src/index.ts";
import { withMetadata } from "../guard-support.ts";
import { failureOf } from "../support.ts";
import {
  anchor,
  ATOMIC,
  broken,
  earlier,
  inWave,
  migration,
  ROLLED_BACK,
  settings,
  stage,
} from "../undo-support.ts";

const { configMap } = samples;

describe.concurrent("an undo after earlier failures", () => {
  test("does not run a Job again because an earlier run failed", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1"), migration(undefined, 0)]);
    await context.expect.poll(() => app.get(migration())).toBeUndefined();
    const input = (failing) => [settings("2"), failing, inWave(1, migration(undefined, 100))];
    await failureOf(app.deploy(input(earlier)));
    const created = [];
    const onEvent = ({ type, ref }) => type === "applying" && created.push(ref.name);
    await failureOf(app.deploy(input(broken), { ...ATOMIC, onEvent }));
    expect(created).toEqual(["broken", "settings"]);
  });

  test("restores the rest beside the Job of an earlier failure", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1"), migration(undefined, 0)]);
    await context.expect.poll(() => app.get(migration())).toBeUndefined();
    await failureOf(app.deploy([settings("2"), migration("failing", 100)]));
    await failureOf(app.deploy([settings("3"), migration("failing", 100)], ATOMIC));
    expect(await app.value()).toBe("1");
  });

  test("also takes back what an earlier failure changed", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1")]);
    await failureOf(app.deploy([settings("2"), earlier]));
    await failureOf(app.deploy([settings("2"), broken], ATOMIC));
    expect(await app.value()).toBe("1");
  });

  test("does so after retries have pushed that failure out of the history", async (context) => {
    const app = await stage(context);
    const short = { historyLimit: 2 };
    await app.deploy([settings("1")], short);
    for (const _ of [1, 2, 3]) await failureOf(app.deploy([settings("2"), earlier], short));
    expect((await app.history()).map(({ counts }) => counts)).toEqual([{ create: 1 }, {}, {}]);
    await failureOf(app.deploy([settings("2"), broken], { ...ATOMIC, ...short }));
    expect(await app.value()).toBe("1");
  });

  test("brings back what an earlier failure pruned", async (context) => {
    const app = await stage(context);
    const stuck = withMetadata(configMap("stuck"), { finalizers: ["example.com/slow"] });
    await app.deploy([anchor, stuck, settings("1")]);
    const stop = new AbortController();
    const ends = new Set();
    const onEvent = ({ type, ref }) =>
      ["deleted", "waiting"].includes(type) && ends.add(ref.name).size === 2 && stop.abort();
    await failureOf(app.deploy([settings("1")], { onEvent, signal: stop.signal }));
    expect((await app.history()).at(-1)).toMatchObject({ outcome: "failed", counts: { delete: 2 } });
    await app.admin.api.patch(app.placed(stuck), { metadata: { finalizers: null } });
    await failureOf(app.deploy([settings("2"), broken], ATOMIC));
    expect(await app.uids(anchor, stuck)).not.toContain(undefined);
  });

  test("does not bring back what was forgotten, beside what an earlier failure pruned", async (context) => {
    const app = await stage(context);
    const [pruned, refused, forgotten] = ["a", "b", "c"].map((name) => configMap(name));
    await app.deploy([anchor, pruned, refused, forgotten]);
    await forget(app.cluster, { app: "shop", objects: ["cm/c"] });
    await app.admin.api.delete(app.placed(forgotten));
    let deletes = 0;
    const stop = app.proxy.intercept(({ method, path }) =>
      method === "DELETE" && path.includes("/configmaps/") && ++deletes > 1 ? { status: 403 } : undefined,
    );
    await failureOf(app.deploy([anchor], { concurrency: 1 }));
    stop();
    expect(await app.undone(app.deploy([anchor, broken], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await app.uids(pruned, refused, forgotten)).toEqual([
      expect.any(String),
      expect.any(String),
      undefined,
    ]);
  });
});

test("after an undo that could store no manifests, a deploy with no changes stores them", async (context) => {
  const app = await stage(context);
  await app.deploy([settings("1")]);
  const { labels } = (await app.get(settings())).metadata;
  await app.admin.api.delete(app.placed(settings()));
  await app.admin.api.create(app.placed(withMetadata(settings("1"), { labels })));
  await failureOf(app.deploy([settings("2"), broken], ATOMIC));
  await app.deploy([settings("2")]);
  await failureOf(app.deploy([settings("3"), broken], ATOMIC));
  expect(await app.value()).toBe("2");
});
