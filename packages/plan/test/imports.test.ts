import { refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { APP_LABEL, markOf } from "../src/index.ts";
import { otherTool } from "../src/records/ownership.ts";
import { asTaken, withPredecessor } from "../src/records/takeover.ts";
import { changesContent } from "../src/writes/content.ts";
import { handOver } from "../src/writes/handover.ts";
import {
  appId,
  codesOf,
  edit,
  entry,
  markedFor,
  object,
  ops,
  ours,
  planOf,
  theirs,
  times,
  worldOf,
} from "./support.ts";

const LABELLING = { key: "kapp.k14s.io/app", value: "7", scopesSelectors: true };

function kapps(title, annotations, manager = "kapp") {
  const { namespace, group, kind, name } = refOf(object(title));
  const identity = { "kapp.k14s.io/identity": `v1;${namespace}/${group}/${kind}/${name};v1` };
  const metadata = { labels: { [LABELLING.key]: "7" }, annotations: { ...identity, ...annotations } };
  return theirs(object(title, { metadata }), { manager });
}

/** A scene in which these objects were imported. `now` gives each as it has since become. */
const importing = (objects, { now = (live) => live, from = "kapp", ...scene } = {}) => ({
  input: ["Service web"],
  record: objects.map((live) => entry(live, { from })),
  live: objects.map(now),
  ...scene,
});

describe("an imported object that is no longer wanted", () => {
  const HELM = { "meta.helm.sh/release-name": "db" };

  test.each([
    ["is still kapp's", kapps("Secret a"), undefined, "delete Secret a"],
    [
      "is an orphan",
      kapps("Secret a", { "kapp.k14s.io/delete-strategy": "orphan" }),
      undefined,
      "release Secret a: kept",
    ],
    ["is a claim", kapps("PersistentVolumeClaim a"), undefined, "hold PersistentVolumeClaim a: data"],
    ["is a system namespace", kapps("Namespace default"), undefined, "release Namespace default: system"],
    ["has another uid", kapps("Secret a"), { uid: "new" }, "release Secret a: replaced"],
    ["has another app's mark", kapps("Secret a"), markedFor("other"), "release Secret a: taken"],
    ["has become Helm's", kapps("Secret a"), { annotations: HELM }, "release Secret a: taken"],
  ])("and %s goes through the gate", (_, live, change = {}, expected) => {
    expect(ops(importing([live], { now: () => edit(live, change) }))).toContain(expected);
  });

  test("counts towards a mass delete", () => {
    const objects = times(3, (index) => kapps(`Secret lost-${index}`));
    expect(planOf(importing(objects)).massDelete).toEqual({ count: 3, recorded: 3 });
  });

  test("of another davit app is deleted only while it has that app's mark", () => {
    const [from, live] = [markOf(appId("before")), ours("Secret a", { app: "before" })];
    expect(ops(importing([live], { from }))).toContain("delete Secret a");
    expect(ops(importing([live], { from, now: () => edit(live, markedFor("third")) }))).toContain(
      "release Secret a: taken",
    );
  });
});

describe("an imported object that is wanted", () => {
  const live = kapps("Service web", {}, "ship-it");

  test("is adopted with its fields, and its later deletion is not held", () => {
    const { changes, apps } = planOf(importing([live]));
    expect(changes).toMatchObject([
      { op: "adopt", from: "kapp app with label 7", handover: { managers: ["ship-it"] } },
    ]);
    expect(apps[0].record.entries.map(({ adopted }) => adopted)).toEqual([undefined]);
  });

  test("is refused if another of kapp's objects has its name by now", () => {
    expect(codesOf(importing([live], { now: () => edit(live, { uid: "new" }) }))).toEqual([
      "OWNED_ELSEWHERE",
    ]);
  });

  test("has no change of content, also after a run that only handed its fields over", () => {
    const input = [object("Service web", { metadata: { labels: live.metadata.labels } })];
    const halfway = edit(live, { managedFields: handOver(live, { managers: ["ship-it"], fields: [] }) });
    for (const state of [live, halfway])
      expect(worldOf(importing([state], { input })).tried.map(changesContent)).toEqual([false]);
  });
});

test("marking drops kapp's evidence, and keeps its label only for a labelled app", () => {
  const live = kapps("Secret a", { other: "b" });
  const [labelled, plain] = [LABELLING, undefined].map((labelling) => asTaken(live, "mark", labelling));
  expect([labelled, plain].map(({ metadata }) => [metadata.labels, metadata.annotations])).toEqual([
    [{ [APP_LABEL]: "mark", [LABELLING.key]: "7" }, { other: "b" }],
    [{ [APP_LABEL]: "mark" }, { other: "b" }],
  ]);
  expect(otherTool(labelled)).toBeUndefined();
});

test("importing twice adds nothing, and the app's own labelling wins", () => {
  const predecessor = {
    members: [entry(kapps("Secret a"), { from: "kapp" })],
    records: [entry(theirs("ConfigMap web"))],
    labelling: LABELLING,
  };
  const labelling = { ...LABELLING, value: "own" };
  const once = withPredecessor({ app: appId(), entries: [], labelling }, predecessor);
  expect(once).toMatchObject({ entries: predecessor.members, retiring: predecessor.records, labelling });
  expect(withPredecessor(once, predecessor)).toEqual(once);
});
