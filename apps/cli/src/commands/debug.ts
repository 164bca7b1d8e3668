import { MASK } from "@davit/core";
import type { Flags } from "../flags/flags.ts";

/** The flags as they were understood, without credentials. */
export function describeFlags({ token, password, ...flags }: Flags): string {
  const settings = (["set", "setString", "setJson", "setLiteral"] as const).map(
    (key) => [key, flags[key]?.map((text) => text.replace(/(?<==).*/s, MASK))] as const,
  );
  const safe = {
    ...flags,
    ...Object.fromEntries(settings),
    token: token && MASK,
    password: password && MASK,
  };
  return JSON.stringify(safe, (key, value: unknown) =>
    typeof value === "string" && (key === "server" || value.includes("://")) ? bareAddress(value) : value,
  );
}

/** An address that cannot be parsed may hold a password too, so this goes by the text: all up to the last `@`, and the query. */
function bareAddress(address: string): string {
  const [, scheme = "", rest = ""] = /^([a-z]+:\/\/)?(.*)$/is.exec(address) ?? [];
  if (/[?#].*@/s.test(rest)) return scheme + MASK;
  return scheme + rest.replace(/^.*@/s, `${MASK}@`).replace(/[?#].*/s, `?${MASK}`);
}
