import { peers, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { adopt, forget, planGroup, planRollback } from "../../src/index.ts";
import { annotated, withMetadata } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf, setUp } from "../support.ts";
import { brokenLast, succeedingJob } from "../undo-support.ts";

// Each feature here is safe alone. These are the ways in which two of them once lost an object.

const { configMap, deployment, secret } = samples;
const [anchor, theirs] = [configMap("anchor"), configMap("theirs")];
const FROM_KAPP = { takeOver: [{ tool: "kapp" }] };

async function stage({ onTestFinished }) {
  const app = await setUp({ onTestFinished });
  const asKapp = (manifests, options) =>
    peers.deployAsKapp(app.admin.api, manifests, { app: "shop", namespace: app.namespace, ...options });
  return { ...app, asKapp };
}

describe.concurrent("a takeover", () => {
  const adopted = shared(async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    await app.asKapp([theirs], { app: "all-old", group: "all" });
    await adopt(app.cluster, { app: "shop", from: { tool: "kapp", name: "all-old" } });
    return app;
  });

  test("is not undone by a rollback that deletes what it took", async () => {
    const plan = await planRollback((await adopted()).cluster, { app: "shop" });
    expect(opsOf(plan)).toContain("retain ConfigMap/theirs");
  });

  test("of a group's member does not put another app into that group", async () => {
    const app = await adopted();
    const plan = await planGroup(app.cluster, {
      group: "all",
      members: [{ name: "new", resources: [configMap("new")] }],
    });
    expect(opsOf(plan)).toEqual(["create ConfigMap/new"]);
  });

  test("that failed is given up by forget, and the other tool keeps its record", async (context) => {
    const app = await stage(context);
    await app.asKapp([theirs]);
    const before = await app.uids(theirs, configMap("shop"));
    await failureOf(app.deploy([theirs, brokenLast], FROM_KAPP));
    await forget(app.cluster, { app: "shop" });
    expect(await app.uids(theirs, configMap("shop"))).toEqual(before);
    expect(await app.recorded()).toBeUndefined();
  });

  test("prunes nothing that the input still has, and reruns no hook", async (context) => {
    const app = await stage(context);
    const input = [
      anchor,
      annotated(configMap("local"), { "config.kubernetes.io/local-config": "true" }),
      annotated(configMap("test"), { "helm.sh/hook": "test" }),
      annotated(succeedingJob("migrate"), {
        "helm.sh/hook": "pre-upgrade",
        "helm.sh/hook-delete-policy": "hook-succeeded",
      }),
    ];
    await app.asKapp(input);
    const before = await app.uids(input);
    for (let run = 0; run < 2; run++) await app.deploy(input, FROM_KAPP);
    expect(await app.uids(input)).toEqual(before);
  });

  test("does not prune what a second tool claims", async (context) => {
    const app = await stage(context);
    await app.asKapp([anchor, theirs]);
    await app.admin.api.patch(app.placed(theirs), {
      metadata: { annotations: { "meta.helm.sh/release-name": "other" } },
    });
    const before = await app.uids(theirs);
    await app.deploy([anchor], FROM_KAPP);
    expect(await app.uids(theirs)).toEqual(before);
  });
});

describe.concurrent("an object survives", () => {
  test("a deploy if it only asks to go with the app, also after a delete of a part", async (context) => {
    const app = await stage(context);
    const labelling = { key: "kapp.k14s.io/app", value: app.namespace };
    await app.deploy([anchor, theirs], { labelling });
    const made = withMetadata(configMap("made"), {
      labels: { [labelling.key]: labelling.value },
      annotations: { "kapp.k14s.io/owned-for-deletion": "" },
    });
    const { metadata } = await app.admin.api.create(app.placed(made));
    await app.remove({ filter: (live) => live.metadata.name === "theirs" });
    await app.deploy([anchor, theirs]);
    expect(await app.uids(made)).toEqual([metadata.uid]);
    await app.remove();
    expect(await app.get(made)).toBeUndefined();
  });
});

describe.concurrent("an atomic deploy returns", () => {
  test("to the release that was running, although only a retry with nothing to write saw it succeed", async (context) => {
    const app = await stage(context);
    const release = (key) => [configMap("settings", { key }), deployment("web", { behaviour: "unready" })];
    await app.deploy([configMap("settings", { key: "1" })]);
    await failureOf(app.deploy(release("2"), { objectTimeoutMs: 1 }));
    await app.admin.releasePods({ namespace: app.namespace });
    expect(opsOf((await app.deploy(release("2"))).plan)).toEqual([]);
    await failureOf(app.deploy([...release("3"), brokenLast], { atomic: true }));
    expect((await app.get(configMap("settings"))).data).toEqual({ key: "2" });
  });
});

test.concurrent("purging a forgotten app leaves none of its Secrets' values in its history", async (context) => {
  const app = await stage(context);
  await app.deploy([secret("db")]);
  await forget(app.cluster, { app: "shop" });
  await app.remove({ purge: true });
  expect((await app.admin.api.list("v1", "Secret", app)).map(({ metadata }) => metadata.name)).toEqual([
    "db",
  ]);
});
