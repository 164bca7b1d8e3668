import { groupBy, type Json } from "@davit/core";
import { BCRYPT, type Generated } from "./pattern.ts";

/** Each try takes a tenth of a second. */
const MOST_TRIED = 20;

interface Password {
  /** What the first render had, and what will be deployed. */
  readonly rendered: string;
  readonly final: string;
}

/**
 * The salt makes a bcrypt hash differ in each render, although its password may be given. The live one stays for as
 * long as it is a hash of that password. Undefined if the password is none of these.
 */
export async function hashFor(
  { first }: Generated,
  live: string | undefined,
  passwords: readonly Password[],
): Promise<string | undefined> {
  const { compare, hash } = await import("bcryptjs");
  for (const { rendered, final } of passwords.slice(0, MOST_TRIED)) {
    if (!(await compare(rendered, first))) continue;
    if (live && (await compare(final, live).catch(() => false))) return live;
    return final === rendered ? first : hash(final, first.slice(0, 29));
  }
  return undefined;
}

/** What a hash may be of, the likeliest first. */
export function passwordsIn(
  choices: ReadonlyMap<Generated, { text: string }>,
  values: Json,
  inSecrets: readonly string[],
): Password[] {
  const leaves = (value: Json | undefined, key: string): (readonly [string, string])[] =>
    typeof value === "object"
      ? Object.entries<Json | undefined>({ ...(value as object) }).flatMap(([inner, part]) =>
          leaves(part, inner),
        )
      : [[key, String(value)]];
  const named = (names: RegExp) => leaves(values, "").flatMap(([key, text]) => (names.test(key) ? text : []));
  const generated = [...choices].map(([{ first }, { text }]) => ({ rendered: first, final: text }));
  const fixed = (texts: readonly string[]) => texts.map((text) => ({ rendered: text, final: text }));
  const all = [
    ...generated,
    ...[named(/pass/i), inSecrets, named(/secret|token|key/i), named(/^/)].flatMap(fixed),
  ];
  return [...groupBy(all, ({ rendered }) => rendered).values()]
    .map(([first]) => first)
    .filter(({ rendered }) => /^.{1,72}$/.test(rendered) && !BCRYPT.test(rendered));
}
