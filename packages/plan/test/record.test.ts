import { describe, expect, test } from "vitest";
import { planRelease } from "../src/commands/forget.ts";
import { fingerprintOf } from "../src/writes/fingerprint.ts";
import {
  codesOf,
  entry,
  KEEP,
  markedFor,
  object,
  ours,
  pending,
  planOf,
  print,
  REPLACEABLE,
  TERMINATING,
  theirs,
  worldOf,
} from "./support.ts";

const title = "ConfigMap a";
const input = [title];
const [live, stranger] = [ours(title), theirs(title)];
const adopted = entry(live, { adopted: true });

const HELD = "it existed before the app";

describe("the record before the first write", () => {
  test.each([
    ["gains a pending entry for a create", { input }, [pending(title)], true],
    [
      "keeps the old uid beside pending for a recreate",
      { input, has: [live], recreate: true, answers: { [title]: REPLACEABLE } },
      [entry(live, { pending: true })],
      true,
    ],
    ["notes an adoption", { input, live: [stranger] }, [entry(stranger, { adopted: true })], true],
    ["remembers an adoption", { input, record: [adopted], live: [live] }, [adopted], false],
    [
      "drops the note when the object is taken",
      { input, record: [adopted], live: [live], takeOwnership: true },
      [entry(live)],
      true,
    ],
    [
      "drops the note when we create the object anew",
      { input, record: [adopted] },
      [entry(live, { pending: true })],
      true,
    ],
    [
      "keeps the note while the adopted object is terminating",
      { input, record: [adopted], live: [ours(title, TERMINATING)] },
      [{ ...adopted, pending: true }],
      true,
    ],
    [
      "settles what a killed run created",
      { input, record: [pending(title)], live: [live] },
      [entry(live)],
      true,
    ],
    [
      "settles it even if it is now unwanted",
      { record: [pending(title)], live: [live] },
      [entry(live)],
      true,
    ],
    [
      "never learns a stranger's uid from a pending entry",
      { record: [pending(title)], live: [stranger] },
      [pending(title)],
      false,
    ],
    ["still lists what will be deleted", { has: [live] }, [entry(live)], false],
    ["says why an object is held", { record: [adopted], live: [live] }, [{ ...adopted, held: HELD }], true],
    [
      "is not written again for that hold",
      { record: [{ ...adopted, held: HELD }], live: [live] },
      [{ ...adopted, held: HELD }],
      false,
    ],
    ["still lists what will be released", { has: [ours(title, KEEP)] }, [entry(live)], false],
    ["loses what is proven gone", { record: [entry(live)] }, [], true],
    [
      "is written if there is none yet",
      { input: [], allowEmpty: true, stored: { revision: undefined } },
      [],
      true,
    ],
    [
      "loses the fingerprint of what will be updated",
      {
        input: [object(title, { data: { k: "new" } })],
        record: [entry(live, { fingerprint: "old" })],
        live: [live],
      },
      [entry(live)],
      false,
    ],
  ])("%s", (_, scene, entries, unsettled) => {
    const [app] = planOf(scene).apps;
    expect([app.record.entries, app.unsettled]).toEqual([entries, unsettled]);
  });

  test("keeps the revision that was read", () => {
    expect(planOf({ input, stored: { revision: "42" } }).apps[0].record.revision).toBe("42");
  });

  describe("after a dry run that changed no value", () => {
    const appOf = (applied) =>
      planOf({ input, has: [live], answers: { [title]: { outcome: "accepted", applied, preview: live } } })
        .apps[0];

    test("learns the fingerprint, which is no reason to write", () => {
      const fingerprint = fingerprintOf(worldOf({ input }).tried[0].draft.desired, live);
      expect(fingerprint).toBeDefined();
      expect(appOf(live)).toMatchObject({ unsettled: false, record: { entries: [{ fingerprint }] } });
    });

    test("learns none if the apply would have gained a field", () => {
      expect(appOf(ours(object(title, { data: { k: "" } }))).record.entries).toEqual([entry(live)]);
    });
  });
});

describe("forget", () => {
  const has = [live, "ConfigMap b", "PersistentVolumeClaim d"];
  function forget(selectors, scene = { has }) {
    const world = worldOf(scene);
    return planRelease(world.records[0], { server: world.server, selectors, live: world.live });
  }

  test("without selectors releases everything and removes the record, deleting no object", () => {
    const plan = forget();
    expect(plan.changes.map(({ op, unmark }) => [op, unmark.mark])).toEqual(
      has.map(() => ["release", "shop.web"]),
    );
    expect(plan).toMatchObject({ apps: [{ remove: true }], steps: [], waves: [] });
  });

  test.each([
    [["pvc/d"], ["PersistentVolumeClaim d"]],
    [
      ["ConfigMap", "cm/a"],
      ["ConfigMap a", "ConfigMap b"],
    ],
  ])("%j releases just those, and the record stays", (selectors, titles) => {
    const { changes, apps } = forget(selectors);
    expect(changes.map(print)).toEqual(titles.map((name) => `release ${name}: forgotten`));
    expect(apps[0].remove).toBe(false);
  });

  test("refuses every selector that names nothing", () => {
    expect(codesOf(() => forget(["cm/a", "cm/typo", "Secret"]))).toEqual([
      "INVALID_OPTION",
      "INVALID_OPTION",
    ]);
  });

  test.each([
    ["is gone", { record: [entry(live)] }],
    ["cannot be read", { has: [live], unknown: [title] }],
    ["another app has", { has: [ours(title, markedFor("other"))] }],
    ["is a stranger's copy", { record: [entry(live)], live: [theirs(title, markedFor("web"))] }],
  ])("does not touch an object that %s", (_, scene) => {
    const [change] = forget(undefined, scene).changes;
    expect([change.op, change.unmark]).toEqual(["release", undefined]);
  });
});
