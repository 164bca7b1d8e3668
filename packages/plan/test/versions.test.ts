import { describe, expect, test } from "vitest";
import { preparedOps, preparedPlanOf } from "./prepared-support.ts";
import { codesOf, edit, entry, KEEP, object, ours, TERMINATING, times } from "./support.ts";

function versioned(title, more = {}) {
  const pairs = Object.entries({ versioned: "", ...more }).map(([key, value]) => [
    `kapp.k14s.io/${key}`,
    value,
  ]);
  return object(title, { metadata: { annotations: Object.fromEntries(pairs) } });
}
const version = (number, more) => ours(versioned(`ConfigMap env-ver-${number}`, more));
const versions = (count, more) => times(count, (index) => version(index + 1, more));
const mounting = object("Deployment web", {
  spec: { template: { spec: { volumes: [{ name: "a", configMap: { name: "env" } }] } } },
});
const input = [versioned("ConfigMap env")];

describe("the version that is tried first", () => {
  test.each([
    ["1, for a new object", {}, 1],
    ["the highest, by number", { has: [version(9), version(10)] }, 10],
    ["not one that is terminating", { has: [version(1), edit(version(2), TERMINATING)] }, 1],
    ["not one that is gone", { has: [version(1)], record: [entry(version(2))] }, 1],
    ["not another kind's", { has: [ours("Secret env-ver-3")] }, 1],
    ["not another namespace's", { has: [ours("ConfigMap ops/env-ver-3")] }, 1],
    ["not a longer name's", { has: [ours("ConfigMap env-ver-1-ver-3")] }, 1],
  ])("is %s", (_, scene, number) => {
    const { changes } = preparedPlanOf({ input: [...input, mounting], ...scene });
    const name = `env-ver-${number}`;
    expect(changes.find(({ basedOn }) => basedOn)).toMatchObject({ ref: { name }, basedOn: { name: "env" } });
    expect(
      changes.find(({ ref }) => ref.name === "web").desired.spec.template.spec.volumes[0].configMap,
    ).toEqual({ name });
  });
});

describe("old versions", () => {
  const two = { "num-versions": "2" };
  const next = (number) => ({ versions: { "ConfigMap env": number } });

  test("five are kept, the new one included", () => {
    expect(preparedOps({ input, has: versions(5), ...next(6) })).toEqual([
      "delete ConfigMap env-ver-1",
      ...[2, 3, 4, 5].map((number) => `retain ConfigMap env-ver-${number}: version`),
      "create ConfigMap env-ver-6",
    ]);
  });

  test("a second deploy trims nothing", () => {
    expect(preparedOps({ input: [versioned("ConfigMap env", two)], has: versions(2, two) })).toEqual([
      "retain ConfigMap env-ver-1: version",
      "unchanged ConfigMap env-ver-2",
    ]);
  });

  test("trimming many is no mass delete, and no reason to suspect a blank file", () => {
    const scene = {
      input: [versioned("ConfigMap env", { "num-versions": "1" })],
      has: versions(6),
      blank: ["a.yaml"],
    };
    const { massDelete, waves } = preparedPlanOf({ ...scene, ...next(7) });
    expect([massDelete, waves.flat().length]).toEqual([undefined, 6]);
  });

  test("those that are kept do not hide a mass delete", () => {
    const has = [...versions(5), ...times(3, (index) => `Service lost-${index}`)];
    expect(preparedPlanOf({ input, has }).massDelete).toEqual({ count: 3, recorded: 4 });
  });

  test("count as one when their manifest goes", () => {
    const others = ["Secret a", "Secret b"];
    const { massDelete, waves } = preparedPlanOf({ input: others, has: [...others, ...versions(4)] });
    expect([massDelete, waves.flat().length]).toEqual([undefined, 4]);
  });

  test("all go with their manifest, through the gate", () => {
    expect(
      preparedOps({ input: ["Service web"], has: ["Service web", edit(version(1), KEEP), version(2)] }),
    ).toEqual(["release ConfigMap env-ver-1: kept", "delete ConfigMap env-ver-2", "unchanged Service web"]);
  });

  test("none goes while the manifest is filtered out", () => {
    const scene = {
      input: [versioned("ConfigMap env", { "num-versions": "1" })],
      has: versions(2),
      filter: () => false,
    };
    expect(preparedOps(scene)).toEqual([
      "retain ConfigMap env-ver-1: version",
      "skip ConfigMap env-ver-2: filtered",
    ]);
  });

  test("one that a pod still uses is held when nothing is waited for", () => {
    const pod = ours(
      object("Pod old", { spec: { volumes: [{ name: "a", configMap: { name: "env-ver-1" } }] } }),
    );
    const scene = {
      input: [versioned("ConfigMap env", { "num-versions": "1" })],
      has: versions(1),
      live: [pod],
      wait: false,
    };
    expect(preparedOps({ ...scene, ...next(2) })[0]).toMatch(/^hold ConfigMap env-ver-1/);
  });
});

test("an original is kept beside its version, and the history has their one manifest", () => {
  const { changes, apps } = preparedPlanOf({
    input: [versioned("ConfigMap env", { "versioned-keep-original": "" })],
  });
  expect(changes.map(({ ref }) => ref.name)).toEqual(["env", "env-ver-1"]);
  expect(apps[0].snapshot.resources.map(({ metadata }) => metadata.name)).toEqual(["env"]);
});

test("a manifest with the name of another's version is refused", () => {
  expect(codesOf(() => preparedPlanOf({ input: [...input, "ConfigMap env-ver-1"] }))).toEqual([
    "DUPLICATE_RESOURCE",
  ]);
});
