import { didYouMean, type Json, type JsonObject, type Problem, type Source } from "@davit/core";
import type { Mapping, Scalar, Tree } from "./tree.ts";
import { hasVariable, substituted, type Variables } from "./variables.ts";

// One description of each key both checks a file and gives its JSON Schema.

export interface Shape<T> {
  readonly schema: JsonObject;
  /** Undefined after a problem, and for a value that waits for its variables. */
  read(tree: Tree, scope: Scope): T | undefined;
}

export interface Scope {
  /** The key that is being read. */
  readonly key: string;
  readonly problems: Problem[];
  /** Without them, a value that names one is not checked. */
  readonly variables?: Variables;
}

export type ValueOf<S> = S extends Shape<infer T> ? T : never;

export interface Placed<T> {
  readonly value: T;
  readonly source: Source;
}

export function problemAt(source: Source, message: string, hint?: string): Problem {
  return { code: "INVALID_PROJECT", message, hint, source };
}

function mustBe(expected: string, { source }: Tree, { key, problems }: Scope, hint?: string): undefined {
  problems.push(problemAt(source, `${key} must be ${expected}.`, hint));
}

const VARIABLE = { type: "string", pattern: "\\$\\{" };

/** `parse` gives undefined for what is not `expected`. */
export function scalar<T>(
  expected: string,
  schema: JsonObject,
  parse: (scalar: Scalar) => T | undefined,
): Shape<T> {
  return {
    schema: { anyOf: [schema, VARIABLE] },
    read(tree, scope) {
      if (tree.type !== "scalar") return mustBe(expected, tree, scope);
      if (!scope.variables && hasVariable(tree)) return undefined;
      const filled = substituted(tree, scope.variables ?? new Map(), scope.problems);
      if (!filled) return undefined;
      const value = parse(filled);
      const found = filled.text === "" ? "empty" : JSON.stringify(filled.text);
      return value === undefined ? mustBe(`${expected}, and is ${found}`, tree, scope) : value;
    },
  };
}

export const text: Shape<string> = {
  ...scalar("text", {}, (one) => (one.value === null || one.text === "" ? undefined : one.text)),
  schema: { type: ["string", "number"] },
};

export function matching(pattern: RegExp, expected: string): Shape<string> {
  const schema = { type: "string", pattern: pattern.source };
  return scalar(expected, schema, (one) =>
    one.value !== null && pattern.test(one.text) ? one.text : undefined,
  );
}

export function oneOf<const T extends string | boolean>(...choices: T[]): Shape<T> {
  const expected = choices.join(", ").replace(/, (?=[^,]*$)/, " or ");
  return scalar(expected, { enum: choices }, (one) =>
    choices.find((choice) => String(choice) === String(one.value)),
  );
}

export const flag = oneOf(true, false);

export function placed<T>(shape: Shape<T>): Shape<Placed<T>> {
  return {
    schema: shape.schema,
    read(tree, scope) {
      const value = shape.read(tree, scope);
      return value === undefined ? undefined : { value, source: tree.source };
    },
  };
}

/** Its problems speak of `key`, and not of the key that it stands under. */
export function called<T>(key: string, shape: Shape<T>): Shape<T> {
  return { schema: shape.schema, read: (tree, scope) => shape.read(tree, { ...scope, key }) };
}

/** Checks a value now, and keeps it to be read once its variables are known. */
export function later<T>(
  shape: Shape<T>,
): Shape<(variables: Variables, problems: Problem[]) => T | undefined> {
  return {
    schema: shape.schema,
    read(tree, scope) {
      shape.read(tree, scope);
      return (variables, problems) => shape.read(tree, { key: scope.key, variables, problems });
    },
  };
}

export interface Layer<T> {
  readonly entries: Mapping["entries"];
  /** A key that `over` has too is never read, so its variables need not exist. */
  read(over: Layer<T> | undefined, variables: Variables, problems: Problem[]): T | undefined;
}

/** Like `later`, for a map whose keys another may replace. */
export function layered<T>(shape: Shape<T>): Shape<Layer<T>> {
  return {
    schema: shape.schema,
    read(tree, scope) {
      shape.read(tree, scope);
      if (tree.type !== "map") return undefined;
      return {
        entries: tree.entries,
        read(over, variables, problems) {
          const entries = new Map([...tree.entries, ...(over?.entries ?? [])]);
          return shape.read({ ...tree, entries }, { key: scope.key, variables, problems });
        },
      };
    },
  };
}

