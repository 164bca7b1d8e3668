import { describe, expect, test } from "vitest";
import { trimHistory } from "../src/records/history.ts";
import { runOf, runsToUndo } from "../src/undo/choose.ts";
import { revision } from "./port-support.ts";
import { appId } from "./support.ts";

const good = {};
const failed = { outcome: "failed" };
const unanswered = { ...failed, counts: {} };
const idle = { ...unanswered, wroteNothing: true };

/** A gap is a run that left the app out. */
const historyOf = (runs) =>
  runs.flatMap((run, index) => (run ? revision(index + 1, { journal: ["a"], ...run }) : []));

describe("an undo of a group", () => {
  test.for([
    ["passes over a retry that wrote in no member", [good, failed, idle], [good, failed, idle], 2],
    ["passes over several", [good, failed, idle, idle], [good, idle, idle, idle], 2],
    ["passes over one with a member that is new to it", [good, null, idle], [good, failed, idle], 2],
    ["takes a retry that wrote in one member", [good, failed, idle], [good, failed, failed], 3],
    ["takes one whose write may have arrived", [good, failed, idle], [good, failed, unanswered], 3],
    ["stops at a first attempt, and spares the good run", [good, idle, idle], [good, idle, idle], 2],
    ["stops at one, though a member that it left out had failed", [failed], [failed, good, idle], 3],
  ])("%s", ([, web, api, expected]) => {
    const records = Object.entries({ web, api }).map(([name, runs]) => ({
      app: appId(name),
      entries: [],
      history: historyOf(runs),
    }));
    for (const order of [records, records.toReversed()])
      expect(runsToUndo(order, {})).toEqual([runOf(revision(expected))]);
  });
});

test.for([3, 200])("no number of retries pushes the attempt that wrote out of a history of %i", (limit) => {
  const history = trimHistory(historyOf([good, failed, ...Array(30).fill(idle)]), limit);
  expect(runsToUndo([{ app: appId(), entries: [], history }], {})).toEqual([runOf(revision(2))]);
});

test("a delete that is named is taken, although it is a retry that wrote nothing", () => {
  const history = historyOf([good, failed, { ...idle, action: "delete" }]);
  expect(runsToUndo([{ app: appId(), entries: [], history }], { revision: 3 })).toEqual([runOf(revision(3))]);
});
