import { expect, test } from "vitest";
import {
  changeOf,
  codesOf,
  entry,
  markedFor,
  object,
  ops,
  ours,
  ownedBy,
  planOf,
  print,
  theirs,
} from "./support.ts";

// Where a flag, a mark or an earlier run could be taken for the end of a hold.

const CLAIM = "PersistentVolumeClaim data";

test("a held claim can be wanted again", () => {
  const live = ours(CLAIM);
  const record = [entry(live, { held: "it stores data" })];
  expect(ops({ input: [CLAIM], record, live: [live] })).toEqual([`unchanged ${CLAIM}`]);
});

test("a selector may be plural, and one that matches nothing is named", () => {
  const allowDelete = ["persistentvolumeclaims/data", "pvc/typo"];
  const { changes, warnings } = planOf({ input: ["ConfigMap a"], has: ["ConfigMap a", CLAIM], allowDelete });
  expect(changes.map(print)).toEqual(["unchanged ConfigMap a", `delete ${CLAIM}`]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining("pvc/typo matches nothing") }]);
});

test("the owner of a held claim goes with the flags that it names, and not with its own", () => {
  const owner = ours("ConfigMap owner");
  const has = [owner, ours(CLAIM, ownedBy(owner))];
  const opsWith = (allowDelete) => planOf({ has, allowDelete }).changes.map(({ op }) => op);
  expect(opsWith(["ConfigMap/owner"])).toEqual(["hold", "hold"]);
  expect(opsWith(changeOf({ has }, "ConfigMap owner").allowDelete)).toEqual(["delete", "delete"]);
});

test("someone's object in the place of ours is only adopted, even if it has our label", () => {
  const live = [theirs("ConfigMap a", markedFor("web"))];
  const { changes, apps } = planOf({ input: ["ConfigMap a"], record: [entry(ours("ConfigMap a"))], live });
  expect(changes.map(print)).toEqual(["adopt ConfigMap a"]);
  expect(ops({ record: apps[0].record.entries, live })).toEqual(["hold ConfigMap a: adopted"]);
});

test("a harmless mark no longer counts in the update that removes it", () => {
  const set = (replicas, annotations) =>
    object("StatefulSet db", {
      metadata: annotations && { annotations },
      spec: {
        replicas,
        volumeClaimTemplates: [{ metadata: { name: "data" } }],
        persistentVolumeClaimRetentionPolicy: { whenScaled: "Delete" },
      },
    });
  const harmless = { "davit.dev/deletion": "harmless" };
  const live = ours(set(2, harmless));
  const { record } = planOf({ input: [set(2, harmless)], has: [live] }).apps[0];
  const scalingDown = (annotations) =>
    codesOf({ input: [set(1, annotations)], record: record.entries, live: [live] });
  expect([scalingDown(harmless), scalingDown()]).toEqual([[], ["HELD"]]);
});

test("config is held for the old pods of a workload that is annotated not to be waited for", () => {
  const reading = (name) => ({ spec: { volumes: [{ configMap: { name } }] } });
  const web = (name, metadata) => object("Deployment web", { metadata, spec: { template: reading(name) } });
  const old = ours(web("old"));
  const scene = {
    has: [old, "ConfigMap old"],
    live: [theirs(object("Pod p", reading("old")), ownedBy(old))],
  };
  const verdict = (metadata) =>
    print(changeOf({ ...scene, input: [web("next", metadata)] }, "ConfigMap old"));
  expect(verdict()).toBe("delete ConfigMap old");
  expect(verdict({ annotations: { "davit.dev/wait": "false" } })).toBe("hold ConfigMap old: in-use");
});

test("the pod of another app's workload holds config, also when its own app is deleted", () => {
  const blog = ours("Deployment blog", { app: "blog" });
  const replicaSet = theirs("ReplicaSet blog-1", ownedBy(blog));
  const pod = theirs(
    object("Pod p", { spec: { volumes: [{ configMap: { name: "c" } }] } }),
    ownedBy(replicaSet),
  );
  expect(ops({ has: ["ConfigMap c"], live: [blog, replicaSet, pod] })).toEqual(["hold ConfigMap c: in-use"]);
});
