import { DavitError, type Problem, type Source, throwIfAny } from "@davit/core";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import {
  type Alias,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
} from "yaml";

/** A YAML value with its place. */
export type Tree = Scalar | List | Mapping;

export interface Scalar {
  readonly type: "scalar";
  readonly source: Source;
  readonly value: string | number | boolean | null;
  /** As it was written, so that the version `1.10` stays that. */
  readonly text: string;
}

interface List {
  readonly type: "list";
  readonly source: Source;
  readonly items: readonly Tree[];
}

export interface Mapping {
  readonly type: "map";
  readonly source: Source;
  readonly entries: ReadonlyMap<string, { readonly key: Source; readonly value: Tree }>;
}

const LARGEST_BYTES = 1 << 20;
/** With aliases, a small file can stand for any number of values. */
const MOST_VALUES = 200_000;
const DEEPEST = 50;
const NO_TEMPLATES = "The file is no template. In place of {{ … }}, use a variable, as in ${name}.";

/** The one document of a file. Throws if it is no YAML. */
export function treeOf(content: Uint8Array | string, file: string): Tree {
  const tooLarge = (message: string) =>
    new DavitError({
      code: "LIMIT_EXCEEDED",
      message,
      hint: "Check that it is the right file.",
      source: { file },
    });
  if (content.length > LARGEST_BYTES) throw tooLarge("It is over 1 MiB.");
  const text = (typeof content === "string" ? content : legacyHookDecode(content)).replace(/\r\n?/g, "\n");
  const lineCounter = new LineCounter();
  const sourceAt = (offset = 0): Source => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: line || 1, column: col };
  };
  const refuse = (offset: number | undefined, message: string, hint?: string): Problem => ({
    code: "SYNTAX",
    message,
    hint,
    source: sourceAt(offset),
  });
  const documents = parseAllDocuments(text, { lineCounter, prettyErrors: false, uniqueKeys: false });
  const [fault] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (fault) throwIfAny([refuse(fault.pos[0], `${fault.message}.`, hintAt(text, fault.pos[0]))]);
  const [document, second] = documents.filter(
    ({ contents }) => !isScalar(contents) || contents.value !== null,
  );
  if (second) throwIfAny([refuse(second.range[0], "A second document begins here.", "Remove the ---.")]);

  const targets = targetsIn(document);
  let count = 0;
  function convert(node: unknown, depth: number, around: Source): Tree {
    if (++count > MOST_VALUES || depth > DEEPEST)
      throw tooLarge(`It has over ${MOST_VALUES} values, or nests them over ${DEEPEST} deep.`);
    const offset = isNode(node) ? node.range?.[0] : undefined;
    const source = offset === undefined ? around : sourceAt(offset);
    const child = (item: unknown) => convert(item, depth + 1, source);
    if (isAlias(node)) {
      const anchored = targets.get(node);
      if (anchored) return child(anchored);
      throw new DavitError(refuse(offset, `There is no anchor &${node.source} above this.`));
    }
    if (isSeq(node)) return { type: "list", source, items: node.items.map(child) };
    if (!isMap(node)) {
      const value = isScalar(node) ? (node.value as Scalar["value"]) : null;
      const written = (isScalar(node) && node.source) || "";
      // To Helm and Kubernetes, the file mode 0644 is octal. To YAML 1.2 it is 644.
      const isOctal = typeof value === "number" && /^[-+]?0[0-7]+$/.test(written);
      return { type: "scalar", source, value: isOctal ? Number.parseInt(written, 8) : value, text: written };
    }
    const pairs = node.items.map(({ key, value }) => [child(key), child(value)] as const);
    return { type: "map", source, entries: entriesOf(pairs) };
  }
  return convert(document?.contents, 0, { file });
}

/** The causes of a syntax error that the parser's message does not name. */
function hintAt(text: string, offset: number): string | undefined {
  if (/^<{7} /m.test(text)) return "The file has the markers of a merge conflict. Resolve that.";
  if (text[offset - 1] === "$") return 'Inside [ ] or { }, put quotes around a value that has "${…}".';
  const line = text.slice(text.slice(0, offset).lastIndexOf("\n") + 1).split("\n", 1)[0];
  if (line?.includes("{{")) return NO_TEMPLATES;
  return line?.includes("\u00a0") ? "This line has a no-break space. Type a plain one." : undefined;
}

/** What each alias stands for. The library's own `resolve` walks the whole document every time. */
function targetsIn(document: Document | undefined): Map<Alias, Node | undefined> {
  const [anchors, targets] = [new Map<string, Node>(), new Map<Alias, Node | undefined>()];
  visit(document ?? null, {
    Node(_, node) {
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });
  return targets;
}

/** A map's own keys win over those that `<<` merges in. */
function entriesOf(pairs: readonly (readonly [Tree, Tree])[]): Mapping["entries"] {
  const own = new Map<string, { key: Source; value: Tree }>();
  for (const [key, value] of pairs) {
    const { source } = key;
    if (key.type !== "scalar")
      throw new DavitError({
        code: "SYNTAX",
        message: "A key must be text.",
        hint: key.type === "map" ? NO_TEMPLATES : undefined,
        source,
      });
    const first = own.get(key.text);
    const message = `The key ${key.text} is also at line ${first?.key.line}.`;
    if (first) throw new DavitError({ code: "DUPLICATE_KEY", message, hint: "Remove one of them.", source });
    own.set(key.text, { key: source, value });
  }
  const merge = own.get("<<")?.value;
  const merged = merge?.type === "list" ? merge.items : merge ? [merge] : [];
  if (!merge || !merged.every((one) => one.type === "map")) return own;
  own.delete("<<");
  return new Map([...merged.toReversed().flatMap(({ entries }) => [...entries]), ...own]);
}
