import { expect, test } from "vitest";
import { parseManifests } from "../src/index.ts";
import { brief, names, parsed } from "./support.ts";

const item = (name, rest = "") =>
  `- apiVersion: v1\n  kind: ConfigMap\n  metadata:\n    name: ${name}\n${rest}`;
const ten = Array.from("abcdefghij", (name) => item(`x${name}`)).join("");
const list = (items, kind = "List") => `apiVersion: v1\nitems:\n${items}kind: ${kind}\nmetadata: {}\n`;
const objects = Array.from("abcdefghij", (name) => ({ metadata: { name }, data: { a: '"}], {' } }));
const json = (indent) =>
  JSON.stringify({ apiVersion: "v1", items: objects, kind: "SecretList" }, null, indent);
const small = { limits: { entries: 40 } };

const seen = ({ manifests }) =>
  manifests.map(({ resource, source, locate }) => [resource, source, locate(["metadata", "name"])]);

test.each([
  ["as kubectl writes it", list(ten)],
  ["with indented items", list(ten.replace(/^(?=.)/gm, "  "))],
  ["with its items last", `apiVersion: v1\nkind: List\nitems: # all\n\n# first\n${ten}`],
  ["with dashes in a text", list(item("a", "  data:\n    a: |+\n      - b\n\n# note\n") + ten)],
  [
    "with an alias of an earlier item",
    list(item("a", "  data: &d {a: b}\n") + ten + item("b", "  data: *d\n")),
  ],
  [
    "with a List in it",
    list(`${ten}- {kind: List, items: [{apiVersion: v1, kind: Pod, metadata: {name: p}}]}\n`),
  ],
  ["in compact JSON", json()],
  ["in indented JSON", json(4)],
])("a List %s reads the same item by item as at once", (_name, text) => {
  expect(seen(parsed(text, small))).toEqual(seen(parsed(text)));
});

test("a List of 10,000 objects is read, whatever the limit on one document", () => {
  const items = Array.from({ length: 10_000 }, (_, index) => item(`a${index}`)).join("");
  expect(names(parsed(list(items), small))).toHaveLength(10_000);
});

test.each([
  ["a quote that spans a cut", list(item("a", '  data: {a: "b\n- c"}\n') + ten)],
  ["an item that is indented less", list(ten.replace(/^(?=.)/gm, "  ") + item("a"))],
  ["a key in the column of the dashes", list(`${ten}a: b\n`.replace(/^(?=.)/gm, "  "))],
  ["items after the last key", `${list(ten)}${item("a")}`],
  ["a second items key", `${list(ten)}items:\n${item("a")}`],
  ["items inside a quote", `kind: List\na: "\nitems:\n${ten}b"\nitems: []\n`],
  ["an object that only has items", list(ten, "Thing")],
  ["a missing comma", json().replace("},{", "}{")],
  ["one item over the limit", list(item("a", `  v: [${"1,".repeat(50)}]\n`))],
])("%s is refused, not dropped", (_name, text) => {
  expect(parseManifests(text, small).problems).not.toEqual([]);
});

test("a problem in an item has its line, and is masked if the List is of Secrets", () => {
  const broken = "- kind: ConfigMap\n  a: @hunter2\n";
  const { problems } = parseManifests(list(broken + ten, "SecretList"), small);
  expect(brief(problems)).toEqual(["SYNTAX 4:6"]);
  expect(JSON.stringify(problems)).not.toContain("hunter2");
});

test("each item counts as one document, even an empty List", () => {
  const limits = { entries: 40, documents: 11 };
  expect(names(parsed(list(ten), { limits }))).toHaveLength(10);
  const { problems } = parseManifests(list(`${ten}- {kind: List, items: []}\n`), { limits });
  expect(problems).toMatchObject([{ code: "LIMIT_EXCEEDED" }]);
});
