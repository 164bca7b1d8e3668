import { describe, expect, test } from "vitest";
import { parseManifests } from "../src/index.ts";
import { brief, names, parsed } from "./support.ts";

const object = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name } });
const list = (items, rest) => ({ apiVersion: "v1", kind: "List", items, ...rest });
const read = (value, options) => parseManifests(JSON.stringify(value), options);
const resources = (value, options) =>
  parsed(JSON.stringify(value), options).manifests.map(({ resource }) => resource);

describe("Lists", () => {
  test("nested Lists are flattened in order", () => {
    const nested = list([object("a"), list([object("b"), list([]), list(null)]), object("c")]);
    expect(resources(nested)).toEqual(["a", "b", "c"].map(object));
  });

  test.each([{}, { name: "all" }])("items of a typed List get its kind and apiVersion (%j)", (metadata) => {
    const typed = list([{ metadata: { name: "a" } }, object("b")], { kind: "ConfigMapList", metadata });
    expect(resources(typed)).toEqual([object("a"), object("b")]);
  });

  test.each([[[]], [["10.0.0.1"]], [[{ host: "a" }]], [null]])(
    "a named AllowList with items %j is an object",
    (items) => {
      const custom = list(items, { kind: "AllowList", metadata: { name: "a" } });
      expect(resources(custom)).toEqual([custom]);
    },
  );

  test.each([undefined, "a", { a: 1 }])("a List whose items are %j is refused", (items) => {
    expect(read(list(items)).problems).toMatchObject([{ message: "A List must have a list of items." }]);
  });

  test("each bad item is refused on its own line", () => {
    const text = `apiVersion: v1\nkind: List\nitems:\n- text\n- ${JSON.stringify(object("a"))}\n- metadata: {name: b}\n- null\n`;
    const result = parseManifests(text);
    expect(result.problems.map(({ source }) => source.line)).toEqual([4, 6, 7]);
    expect(names(result)).toEqual(["a"]);
  });
});

test.each([
  [[object("a")], "found a list"],
  ["text", "found text"],
  [{}, "no apiVersion and no kind"],
  [{ ...object("a"), kind: undefined }, "kind is missing"],
  [{ ...object("a"), apiVersion: 1 }, "apiVersion must be text"],
  [{ ...object("a"), apiVersion: "a/b/c" }, "not a group and a version"],
  [{ ...object("a"), metadata: undefined }, "metadata.name is missing"],
  [{ ...object("a"), metadata: [] }, "metadata must be a map"],
  [{ ...object("a"), metadata: { generateName: "a-" } }, "generated name"],
  [object(""), "metadata.name is missing"],
  [object(123), "metadata.name must be text"],
  [{ ...object("a"), metadata: { name: "a", namespace: false } }, "metadata.namespace must be text"],
  [{ ...object("a"), metadata: { name: "a", labels: ["a"] } }, "metadata.labels must be a map"],
  [{ ...object("a"), metadata: { name: "a", annotations: { "a/b": 1 } } }, 'annotations["a/b"] must be text'],
])("%j is no resource", (value, message) => {
  expect(read(value)).toMatchObject({
    manifests: [],
    problems: [{ code: "INVALID_MANIFEST", message: expect.stringContaining(message) }],
  });
});

test("a kustomization is not mistaken for an object", () => {
  const { problems } = read({
    ...object("a"),
    apiVersion: "kustomize.config.k8s.io/v1beta1",
    kind: "Kustomization",
  });
  expect(problems).toMatchObject([{ hint: expect.stringContaining("kustomize build") }]);
});

test("every fault of an object is reported at its field", () => {
  const { problems } = parseManifests(
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: 1\n  labels:\n    a: true\n",
  );
  expect(brief(problems)).toEqual(["INVALID_MANIFEST 4:3", "INVALID_MANIFEST 6:5"]);
});

test("nulls in metadata become what the server makes of them", () => {
  const metadata = { name: "a", namespace: null, annotations: null, labels: { a: null } };
  expect(resources({ ...object("a"), metadata })[0].metadata).toEqual({ name: "a", labels: { a: "" } });
});

test("an export and a repeated object come back as they are", () => {
  const exported = { ...object("a"), metadata: { name: "a", generateName: "a-", uid: "1" }, status: {} };
  expect(resources(list([exported, exported]))).toEqual([exported, exported]);
});

test("only the kinds that the caller picks may be nameless", () => {
  const nameless = (apiVersion, kind) => apiVersion === "tool/v1" && kind === "Config";
  const config = { apiVersion: "tool/v1", kind: "Config", rules: [] };
  expect(resources(config, { nameless })).toEqual([{ ...config, metadata: { name: "" } }]);
  expect(read({ ...config, kind: "Other" }, { nameless }).problems).toHaveLength(1);
  expect(read(config).problems).toHaveLength(1);
});
