import { isObject, type PathStep, type PlainStep } from "@davit/core";
import { regexFault } from "@davit/rebase";
import { escapeControls } from "../problems/messages.ts";
import type { Field } from "./field.ts";

const MAX_STEPS = 100;
const EXAMPLE = "[spec, ports, {index: 0}]";

export function readPath(field: Field): PathStep[] {
  return readSteps(field, readStep);
}

/** For matchers and masks, where kapp has no `regex` step either. */
export function readPlainPath(field: Field): PlainStep[] {
  return readSteps(field, (item) => {
    const step = readStep(item);
    if (typeof step !== "object" || !("regex" in step)) return step;
    return item.report({
      message: `${item.name} is a regex step, which only rebase rules take.`,
      hint: "Name the keys.",
    });
  });
}

function readSteps<Step>(field: Field, read: (item: Field) => Step | undefined): Step[] {
  const steps = field.nonEmptyList(read, EXAMPLE);
  if (steps.length <= MAX_STEPS) return steps;
  return field.expected(`a path of at most ${MAX_STEPS} steps`) ?? [];
}

function readStep(item: Field): PathStep | undefined {
  if (typeof item.value === "string") return item.value;
  if (!isObject(item.value)) {
    return item.expected(
      "a key or a step",
      "Write {index: N} for a position in a list, and put a key in quotes.",
    );
  }
  const choice = item.choice(["index", "allIndexes", "regex", "where"]);
  return choice && STEPS[choice[0]](choice[1]);
}

const STEPS = {
  index(field: Field): PathStep | undefined {
    const index = field.value;
    const valid = typeof index === "number" && Number.isSafeInteger(index) && index >= 0;
    return valid ? { index: Math.abs(index) } : field.expected("a whole number from 0");
  },
  allIndexes(field: Field): PathStep | undefined {
    return field.value === true ? { allIndexes: true } : field.expected("true");
  },
  regex(field: Field): PathStep | undefined {
    const regex = field.text();
    if (regex === undefined) return undefined;
    const fault = regexFault(regex);
    if (fault === undefined) return { regex };
    return field.report({
      message: `${field.name} is not a usable regular expression: ${escapeControls(fault)}.`,
      hint: "Use RE2 syntax, which has no look-around and no back-references.",
    });
  },
  where(field: Field): PathStep | undefined {
    const entries = isObject(field.value) ? Object.entries(field.value) : [];
    const scalars = entries.filter((entry): entry is [string, string | number | boolean] => {
      const value = entry[1];
      return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
    });
    if (scalars.length > 0 && scalars.length === entries.length)
      return { where: Object.fromEntries(scalars) };
    return field.expected("a map of strings, numbers or booleans", "Write one such as {name: app}.");
  },
};
