import { isArray, isObject, type Json } from "@davit/core";
import { parseManifests } from "@davit/parse";
import { loadYaml } from "#lazy-yaml";
import { fitsDoubleQuotes } from "./spelling.ts";
import { tokensOf } from "./tokens.ts";

const INDICATOR = /^(?:[,[\]{}#&*!|>'"%@`]|(?:[-?:]|---|\.\.\.)(?:[ \t]|$))/;
const INTERRUPTION = /:(?:[ \t]|$)|[ \t]#/;
const FLOW_INTERRUPTION = /^:|[,?[\]{}]/;
const NOT_IN_JSON = /^[-+]?\.(?:inf|nan)$/i;

/** Whether all of this line reads as one unquoted scalar. */
export function isPlain(line: string, { inFlow }: { inFlow: boolean }): boolean {
  return (
    line !== "" &&
    ![INDICATOR, INTERRUPTION, NOT_IN_JSON].some((pattern) => pattern.test(line)) &&
    !(inFlow && FLOW_INTERRUPTION.test(line))
  );
}

/** Whether this line is one whole quoted scalar, `[list]` or `{map}`, and nothing more. */
export function isFlowNode(line: string): boolean {
  if (!/^(?:".*"|'.*'|\[.*\]|\{.*\})$/s.test(line) || hasAny(line, "comment", ...NODE_PROPERTIES))
    return false;
  if (!suitsKubectl(line)) return false;
  // Check it both in a list and alone: `"a": "b"` is a pair, and `[a], [b]` two entries.
  const inList = valueOf(` [${line}]`);
  return isArray(inList) && inList.length === 1 && valueOf(` ${line}`) !== undefined;
}

/** Whether these lines are `key: value` pairs or `- items` that stand by themselves. */
export function isBlockCollection(lines: string): boolean {
  if (/^\s*[[{]|(?![\t\n])[\p{Cc}\u2028\u2029\ufeff]/u.test(lines)) return false;
  if (hasAny(lines, "doc-start", "doc-end", "directive-line", ...NODE_PROPERTIES)) return false;
  if (/^[-? ]*\t/m.test(lines) || !suitsKubectl(lines)) return false;
  const value = valueOf(`\n${lines.replace(/^/gm, " ")}`);
  return isObject(value) || isArray(value);
}

/** kubectl's parser is stricter than ours about escapes, and about words between brackets. */
function suitsKubectl(text: string): boolean {
  return tokensOf(text).every(({ type, start, end, inFlow }) => {
    if (type === "double") return fitsDoubleQuotes(text.slice(start + 1, end - 1));
    return type !== "plain" || !inFlow || isPlain(text.slice(start, end), { inFlow });
  });
}

/** These affect the rest of the document. A value that starts with `&`, `*` or `!` is more likely a password. */
const NODE_PROPERTIES = ["anchor", "alias", "tag"];

function hasAny(text: string, ...types: string[]): boolean {
  const { CST, Lexer } = loadYaml();
  const sources = [...new Lexer().lex(text)];
  return sources.some(
    (source, index) => sources[index - 1] !== CST.SCALAR && types.includes(CST.tokenType(source) ?? ""),
  );
}

/** As kubectl would read it after a key. Undefined if it would not. */
function valueOf(text: string): Json | undefined {
  const { manifests, problems } = parseManifests(
    `apiVersion: v1\nkind: Probe\nmetadata: {name: probe}\nvalue:${text}\n`,
  );
  return problems.length === 0 ? manifests[0]?.resource.value : undefined;
}
