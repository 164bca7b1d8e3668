import { loadYaml } from "#lazy-yaml";

/** A YAML token. Its type decides how a value must be escaped inside it. */
export interface Token {
  readonly type: "plain" | "single" | "double" | "block" | "comment" | "other";
  readonly start: number;
  readonly end: number;
  readonly inFlow: boolean;
}

const TYPES = new Map<string | null, Token["type"]>([
  ["single-quoted-scalar", "single"],
  ["double-quoted-scalar", "double"],
  ["comment", "comment"],
]);

/** In order. A block scalar starts at its header. */
export function tokensOf(text: string): Token[] {
  const { CST, Lexer } = loadYaml();
  const tokens: Token[] = [];
  let [offset, depth, isScalar] = [0, 0, false];
  let header: number | undefined;
  for (const source of new Lexer().lex(text)) {
    const type: string | null = isScalar ? null : CST.tokenType(source);
    // These three are signals of the lexer, and no part of the text.
    if (type === "scalar") isScalar = true;
    else if (type === "flow-error-end" || type === "doc-mode") depth = 0;
    else {
      const place = { start: offset, end: offset + source.length, inFlow: depth > 0 };
      if (type === "block-scalar-header") header ??= offset;
      else if (header === undefined)
        tokens.push({ ...place, type: isScalar ? "plain" : (TYPES.get(type) ?? "other") });
      else if (isScalar) {
        tokens.push({ ...place, type: "block", start: header });
        header = undefined;
      }
      if (type === "flow-map-start" || type === "flow-seq-start") depth++;
      if (type === "flow-map-end" || type === "flow-seq-end") depth = Math.max(0, depth - 1);
      [offset, isScalar] = [place.end, false];
    }
  }
  return tokens;
}

/** The documents that have a syntax error, in which the tokens cannot be trusted. */
export function brokenDocuments(text: string): { start: number; end: number; error: number }[] {
  const documents = loadYaml().parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false });
  return documents.flatMap(({ errors: [first], range }, index) =>
    first ? { start: range[0], end: documents[index + 1]?.range[0] ?? text.length, error: first.pos[0] } : [],
  );
}

/** What a plain, single-quoted or block scalar reads as, given its source. */
export function scalarValue(type: "plain" | "single" | "block", source: string): string {
  const place = { offset: 0, indent: 0 };
  const [header = "", body = ""] = type === "block" ? source.split(/\n(.*)/s) : [];
  const token =
    type === "block"
      ? ({
          ...place,
          type: "block-scalar",
          props: [{ ...place, type: "block-scalar-header", source: header.split(/\s/)[0] ?? "" }],
          source: body,
        } satisfies import("yaml").CST.BlockScalar)
      : ({ ...place, type: type === "plain" ? "scalar" : "single-quoted-scalar", source } as const);
  return loadYaml().CST.resolveAsScalar(token, false, () => {}).value;
}
