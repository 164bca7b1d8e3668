import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { anchor, annotated, stage } from "./guard-support.ts";

const { claim, configMap } = samples;
const settings = configMap("settings");
const blog = { app: "blog" };
const taking = { ...blog, takeOwnership: true };

describe.concurrent("when the new app deploys first", () => {
  test("the object follows its new manifest, and goes with its new app only", async (context) => {
    const { deploy, expectGone, get, remove, witness } = await stage(context);
    await deploy([configMap("settings", { old: "value" })]);
    const survived = await witness(settings);
    await deploy([settings], taking);
    expect((await get(settings)).data).toEqual(settings.data);
    await remove();
    await survived();
    await remove(blog);
    await expectGone(settings);
  });

  test("the old app cannot take it back unasked", async (context) => {
    const { deploy, refusal, remove, witness } = await stage(context, { proxy: true });
    await deploy([settings]);
    const survived = await witness(settings);
    await deploy([settings], taking);
    expect((await refusal(() => deploy([settings]))).code).toBe("OWNED_ELSEWHERE");
    await deploy([settings], { takeOwnership: true });
    await remove(blog);
    await survived();
  });

  test("a prune that the old app had already planned spares it", async (context) => {
    const { deploy, witness } = await stage(context);
    await deploy([anchor, settings]);
    const survived = await witness(settings);
    const confirm = () => deploy([settings], taking);
    expect(await deploy([anchor], { confirm })).toMatchObject({
      deleted: [],
      released: [{ reason: "taken" }],
    });
    await survived();
  });

  test("an app of the same name in another namespace is another app", async (context) => {
    const { admin, deploy, placed, refusal, remove, witness } = await stage(context, { proxy: true });
    await deploy([settings]);
    const survived = await witness(settings);
    const namespace = await admin.createNamespace();
    expect((await refusal(() => deploy([placed(settings)], { namespace }))).code).toBe("OWNED_ELSEWHERE");
    await deploy([placed(settings)], { namespace, takeOwnership: true });
    await remove();
    await survived();
  });
});

test.concurrent("when the old app deploys first, a claim and a kept object wait for the new app", async (context) => {
  const { deploy, recorded, witness } = await stage(context);
  const moving = [annotated(settings, { "davit.dev/keep": "moving" }), claim("data")];
  await deploy([anchor, ...moving]);
  const survived = await witness(moving);
  await deploy([anchor]);
  await deploy(moving, taking);
  expect((await deploy([anchor], { allowDelete: moving.map(({ kind }) => kind) })).held).toEqual([]);
  expect(await recorded()).toEqual(["ConfigMap/anchor"]);
  expect(await recorded("blog")).toHaveLength(2);
  await survived();
});
