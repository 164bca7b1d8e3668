import { type FieldPath, formatPath, isArray, isObject, type Json } from "@davit/core";
import type { Fault, Report } from "../problems/findings.ts";
import { quote, suggest } from "../problems/messages.ts";

/**
 * A value in a Config, with its place. Reading it as something that it is not reports a problem and gives
 * undefined or nothing, so that one pass finds every mistake. Null counts as absent.
 */
export class Field {
  readonly value: Exclude<Json, null> | undefined;
  readonly #path: FieldPath;
  readonly #report: Report;

  constructor(value: Json | undefined, path: FieldPath, report: Report) {
    this.value = value ?? undefined;
    this.#path = path;
    this.#report = report;
  }

  get given(): boolean {
    return this.value !== undefined;
  }

  get name(): string {
    return this.#path.length === 0 ? "The Config" : formatPath(this.#path);
  }

  report(fault: Fault): undefined {
    this.#report(this.#path, fault);
  }

  expected(what: string, hint = `Write ${what} there.`): undefined {
    this.report({ message: this.given ? `${this.name} must be ${what}.` : `${this.name} is missing.`, hint });
  }

  text(): string | undefined {
    if (typeof this.value === "string") return this.value;
    return this.expected(
      "a string",
      this.given && typeof this.value !== "object" ? "Put it in quotes." : undefined,
    );
  }

  /** The ytt source under `contract` and `file`. */
  script(contract: string, file: string): string | undefined {
    const hint = "Install ytt, or say it with paths and conditionMatchers.";
    this.report({
      message: `${this.name} needs the program ytt, which is not on PATH.`,
      hint,
      unlessScripts: true,
    });
    return this.map([contract])?.[contract]?.map([file])?.[file]?.text();
  }

  /** Absent is false. */
  flag(): boolean {
    if (this.given && typeof this.value !== "boolean") this.expected("true or false");
    return this.value === true;
  }

  oneOf<T>(choices: Readonly<Record<string, T>>): T | undefined {
    const names = Object.keys(choices);
    if (typeof this.value !== "string") return this.expected(`one of ${names.join(", ")}`);
    if (names.includes(this.value)) return choices[this.value];
    return this.report({
      message: `${this.name} cannot be ${quote(this.value)}.`,
      hint: suggest(this.value, names),
    });
  }

  /** The items that could be read. Absent is empty. */
  list<T>(read: (item: Field) => T | undefined): T[] {
    if (!isArray(this.value)) return (this.given ? this.expected("a list") : undefined) ?? [];
    return this.value
      .map((item, index) => read(this.#child(index, item)))
      .filter((item) => item !== undefined);
  }

  /** As `list`, where an absent or empty one is a problem. */
  nonEmptyList<T>(read: (item: Field) => T | undefined, example: string): T[] {
    if (isArray(this.value) && this.value.length > 0) return this.list(read);
    return this.expected("a list with at least one item", `Write a list such as ${example}.`) ?? [];
  }

  /** A map with these keys, in any case, and no others. */
  map<Key extends string>(keys: readonly Key[]): Record<Key, Field> | undefined {
    if (!isObject(this.value)) return this.expected("a map");
    const found = new Map<string, Field>();
    for (const [written, value] of Object.entries(this.value)) {
      const field = this.#child(written, value);
      const key = keys.find((known) => sameKey(known, written));
      if (key === undefined)
        field.report({
          message: `${this.name} has an unknown key ${quote(written)}.`,
          hint: suggest(written, keys),
        });
      else if (!found.has(key)) found.set(key, field);
      else field.report({ message: `${this.name} has ${key} twice.`, hint: "Keys ignore case: remove one." });
    }
    const fields = keys.map((key) => [key, found.get(key) ?? this.#child(key, undefined)]);
    return Object.fromEntries(fields) as Record<Key, Field>;
  }

  /** A map of strings, under any keys. Absent is empty. */
  texts(): Record<string, string> {
    if (!isObject(this.value)) return (this.given ? this.expected("a map") : undefined) ?? {};
    return Object.fromEntries(
      Object.entries(this.value).map(([key, value]) => [key, this.#child(key, value).text() ?? ""]),
    );
  }

  /** A map with exactly one of these keys. */
  choice<Key extends string>(keys: readonly Key[]): [Key, Field] | undefined {
    const fields = this.map(keys);
    if (!fields) return undefined;
    const [key, ...others] = keys.filter((candidate) => fields[candidate].given);
    if (key !== undefined && others.length === 0) return [key, fields[key]];
    const written = Object.keys(this.value ?? {});
    const hasUnknown = written.some((name) => !keys.some((known) => sameKey(known, name)));
    // An unknown key has been reported already, and explains why no known one is there.
    if (key === undefined && hasUnknown) return undefined;
    return this.expected("a map with exactly one value", `Give it one of: ${keys.join(", ")}.`);
  }

  #child(step: string | number, value: Json | undefined): Field {
    return new Field(value, [...this.#path, step], this.#report);
  }
}

/** A reader for a map with these keys. */
export function mapOf<Key extends string, T>(
  keys: readonly Key[],
  build: (fields: Record<Key, Field>, entry: Field) => T | undefined,
): (entry: Field) => T | undefined {
  return (entry) => {
    const fields = entry.map(keys);
    return fields && build(fields, entry);
  };
}

function sameKey(left: string, right: string): boolean {
  return left.length === right.length && left.toLowerCase() === right.toLowerCase();
}
