import { loadRe2 } from "#lazy-re2";

type Pattern = ReturnType<ReturnType<typeof loadRe2>["compile"]>;

/** Matching is linear in the key, but also in the pattern, which `{1000}` multiplies. */
const MAX_LENGTH = 1000;
const MAX_INSTRUCTIONS = 5000;

/** The pattern, or what is wrong with it. */
function compile(regex: string): Pattern | string {
  if (regex.length > MAX_LENGTH) return `longer than ${MAX_LENGTH} characters`;
  try {
    const pattern = loadRe2().compile(regex);
    return pattern.programSize() > MAX_INSTRUCTIONS ? "too many repetitions" : pattern;
  } catch (error) {
    return error instanceof Error ? error.message.replace("error parsing regexp: ", "") : String(error);
  }
}

/** Why a `regex` step cannot be used, or undefined if it can. Such a step matches no key. */
export function regexFault(regex: string): string | undefined {
  const pattern = compile(regex);
  return typeof pattern === "string" ? pattern : undefined;
}

const compiled = new WeakMap<object, Pattern | string>();

export function matchesKey(step: { readonly regex: string }, key: string): boolean {
  const pattern = compiled.get(step) ?? compile(step.regex);
  compiled.set(step, pattern);
  return typeof pattern !== "string" && pattern.test(key);
}
