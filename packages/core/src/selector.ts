import { invalidOption } from "./errors.ts";
import type { StringMap } from "./resource.ts";

/** `a=b` is `In` with one value, and `a!=b` is `NotIn`. */
export interface Requirement {
  readonly key: string;
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
  readonly values: readonly string[];
}

/** All must hold, so an empty one matches everything. */
export type Selector = readonly Requirement[];

const NAME = /^[a-z\d]([-\w.]{0,61}[a-z\d])?$/i;
const PREFIX = /^(?=.{1,253}$)[a-z\d]([-a-z\d]*[a-z\d])?(\.[a-z\d]([-a-z\d]*[a-z\d])?)*$/;
const INTEGER = /^[-+]?\d+$/;

const TERM = /^([^\s!=<>()]+)(?:\s*(==?|!=|>|<)(.*)|\s+(in|notin)\s*\((.*)\))?$/s;
const OPERATORS = new Map<string, Requirement["operator"]>([
  ["=", "In"],
  ["==", "In"],
  ["in", "In"],
  ["!=", "NotIn"],
  ["notin", "NotIn"],
  [">", "Gt"],
  ["<", "Lt"],
]);

/** Reads a Kubernetes label selector, as kubectl's `-l` takes it. Throws `INVALID_OPTION`. */
export function parseSelector(text: string): Selector {
  if (text.trim() === "") return [];
  return text.split(/,(?![^(]*\))/).map((term) => {
    const requirement = requirementOf(term.trim());
    if (requirement && isValid(requirement)) return requirement;
    throw invalidOption(
      `${JSON.stringify(text)} is not a label selector.`,
      "Join terms such as a=b, a!=b, a in (b,c), a notin (b), a and !a with commas.",
    );
  });
}

function requirementOf(term: string): Requirement | undefined {
  if (term.startsWith("!")) return { key: term.slice(1).trim(), operator: "DoesNotExist", values: [] };
  const [, key, sign, value, word, set] = TERM.exec(term) ?? [];
  if (key === undefined) return undefined;
  const values = (value ?? set)?.split(",").map((item) => item.trim()) ?? [];
  return { key, operator: OPERATORS.get(sign ?? word ?? "") ?? "Exists", values };
}

function isValid({ key, operator, values }: Requirement): boolean {
  const slash = key.indexOf("/");
  const isNumeric = operator === "Gt" || operator === "Lt";
  return (
    NAME.test(key.slice(slash + 1)) &&
    (slash < 0 || PREFIX.test(key.slice(0, slash))) &&
    values.every((value) => (isNumeric ? /^\d+$/.test(value) : value === "" || NAME.test(value)))
  );
}

export function matchesSelector(selector: Selector, labels: StringMap = {}): boolean {
  return selector.every(({ key, operator, values }) => {
    const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
    if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
    if (operator === "In" || operator === "NotIn") return values.includes(value) === (operator === "In");
    if (operator === "Exists" || operator === "DoesNotExist") return operator === "Exists";
    if (!INTEGER.test(value)) return false;
    return values.every((bound) =>
      operator === "Gt" ? BigInt(value) > BigInt(bound) : BigInt(value) < BigInt(bound),
    );
  });
}
