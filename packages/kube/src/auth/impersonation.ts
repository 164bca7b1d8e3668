import { objectAt } from "@davit/core";
import type { Entry } from "../config/entry.ts";
import { invalidOption } from "../errors.ts";
import type { ConnectionOptions } from "../options.ts";

export function impersonationHeaders(user: Entry, options: ConnectionOptions): Record<string, string[]> {
  const name = options.as || user.text("as");
  const uid = options.asUid || user.text("as-uid");
  const extras = Object.keys(objectAt(user.fields, ["as-user-extra"])).map((key): [string, string[]] => [
    `impersonate-extra-${escapeKey(key)}`,
    user.texts("as-user-extra", key),
  ]);
  const candidates: [string, readonly string[]][] = [
    ["impersonate-user", name ? [name] : []],
    ["impersonate-uid", uid ? [uid] : []],
    ["impersonate-group", options.asGroups?.length ? options.asGroups : user.texts("as-groups")],
    ...extras,
  ];
  const headers = candidates.filter(([, values]) => values.length > 0);
  if (headers.length > 0 && !name) {
    throw invalidOption("Groups, a uid or extras cannot be impersonated without a user.", "Add --as.");
  }
  return Object.fromEntries(headers.map(([header, values]) => [header, values.map(headerValue)]));
}

/** The server lowercases a header's name, then percent-decodes it. */
function escapeKey(key: string): string {
  return key.replace(/[^a-z0-9._-]+/g, (run) => Buffer.from(run).toString("hex").replace(/../g, "%$&"));
}

/** Node writes a header as Latin-1 and the server reads it as UTF-8. */
function headerValue(value: string): string {
  // Node's HTTP/2 can drop a malformed header, and the request would then run with the caller's own rights.
  if (/\p{Cc}|^\s|\s$/u.test(value)) {
    throw invalidOption(
      `Cannot impersonate ${JSON.stringify(value)}.`,
      "Remove control characters and outer spaces.",
    );
  }
  return Buffer.from(value).toString("latin1");
}
