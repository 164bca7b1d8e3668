import { compareText, type JsonObject } from "@davit/core";
import type { Pair, Scalar, ScalarTag } from "yaml";
import { loadYaml, loadYamlUtil } from "#lazy-yaml";

/** These lead in any map, so that a list item starts with what identifies it. */
const LEADING_KEYS = ["apiVersion", "kind", "name", "namespace", "metadata"];

/** Characters that drive a terminal, reorder or break a line, or cannot be seen. */
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}\p{Bidi_Control}\u200B\u2028\u2029\u2060\uFEFF\uFFFE\uFFFF]/gu;

/** What Kubernetes reads as a number, once it has dropped the underscores. No YAML version says quite this. */
const GO_NUMBER = /^[-+]?(?:0[box][-+]?[\da-f]+|(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)$/i;

/** Most keys and values. No YAML version reads one as anything but text, so the writer need not try each type on it. */
const PLAIN_WORD = /^(?!(?:true|false|null|yes|no|on|off|y|n|e-?\d+)$)[a-z][\w./-]*$/i;

/** The object as lines of YAML, whatever the order of its keys. Nothing is folded, so edits stay local. */
export function yamlLines(object: JsonObject): string[] {
  const text = loadYaml().stringify(object, {
    aliasDuplicateObjects: false,
    blockQuote: "literal",
    compat: "yaml-1.1",
    customTags: (tags) => [{ ...loadYamlUtil().stringTag, stringify: writeString }, ...tags],
    directives: false,
    lineWidth: 0,
    singleQuote: false,
    sortMapEntries: compareEntries,
  });
  return text.slice(0, -1).split("\n");
}

export function escapeUnprintable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

const writeString: NonNullable<ScalarTag["stringify"]> = (scalar, context) => {
  const value = String(scalar.value);
  if (PLAIN_WORD.test(value)) return value;
  if (value.search(UNPRINTABLE) < 0 && !GO_NUMBER.test(value.replaceAll("_", ""))) {
    const text = loadYamlUtil().stringifyString(scalar, { ...context, actualString: true });
    if (!text.startsWith('"')) return text;
  }
  // Quoted text keeps one line of YAML for each of its own, so that a file with CRLF still diffs by line.
  const lines = context.implicitKey ? [value] : value.split(/(?<=\n)/);
  const escaped = lines.map((line, index) => {
    const inner = escapeUnprintable(JSON.stringify(line).slice(1, -1));
    return index > 0 && inner.startsWith(" ") ? `\\${inner}` : inner;
  });
  return `"${escaped.join(`\\\n${context.indent}`)}"`;
};

function compareEntries(left: Pair, right: Pair): number {
  const [leftKey, rightKey] = [(left.key as Scalar<string>).value, (right.key as Scalar<string>).value];
  return rank(leftKey) - rank(rightKey) || compareText(leftKey, rightKey);
}

function rank(key: string): number {
  const index = LEADING_KEYS.indexOf(key);
  return index < 0 ? LEADING_KEYS.length : index;
}
