import { durationMs, isObject, matchesSelector, parseSelector } from "@davit/core";
import { kappWildcard, type Resource } from "@davit/sdk";
import type { Values } from "../flags/pflag.ts";
import type { FILTERS } from "./flags/common.ts";
import { badOption } from "../output/problems.ts";

export type Test<Subject> = (subject: Subject) => boolean;

/** What is not in the cluster yet is older than any time. */
function timeOf(createdAt: string | undefined): number {
  return createdAt ? Date.parse(createdAt) : Number.NEGATIVE_INFINITY;
}

export function ageTest(age: string): Test<string | undefined> {
  if (age === "") return () => true;
  const ms = /[-+]$/.test(age) ? durationMs(age.slice(0, -1)) : undefined;
  if (ms === undefined)
    throw badOption("--filter-age has an invalid value.", "Write 2h+ for older, or 5m- for younger.");
  const limit = Date.now() - ms;
  return (createdAt) => (age.endsWith("+") ? timeOf(createdAt) <= limit : timeOf(createdAt) >= limit);
}

type Field = (resource: Resource) => string;

const kind: Field = (resource) => resource.kind;
const namespace: Field = ({ metadata }) => metadata.namespace ?? "";
const name: Field = ({ metadata }) => metadata.name;

const like = (field: Field) => (pattern: string) => {
  const test = kappWildcard(pattern);
  return (resource: Resource) => test(field(resource));
};
const joined = (fields: readonly Field[]) => (text: string) => (resource: Resource) =>
  fields.map((field) => field(resource)).join("/") === text;

function labelled(text: string): Test<Resource> {
  const selector = parseSelector(text);
  return ({ metadata }) => matchesSelector(selector, metadata.labels);
}

/** Each filter's key in JSON, its flag, and how a value becomes a test. */
const FIELDS = [
  ["kinds", "filter-kind", like(kind)],
  ["namespaces", "filter-ns", like(namespace)],
  ["names", "filter-name", like(name)],
  ["kindNames", "filter-kind-name", joined([kind, name])],
  ["kindNamespaces", "filter-kind-ns", joined([kind, namespace])],
  ["kindNsNames", "filter-kind-ns-name", joined([kind, namespace, name])],
  ["labels", "filter-labels", labelled],
] as const;

export function anyOf<Subject>(tests: readonly Test<Subject>[]): Test<Subject> {
  return (subject) => tests.length === 0 || tests.some((test) => test(subject));
}

function allOf<Subject>(tests: readonly Test<Subject>[]): Test<Subject> {
  return (subject) => tests.every((test) => test(subject));
}

/** `undefined` if no filter was given. */
export function resourceFilter(flags: Values<typeof FILTERS>): Test<Resource> | undefined {
  if (flags.filter !== "") {
    const other =
      flags["filter-age"] === "" ? FIELDS.find(([, flag]) => flags[flag].length > 0)?.[1] : "filter-age";
    if (other)
      throw badOption(`--filter would replace --${other}, and so select more.`, "Say both in the JSON.");
    const json = new JsonFilter("--filter");
    return json.tree(json.parse(flags.filter), ["resource"], ({ resource }) =>
      resource === undefined ? () => false : json.resource(resource),
    );
  }
  const tests = FIELDS.flatMap(([, flag, make]) =>
    flags[flag].length > 0 ? anyOf(flags[flag].map(make)) : [],
  );
  const hasAge = ageTest(flags["filter-age"]);
  if (flags["filter-age"] !== "") tests.push(({ metadata }) => hasAge(metadata.creationTimestamp));
  return tests.length > 0 ? allOf(tests) : undefined;
}

type Node = Readonly<Record<string, unknown>>;

/** Reads the JSON of `--filter` and `--diff-filter`. An unknown key is refused: passing over it could select everything. */
export class JsonFilter {
  readonly #flag: string;

  constructor(flag: string) {
    this.#flag = flag;
  }

  parse(text: string): unknown {
    try {
      return JSON.parse(text);
    } catch {
      throw badOption(`${this.#flag} is not valid JSON.`, "Check how the shell quotes it.");
    }
  }

  /** As in kapp, the first of `and`, `or`, `not` and a leaf that a node has decides alone. */
  tree<Subject>(
    value: unknown,
    leaves: readonly string[],
    leaf: (node: Node) => Test<Subject>,
  ): Test<Subject> {
    const node = this.#node(value, ["and", "or", "not", ...leaves]);
    const below = (child: unknown) => this.tree(child, leaves, leaf);
    const and = this.#list(node, "and").map(below);
    const or = this.#list(node, "or").map(below);
    if (and.length + or.length > 0) return and.length > 0 ? allOf(and) : anyOf(or);
    if (node.not === undefined) return leaf(node);
    const test = below(node.not);
    return (subject) => !test(subject);
  }

  resource(value: unknown): Test<Resource> {
    const node = this.#node(value, [
      ...FIELDS.map(([key]) => key),
      "createdAtBeforeTime",
      "createdAtAfterTime",
    ]);
    const before = this.#time(node, "createdAtBeforeTime") ?? Number.POSITIVE_INFINITY;
    const after = this.#time(node, "createdAtAfterTime") ?? Number.NEGATIVE_INFINITY;
    return allOf([
      ...FIELDS.map(([key, , make]) => anyOf(this.texts(node, key).map(make))),
      ({ metadata }) =>
        timeOf(metadata.creationTimestamp) <= before && timeOf(metadata.creationTimestamp) >= after,
    ]);
  }

  texts(node: Node, key: string): string[] {
    return this.#list(node, key).map((item) => {
      if (typeof item === "string") return item;
      throw badOption(`In ${this.#flag}, ${key} must be a list of strings.`);
    });
  }

  /** Keys are matched in any case, as Go does. */
  #node(value: unknown, keys: readonly string[]): Node {
    const hint = `Its keys may be: ${keys.join(", ")}.`;
    if (!isObject(value)) throw badOption(`${this.#flag} has something else where an object belongs.`, hint);
    const entries = Object.entries(value).map(([written, item]) => {
      const key = keys.find((known) => known.toLowerCase() === written.toLowerCase());
      if (key === undefined)
        throw badOption(`${this.#flag} has the unknown key ${JSON.stringify(written)}.`, hint);
      return [key, item ?? undefined] as const;
    });
    return Object.fromEntries(entries);
  }

  #list(node: Node, key: string): readonly unknown[] {
    const value = node[key] ?? [];
    if (Array.isArray(value)) return value;
    throw badOption(`In ${this.#flag}, ${key} must be a list.`);
  }

  #time(node: Node, key: string): number | undefined {
    const value = node[key];
    if (value === undefined) return undefined;
    if (typeof value === "string" && !Number.isNaN(Date.parse(value))) return Date.parse(value);
    throw badOption(`In ${this.#flag}, ${key} must be a time.`, "Write 2030-01-31T12:00:00Z.");
  }
}
