import { durationMs } from "@davit/core";
import type { Fault } from "../problems/findings.ts";
import { quote } from "../problems/messages.ts";
import type { Treatment } from "./settings.ts";

/** How one annotation is read and checked. With neither function, it is only accepted as a known key. */
export interface AnnotationParser {
  readonly means?: (value: string, key: string) => Treatment | undefined;
  readonly check?: (value: string, key: string) => Fault | undefined;
  readonly alsoLabel?: true;
  /** It is ignored if the policy turns hooks off. */
  readonly needsHooks?: true;
}

export const plain = (value: string) => value.trim().toLowerCase();

export const cannotBe = (key: string, value: string, hint: string): Fault => ({
  message: `${key} cannot be ${quote(value)}.`,
  hint,
});

/** The value is ignored. */
export const anyValue = (meaning: Treatment): AnnotationParser => ({ means: () => meaning });

export function oneOf(
  choices: Readonly<Record<string, Treatment>>,
  spell = (value: string) => value,
): AnnotationParser {
  const meanings = new Map(Object.entries(choices));
  const hint = `Use ${[...meanings.keys()].map(quote).join(" or ")}.`;
  return {
    means: (value) => meanings.get(spell(value)),
    check: (value, key) => (meanings.has(spell(value)) ? undefined : cannotBe(key, value, hint)),
  };
}

/** If `read` returns undefined, the value is reported as invalid. */
export function parsed(read: (value: string) => Treatment | undefined, hint: string): AnnotationParser {
  return { means: read, check: (value, key) => (read(value) ? undefined : cannotBe(key, value, hint)) };
}

export function integer(
  meaning: (value: number) => Treatment | undefined,
  hint = "Write a whole number in quotes.",
): AnnotationParser {
  return parsed((value) => (/^\s*[+-]?\d{1,15}\s*$/.test(value) ? meaning(Number(value)) : undefined), hint);
}

export function duration(meaning: (ms: number) => Treatment): AnnotationParser {
  return parsed((value) => {
    const ms = durationMs(value);
    return ms === undefined ? undefined : meaning(ms);
  }, "Write a number with a unit, such as 90s or 720h.");
}

/** Any other value keeps the object, so that a typo cannot lead to a delete. */
export function keepsUnless(...refusals: string[]): AnnotationParser {
  return { means: (value, key) => (refusals.includes(plain(value)) ? undefined : { keep: key }) };
}

export function refused(instead: string): AnnotationParser {
  return { check: (_value, key) => ({ message: `${key} is not supported.`, hint: instead }) };
}
