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

/** As Go writes them. */
const json = (value) =>
  JSON.stringify(value).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
const yaml = (text) => (/^\W|: | #|[: ]$/.test(text) ? `'${text.replaceAll("'", "''")}'` : text);
const ascii = fc.noBias(
  fc
    .array(fc.integer({ min: 32, max: 126 }), { minLength: 16, maxLength: 16 })
    .map((codes) => String.fromCharCode(...codes)),
);

test.each(
  Object.entries({
    JSON:
      (setting) =>
      ([one, two]) =>
        json({ admin: one, host: setting, user: two }),
    YAML:
      (setting) =>
      ([one, two]) =>
        `admin: ${yaml(one)}\nhost: ${setting}\nuser: ${yaml(two)}`,
    "an ini file":
      (setting) =>
      ([one, two]) =>
        `admin=${one}\nhost=${setting}\nuser=${two}\n`,
  }),
)("values with any sign stay in %s, and the setting changes", (_name, template) => {
  const pair = fc.tuple(ascii, ascii);
  const law = fc.property(pair, pair, pair, fc.constantFrom("old", "new"), (live, first, second, setting) => {
    expect(kept(template(setting), template("old")(live), [first, second])).toBe(template(setting)(live));
  });
  fc.assert(law, { seed: 1, numRuns: 300, endOnFailure: true });
});

test("a new item of a list does not get the value of another", () => {
  const users = (passwords) =>
    passwords
      .map((password, index) => `- name: user${index}\n  role: app\n  password: ${password}\n`)
      .join("");
  const [live, first, second] = [["A"], ["B", "C"], ["D", "E"]].map((all) =>
    all.map((letter) => letter.repeat(16)),
  );
  expect(kept(users, users(live), [first, second])).toBe(users([live[0], first[1]]));
});

test.each(["Mon Jan 2 15:04:0_ 2006", "2006-01-02T15:04:0_Z", "02/01/2006 15:04:0_"])(
  "the time %s stays",
  (form) => {
    const live = `at ${form.replace("_", "9").replace("15:04", "09:31").replace("2006", "2005")}.`;
    expect(kept((second) => `at ${form.replace("_", second)}.`, live, ["1", "2"])).toBe(live);
  },
);

test.each([
  [
    "a group of a UUID",
    "62da360d-b098-4f36-b1ac-1efa08a3bf85",
    ["e05ca916-65ba-4dc2-a315-0bcffc4d75d6", "b677b7c1-a87b-4dc2-816a-49ce29129cd7"],
  ],
  ["the first sign of base64", "4chctJXX/HGVFmBm", ["/ZYuBkH3FFR9l13t", "/MTDejCVhN0AMoFl"]],
  ["the last sign of base64", "MA0kzMWFjE5hYbkM", ["zGKSOo+MtscLaUP+", "4P4o+WSdEYf66UO+"]],
  ["two signs within base64", "YhJqKKcBU6XrEYg=", ["IdGxWtq/+iAeTgs=", "Qz3/+62RDKED37c="]],
  ["the padding of base64", "set-by-hand", ["IdGxWtq8iAeTgvs=", "Qz3x62RDKED37cc="]],
])("a value stays although both renders have %s in common", (_, live, renders) => {
  for (const template of [TEMPLATES.alone, TEMPLATES["an ini file"], TEMPLATES.base64])
    expect(kept(template("new"), template("old")(live), renders)).toBe(template("new")(live));
});

test("a UUID after a path stays although both renders have a group in common", () => {
  const url = (value) => `https://a.example.com/hooks/${value}`;
  const live = url("62da360d-b098-4f36-b1ac-1efa08a3bf85");
  const renders = ["e05ca916-65ba-4dc2-a315-0bcffc4d75d6", "b677b7c1-a87b-4dc2-816a-49ce29129cd7"];
  expect(kept(url, live, renders)).toBe(live);
});

test("a path before a value is no part of it", () => {
  const renders = ["BBBBBBBBBBBB", "CCCCCCCCCCCC"];
  expect(kept((value) => `key = new/${value}`, "key = old/AAAAAAAAAAAA", renders)).not.toContain("old");
});
