import { describe, expect, test } from "vitest";
import { desiredIn, installed, kappConfig, versioned } from "./annotated-support.ts";
import { actionsIn, planFrom } from "./port-support.ts";
import { object, ours, print, theirs, titleOf } from "./support.ts";

const mounting = object("Deployment web", {
  spec: { template: { spec: { volumes: [{ name: "a", configMap: { name: "env" } }] } } },
});

/** The plan from one input to another. Each is also checked to be no change to itself. */
async function upgrade(before, after) {
  for (const input of [before, after])
    expect(actionsIn(await planFrom({ input, has: await installed(input) }))).toEqual([]);
  return planFrom({ input: after, has: await installed(before) });
}

describe("a versioned object", () => {
  test("changes with its metadata, and keeps an original that is updated in place", async () => {
    const input = (tier) => [
      versioned("ConfigMap env", { metadata: { labels: { tier } } }, { "versioned-keep-original": "" }),
      mounting,
    ];
    const plan = await upgrade(input("a"), input("b"));
    expect(plan.changes.map(print).sort()).toEqual([
      "create ConfigMap env-ver-2",
      "retain ConfigMap env-ver-1: version",
      "update ConfigMap env",
      "update Deployment web",
    ]);
    expect(desiredIn(plan, "Deployment web").spec.template.spec.volumes[0].configMap.name).toBe("env-ver-2");
  });

  test("takes along what refers to it, explicitly or by a template rule", async () => {
    const resourceMatchers = [{ apiGroupKindMatcher: { apiGroup: "", kind: "ConfigMap" } }];
    const objectReferences = [{ resourceMatchers, path: ["data"], nameKey: "source" }];
    const middle = JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", name: "middle" });
    const input = (value) => [
      versioned("Secret last", {}, { "versioned-explicit-ref.a": middle }),
      versioned("ConfigMap middle", { data: { source: "first" } }),
      versioned("ConfigMap first", { data: { value } }),
      kappConfig({ templateRules: [{ resourceMatchers, affectedResources: { objectReferences } }] }),
    ];
    const plan = await upgrade(input("a"), input("b"));
    expect(desiredIn(plan, "ConfigMap middle-ver-2").data).toEqual({ source: "first-ver-2" });
    expect(desiredIn(plan, "Secret last-ver-2").metadata.annotations).toMatchObject({
      "kapp.k14s.io/versioned-explicit-ref.a": "apiVersion: v1\nkind: ConfigMap\nname: middle-ver-2\n",
    });

    const has = [
      ...(await installed(input("a"))),
      ...plan.changes.flatMap(({ desired }) => (desired ? ours(desired) : [])),
    ];
    expect(actionsIn(await planFrom({ input: input("b"), has }))).toEqual([]);
  });

  test.for([
    ["comes", object, versioned, ["create ConfigMap env-ver-1", "delete ConfigMap env"]],
    ["goes", versioned, object, ["create ConfigMap env", "delete ConfigMap env-ver-1"]],
  ])("is a create and a delete when the annotation %s", async ([, before, after, expected]) => {
    const plan = await upgrade([before("ConfigMap env")], [after("ConfigMap env")]);
    expect(actionsIn(plan).sort()).toEqual(expected);
  });

  test("passes over a name that someone else has, and never writes to it", async () => {
    const { apps, changes } = await planFrom({
      input: [versioned("ConfigMap env", { data: { key: "ours" } })],
      live: [theirs(object("ConfigMap env-ver-1", { data: { key: "theirs" } }))],
    });
    expect(changes.map(print)).toEqual(["create ConfigMap env-ver-2"]);
    expect(apps[0].record.entries.map(({ ref }) => titleOf(ref))).toEqual(["ConfigMap env-ver-2"]);
  });
});
