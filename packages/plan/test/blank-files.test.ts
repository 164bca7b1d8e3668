import { expect, test } from "vitest";
import { preparedPlanOf } from "./prepared-support.ts";
import { codesOf } from "./support.ts";

const [a, b, c] = ["ConfigMap a", "ConfigMap b", "ConfigMap c"];
const blank = ["later.yaml"];

/** The blank files that the record knows after this run. */
const after = (scene) => ({ blank: preparedPlanOf(scene).apps[0].record.blank });

test("a blank file stops a prune again once it has had objects", () => {
  const neverFilled = after({ input: [a, b, c], blank });
  const truncated = { input: [a, b], has: [a, b, c], blank };
  expect(codesOf({ ...truncated, stored: neverFilled })).toEqual([]);

  const filled = after({ input: [a, b, c], has: [a, b, c], stored: neverFilled });
  const unpruned = after({ ...truncated, stored: filled, outOfScope: [c] });
  expect(codesOf({ ...truncated, stored: unpruned })).toEqual(["EMPTY_INPUT"]);
});
