import fc from "fast-check";
import { expect, test } from "vitest";
import { liveValuesIn } from "../src/charts/live-values.ts";
import { fill, Patterns } from "../src/charts/pattern.ts";

/** What a text becomes when the chart renders `now` twice, and the cluster has `live`. */
function kept(now, live, [first, second]) {
  const patterns = new Patterns();
  const pattern = patterns.of(now(first), now(second));
  patterns.settle();
  const found = new Map(liveValuesIn(pattern, live));
  return fill(pattern, (value) => found.get(value) ?? value.first);
}

const words = fc.uniqueArray(fc.stringMatching(/^[A-Za-z0-9]{16}$/), {
  minLength: 3,
  maxLength: 3,
  selector: (word) => word.slice(0, 8),
});

/** Each has a generated value, and a setting that the user changes. */
const TEMPLATES = {
  alone: () => (value) => value,
  "a URL": (setting) => (value) => `pg://${setting}:${value}@db:5432/${setting}`,
  "an ini file": (setting) => (value) => `[a]\nuser = ${setting}\npassword = ${value}\n${setting} = 1\n`,
  "one line of JSON": (setting) => (value) =>
    JSON.stringify({ host: setting, auth: { token: value }, [setting]: 1 }),
  base64: (setting) => (value) => btoa(`host: ${setting}\nkey: ${value}\n`),
  "base64 within a text": (setting) => (value) =>
    JSON.stringify({ [setting]: { auth: btoa(`me:${value}`) } }),
  "two copies": (setting) => (value) => `a=${value}\nmode=${setting}\nb=prefix-${value}\n`,
};

test.each(Object.entries(TEMPLATES))(
  "in %s, the live value stays and the setting changes",
  (_name, template) => {
    const law = fc.property(
      words,
      fc.constantFrom("old", "new", "quite-another"),
      ([live, ...renders], setting) => {
        expect(kept(template(setting), template("old")(live), renders)).toBe(template(setting)(live));
      },
    );
    fc.assert(law, { seed: 1, numRuns: 200 });
  },
);

test("a value that is not live is not taken from its neighbour", () => {
  const now = (value) => `old=AAAAAAAAAAAAAAAA\nnew=${value}\n`;
  expect(kept(now, "old=AAAAAAAAAAAAAAAA\n", ["BBBBBBBBBBBBBBBB", "CCCCCCCCCCCCCCCC"])).toBe(
    now("BBBBBBBBBBBBBBBB"),
  );
});
