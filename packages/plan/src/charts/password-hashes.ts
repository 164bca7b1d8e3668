import type { Generated } from "./pattern.ts";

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
