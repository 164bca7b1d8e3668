import { cached, equalJson, isArray, isObject, type Json, type Resource } from "@davit/core";
import type { Environment, ParseResult } from "@marcbachmann/cel-js";
import { loadCel, loadRe2 } from "#lazy-cel";

let environment: Environment | undefined;

/** These stand for the namespaces of the functions `sets.*` and `base64.*`. */
class Sets {
  readonly name = "sets";
}
class Base64 {
  readonly name = "base64";
}

const has = (list: Json[], item: Json) => list.some((other) => equalJson(other, item));
const hasAll = (list: Json[], items: Json[]) => items.every((item) => has(list, item));

const isMatch = (text: string, pattern: string) => loadRe2().compile(pattern).test(text);

/** CEL with optional types, and what the library lacks of the extensions that Flux switches on. */
function newEnvironment(): Environment {
  const options = {
    unlistedVariablesAreDyn: true,
    enableOptionalTypes: true,
    homogeneousAggregateLiterals: false,
  };
  return new (loadCel())(options)
    .registerType("Sets", Sets)
    .registerConstant("sets", "Sets", new Sets())
    .registerFunction("Sets.contains(list, list): bool", (_: Sets, a: Json[], b: Json[]) => hasAll(a, b))
    .registerFunction(
      "Sets.equivalent(list, list): bool",
      (_: Sets, a: Json[], b: Json[]) => hasAll(a, b) && hasAll(b, a),
    )
    .registerFunction("Sets.intersects(list, list): bool", (_: Sets, a: Json[], b: Json[]) =>
      b.some((item) => has(a, item)),
    )
    .registerType("Base64", Base64)
    .registerConstant("base64", "Base64", new Base64())
    .registerFunction("Base64.decode(string): bytes", (_: Base64, text: string) =>
      Buffer.from(text, "base64"),
    )
    .registerFunction("Base64.encode(bytes): string", (_: Base64, bytes: Uint8Array) =>
      Buffer.from(bytes).toString("base64"),
    )
    .registerFunction("string.charAt(int): string", (text: string, index: bigint) =>
      text.charAt(Number(index)),
    )
    .registerFunction("string.replace(string, string): string", (text: string, old: string, next: string) =>
      text.split(old).join(next),
    )
    .registerFunction("string.matchRE(string): bool", isMatch)
    .registerFunction("matches(string, string): bool", isMatch);
}

const programs = new Map<string, ParseResult>();

function compile(expression: string): ParseResult {
  // The library's own `matches` is JavaScript's, which has another syntax and can take for ever.
  const source = expression.replace(
    /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\.matches(?=\s*\()/g,
    (_, text?: string) => text ?? ".matchRE",
  );
  return cached(programs, source, () => (environment ??= newEnvironment()).parse(source));
}

/** Without the excerpt that the library adds. */
const summaryOf = (error: unknown) =>
  (error instanceof Error ? error.message : String(error)).replace(/\n[^]*/, "");

/** A name for the object itself, as other tools have, or a word that has lost its quotes. */
function strayNameIn(expression: string): string | undefined {
  const code = expression.replace(/"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\/\/.*/g, '""');
  const names = code.match(/(?<![\w.?])(?:self|obj|object|[A-Z]\w*)\b(?!")/g) ?? [];
  return names.find((name) => !new RegExp(`\\(\\s*${name}\\s*,`).test(code));
}

/** Why a text is no CEL expression that is true or false, or undefined if it is one. */
export function expressionFault(expression: string): string | undefined {
  try {
    const { error, type } = compile(expression).check();
    if (error) return summaryOf(error);
    for (const [, pattern = ""] of expression.matchAll(/\.matches\(\s*['"]([^'"\\]*)['"]\s*\)/g))
      isMatch("", pattern);
    const stray = strayNameIn(expression);
    if (stray) return `${stray} is not a top-level key of an object`;
    return type === "bool" || type === "dyn" ? undefined : `it gives a ${type}, and not true or false`;
  } catch (error) {
    return summaryOf(error);
  }
}

/** What an expression says of an object, whose top-level keys are its variables. Text is the reason why it cannot say. */
export function evaluate(expression: string, live: Resource): boolean | string {
  try {
    const result: unknown = compile(expression)(withIntegers(live) as Record<string, Json>);
    return typeof result === "boolean" ? result : "it is not true or false";
  } catch (error) {
    return summaryOf(error);
  }
}

/** The library takes every number for a double. */
function withIntegers(value: Json | undefined): Json | undefined {
  if (typeof value === "number") return Number.isInteger(value) ? BigInt(value) : value;
  if (isArray(value)) return value.map((item) => withIntegers(item) ?? null);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withIntegers(item)]));
}
