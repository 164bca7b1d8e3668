import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { forget, rollback } from "../../src/index.ts";
import { annotated, holdsOf } from "../guard-support.ts";
import { config, ofKind } from "../kapp-support.ts";
import { anchor, settings, stage } from "../undo-support.ts";

const { configMap } = samples;
const back = ({ cluster }, options) => rollback(cluster, { app: "shop", ...options });

describe.concurrent("a rollback", () => {
  test("has the rebase rules, after runs about a part of the app that came without them", async (context) => {
    const app = await stage(context);
    const rule = { path: ["data", "value"], type: "copy", sources: ["existing", "new"] };
    const rules = config({ rebaseRules: [{ ...rule, resourceMatchers: ofKind("ConfigMap") }] });
    const policy = { hooks: false };
    await app.deploy([rules, settings("placeholder"), anchor], { policy });
    await app.edit("token");
    for (const key of "12") await app.deploy([configMap("anchor", { key })], { policy, prune: false });
    await back(app);
    expect([(await app.get(anchor)).data.key, await app.value()]).toEqual(["1", "token"]);
  });

  test.for([
    { "davit.dev/keep": "true" },
    { "helm.sh/resource-policy": "keep" },
    { "davit.dev/deletion": "precious" },
  ])("leaves %j that was added later", async (annotations, context) => {
    const app = await stage(context);
    await app.deploy([settings("1")]);
    await app.deploy([annotated(settings("2"), annotations)]);
    await back(app);
    expect(await app.get(settings())).toMatchObject({ metadata: { annotations }, data: { value: "1" } });
  });

  test("leaves the mark of a later Config", async (context) => {
    const app = await stage(context);
    const deletionRules = [{ deletion: "precious", resourceMatchers: ofKind("ConfigMap") }];
    await app.deploy([anchor, settings("1")]);
    await app.deploy([anchor, settings("2"), config({ deletionRules })]);
    await back(app);
    expect(holdsOf(await app.deploy([anchor]))).toEqual(["ConfigMap/settings: data"]);
  });

  test.for(["exists", "is gone"])("does not take back a forgotten object that %s", async (fate, context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1")]);
    await app.deploy([configMap("anchor", { key: "2" }), settings("2")]);
    await forget(app.cluster, { app: "shop", objects: ["cm/settings"] });
    if (fate === "is gone") await app.admin.api.delete(app.placed(settings()));
    const before = await app.get(settings());
    await back(app);
    expect([await app.get(settings()), await app.recorded()]).toEqual([before, ["ConfigMap/anchor"]]);
    expect((await app.get(anchor)).data).toEqual(anchor.data);
  });
});