/** One item stands for a list of one. */
export function list<T>(item: Shape<T>): Shape<T[]> {
  return {
    schema: { anyOf: [{ type: "array", items: item.schema }, item.schema] },
    read: (tree, scope) =>
      (tree.type === "list" ? tree.items : [tree])
        .map((one) => item.read(one, scope))
        .filter((value) => value !== undefined),
  };
}

/** A map whose keys the user chooses. */
export function named<T>(pattern: RegExp, expected: string, item: Shape<T>): Shape<Map<string, Placed<T>>> {
  return {
    schema: { type: "object", propertyNames: { pattern: pattern.source }, additionalProperties: item.schema },
    read(tree, scope) {
      if (tree.type !== "map") return mustBe("a map", tree, scope);
      const items = new Map<string, Placed<T>>();
      for (const [key, { key: source, value: child }] of tree.entries) {
        if (!pattern.test(key))
          scope.problems.push(
            problemAt(source, `${JSON.stringify(key)} is not a valid name.`, `Use ${expected}.`),
          );
        const value = item.read(child, { ...scope, key });
        if (value !== undefined) items.set(key, { value, source });
      }
      return items;
    },
  };
}

type Keys = Readonly<Record<string, readonly [shape: Shape<unknown>, description: string]>>;
type Fields<K extends Keys> = { readonly [Key in keyof K]?: ValueOf<K[Key][0]> };

interface Rules {
  readonly required?: readonly string[];
  /** For whoever wrote something other than a map. */
  readonly example?: string;
  /** By key, why it is refused. */
  readonly refused?: ReadonlyMap<string, readonly [message: string, hint: string]>;
}

/** A key that begins with `x-` is the user's own, as a place for anchors. */
export function fields<K extends Keys>(
  keys: K,
  { required = [], refused, example }: Rules = {},
): Shape<Fields<K>> {
  const properties = Object.entries(keys).map(([key, [{ schema }, description]]) => [
    key,
    { description, ...schema },
  ]);
  function unknown(key: string, source: Source): Problem {
    const known = Object.keys(keys);
    const hint = didYouMean(key, known) ?? `The keys are ${known.join(", ")}.`;
    return problemAt(source, ...(refused?.get(key) ?? [`There is no key ${key} here.`, hint]));
  }
  function fieldsIn({ entries, source }: Mapping, scope: Scope) {
    for (const key of required.filter((one) => !entries.has(one)))
      scope.problems.push(problemAt(source, `${scope.key} needs the key ${key}.`));
    return [...entries].flatMap(([key, { key: at, value }]) => {
      const shape = Object.hasOwn(keys, key) ? keys[key]?.[0] : undefined;
      if (!shape && !key.startsWith("x-")) scope.problems.push(unknown(key, at));
      return shape ? [[key, shape.read(value, { ...scope, key })] as const] : [];
    });
  }
  return {
    schema: {
      type: "object",
      properties: Object.fromEntries(properties) as JsonObject,
      patternProperties: { "^x-": {} },
      additionalProperties: false,
      ...(required.length > 0 && { required }),
    },
    read: (tree, scope) =>
      tree.type === "map"
        ? (Object.fromEntries(fieldsIn(tree, scope)) as Fields<K>)
        : mustBe("a map", tree, scope, example && `Write it as in ${example}.`),
  };
}

/** A map of any values, or else what `other` reads. */
export function mapOr<T>(other: Shape<T>): Shape<T | JsonObject> {
  const leaf = scalar("a value", {}, ({ value }) => value);
  function plain(tree: Tree, scope: Scope): Json {
    if (tree.type === "scalar") return leaf.read(tree, scope) ?? null;
    if (tree.type === "list") return tree.items.map((item) => plain(item, scope));
    return Object.fromEntries([...tree.entries].map(([key, { value }]) => [key, plain(value, scope)]));
  }
  return {
    schema: { anyOf: [other.schema, { type: "object" }] },
    read: (tree, scope) =>
      tree.type === "map" ? (plain(tree, scope) as JsonObject) : other.read(tree, scope),
  };
}
