import { durationMs } from "@davit/core";
import type { Fault } from "./findings.ts";
import type { Treatment } from "./treatment.ts";
import { quote } from "./words.ts";

/** One annotation. A row with neither function is accepted, and read elsewhere or not at all. */
export interface Row {
  readonly means?: (value: string, key: string) => Treatment | undefined;
  readonly check?: (value: string, key: string) => Fault | undefined;
  readonly alsoLabel?: true;
  /** It means nothing under a policy without hooks. */
  readonly ofHooks?: true;
}

export const plain = (value: string) => value.trim().toLowerCase();

export const cannotBe = (key: string, value: string, hint: string): Fault => ({
  message: `${key} cannot be ${quote(value)}.`,
  hint,
});

/** The value is ignored. */
export const presence = (meaning: Treatment): Row => ({ means: () => meaning });

export function oneOf(choices: Readonly<Record<string, Treatment>>, spell = (value: string) => value): Row {
  const meanings = new Map(Object.entries(choices));
  const hint = `Use ${[...meanings.keys()].map(quote).join(" or ")}.`;
  return {
    means: (value) => meanings.get(spell(value)),
    check: (value, key) => (meanings.has(spell(value)) ? undefined : cannotBe(key, value, hint)),
  };
}

/** A value that `read` gives no meaning is a mistake. */
export function parsed(read: (value: string) => Treatment | undefined, hint: string): Row {
  return { means: read, check: (value, key) => (read(value) ? undefined : cannotBe(key, value, hint)) };
}

export function integer(
  meaning: (value: number) => Treatment | undefined,
  hint = "Write a whole number in quotes.",
): Row {
  return parsed((value) => (/^\s*[+-]?\d{1,15}\s*$/.test(value) ? meaning(Number(value)) : undefined), hint);
}

export function duration(meaning: (ms: number) => Treatment): Row {
  return parsed((value) => {
    const ms = durationMs(value);
    return ms === undefined ? undefined : meaning(ms);
  }, "Write a number with a unit, such as 90s or 720h.");
}

/** A value that is not understood keeps: that is the safe mistake. */
export function keepsUnless(...refusals: string[]): Row {
  return { means: (value, key) => (refusals.includes(plain(value)) ? undefined : { keep: key }) };
}

export function refused(instead: string): Row {
  return { check: (_value, key) => ({ message: `${key} is not supported.`, hint: instead }) };
}
