import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { forget } from "../../src/index.ts";
import { annotated, holdsOf } from "../guard-support.ts";
import { config, ofKind } from "../kapp-support.ts";
import { anchor, settings, stage } from "../undo-support.ts";
import { shared } from "../shared-support.ts";

const { configMap } = samples;

describe.concurrent("a rollback", () => {
  test("has the rebase rules, after runs about a part of the app that came without them", async (context) => {
    const app = await stage(context);
    const rule = { path: ["data", "value"], type: "copy", sources: ["existing", "new"] };
    const rules = config({ rebaseRules: [{ ...rule, resourceMatchers: ofKind("ConfigMap") }] });
    const policy = { hooks: false };
    await app.deploy([rules, settings("placeholder"), anchor], { policy });
    await app.edit("token");
    for (const key of "12") await app.deploy([configMap("anchor", { key })], { policy, prune: false });
    await app.rollback();
    expect([(await app.get(anchor)).data.key, await app.value()]).toEqual(["1", "token"]);
  });

  const marks = [
    { "davit.dev/keep": "true" },
    { "helm.sh/resource-policy": "keep" },
    { "davit.dev/deletion": "precious" },
  ];
  const markedAt = (index, value) => configMap(`marked-${index}`, { value });
  const ruled = (value) => configMap("ruled", { value });
  const forgotten = (value) => ["exists", "gone"].map((name) => configMap(name, { value }));

  const rolledBack = shared(async (context) => {
    const app = await stage(context);
    const resourceMatchers = [
      { kindNamespaceNameMatcher: { kind: "ConfigMap", namespace: app.namespace, name: "ruled" } },
    ];
    const unmarked = marks.map((_, index) => markedAt(index, "1"));
    const marked = marks.map((mark, index) => annotated(markedAt(index, "2"), mark));
    const rules = config({ deletionRules: [{ deletion: "precious", resourceMatchers }] });
    await app.deploy([settings("1"), ...unmarked, ruled("1"), ...forgotten("1")]);
    await app.deploy([settings("2"), ...marked, ruled("2"), ...forgotten("2"), rules]);
    await forget(app.cluster, { app: "shop", objects: ["cm/exists", "cm/gone"] });
    await app.admin.api.delete(app.placed(configMap("gone")));
    const before = { exists: await app.get(configMap("exists")), gone: undefined };
    await app.rollback();
    return { app, before, unmarked };
  });

  test.for(marks)("leaves %j that was added later", async (annotations) => {
    const live = await (await rolledBack()).app.get(markedAt(marks.indexOf(annotations)));
    expect(live).toMatchObject({ metadata: { annotations }, data: { value: "1" } });
  });

  test("leaves the mark of a later Config", async () => {
    const { app, unmarked } = await rolledBack();
    const { changes } = await app.plan([settings("1"), ...unmarked]);
    const held = changes.filter(({ op }) => op === "hold");
    expect(holdsOf({ held })).toEqual(["ConfigMap/ruled: data"]);
  });

  test.for([
    ["exists", "exists"],
    ["is gone", "gone"],
  ])("does not take back a forgotten object that %s", async ([, name]) => {
    const { app, before } = await rolledBack();
    expect(await app.get(configMap(name))).toEqual(before[name]);
    const kept = ["marked-0", "marked-1", "marked-2", "ruled", "settings"];
    expect(await app.recorded()).toEqual(kept.map((one) => `ConfigMap/${one}`));
    expect(await app.value()).toBe("1");
  });
});
