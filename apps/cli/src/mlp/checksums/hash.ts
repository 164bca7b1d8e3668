import { createHash } from "node:crypto";
import { goScalar } from "./go-scalar.ts";

/** A map's keys and values have no spaces: they are names, hashes and base64. */
export type Hashable = string | ReadonlyMap<string, string>;

/** mlp v2's hash: SHA-512/256 of the value as Go prints it in YAML. */
export function hashOf(value: Hashable): string {
  return createHash("sha512-256").update(goYaml(value)).digest("hex");
}

const LONGEST_SIMPLE_KEY = 128;

export function goYaml(value: Hashable): string {
  if (typeof value === "string") {
    // The library first reads the string as YAML, in which U+0085 is a line break to fold.
    const text = value.replace(
      /(?<! ) *\u0085[ \u0085]*/g,
      (run) => "\n".repeat(run.replaceAll(" ", "").length - 1) || " ",
    );
    return goScalar(text).replace(/(?<![\n\u2028\u2029])$/, "\n");
  }
  const lines = [...value]
    .sort(([left], [right]) => compareKeys(left, right))
    .map(
      ([key, item]) =>
        `${key.length > LONGEST_SIMPLE_KEY ? `? ${goScalar(key)}\n` : goScalar(key)}: ${goScalar(item)}\n`,
    );
  return lines.join("") || "{}\n";
}

/** Where two keys first differ, punctuation comes before numbers, those go by value, and letters come last. */
function compareKeys(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  if (at === left.length || at === right.length) return left.length - right.length;
  const continuesNumber = /[1-9]0*$/.test(left.slice(0, at)) && (left[at] === "0" || right[at] === "0");
  const rank = (key: string) => {
    const digits = /^\d*/.exec(key.slice(at))?.[0] ?? "";
    return [
      /[a-z]/i.test(key.charAt(at)) ? 1 : 0,
      Number(`${continuesNumber ? 1 : 0}${digits}`),
      digits.length,
      key.charCodeAt(at),
    ];
  };
  const other = rank(right);
  return (
    rank(left)
      .map((value, index) => value - (other[index] ?? 0))
      .find((difference) => difference !== 0) ?? 0
  );
}
