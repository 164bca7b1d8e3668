import fc from "fast-check";
import { expect, test } from "vitest";
import { isCollection, isPair, LineCounter, parseDocument } from "yaml";
import { manifests as generated } from "./documents.ts";
import { configMap, parsed, thing } from "./support.ts";

const at = ({ line, column }) => `${line}:${column}`;

test("a field is traced to its key, and a missing one to its nearest ancestor", () => {
  const text = `${configMap("a")}---\n# b\n${thing("spec:\n  ports:\n  - port: 1\n  - port: 2\n")}`;
  const [first, second] = parsed(text, { file: "app.yaml" }).manifests;
  expect(second.source).toEqual({ file: "app.yaml", line: 7, column: 1 });
  expect(second.locate(["spec", "ports", 1, "port"])).toEqual({ file: "app.yaml", line: 13, column: 5 });
  expect(at(first.locate(["metadata", "name"]))).toBe("4:3");
  expect(at(second.locate(["spec", "ports", 5, "port"]))).toBe("11:3");
  expect(second.locate(["constructor"])).toEqual(second.source);
});

test("items of nested JSON Lists are traced", () => {
  const inner = { apiVersion: "v1", kind: "PodList", items: [{ metadata: { name: "a" } }] };
  const [pod] = parsed(JSON.stringify({ apiVersion: "v1", kind: "List", items: [inner] }, null, 2)).manifests;
  expect(at(pod.source)).toBe("9:9");
  expect(at(pod.locate(["metadata", "name"]))).toBe("11:13");
  expect(pod.locate(["kind"])).toEqual(pod.source);
});

test("aliases, merges, converted keys and loose brackets are traced to where they are written", () => {
  const [{ locate }] = parsed(
    thing("b: &b\n  p: 1\n  q: 1\nc: *b\nd:\n  <<: *b\n  q: 2\n  on: [\na,\nb]\n"),
  ).manifests;
  const paths = [
    ["c", "p"],
    ["d", "p"],
    ["d", "q"],
    ["d", "true", 1],
  ];
  expect(paths.map((path) => at(locate(path)))).toEqual(["5:3", "5:3", "10:3", "13:1"]);
});

/** The path and offset of each key, as `yaml` sees them. */
function* keysOf(node, path) {
  for (const [index, item] of isCollection(node) ? node.items.entries() : []) {
    const itemPath = [...path, isPair(item) ? item.key.value : index];
    // The two differ on whether a block of text starts at its header.
    if (isPair(item) && !item.key.type.startsWith("BLOCK")) yield [itemPath, item.key.range[0]];
    yield* keysOf(isPair(item) ? item.value : item, itemPath);
  }
}

test("values and places are the same as those of the yaml library", () => {
  let compared = 0;
  for (const text of fc.sample(generated, 500)) {
    const lineCounter = new LineCounter();
    const document = parseDocument(text, { lineCounter });
    if (document.errors.length > 0) continue;
    compared++;
    const [{ resource, locate }] = parsed(text).manifests;
    expect(resource, text).toEqual(document.toJS());
    for (const [path, offset] of keysOf(document.contents, [])) {
      const { line, col } = lineCounter.linePos(offset);
      expect(at(locate(path)), text).toBe(`${line}:${col}`);
    }
  }
  expect(compared).toBeGreaterThan(480);
});
