import { invalidOption, objectAt } from "@davit/core";
import type { Entry } from "../config/entry.ts";
import type { ConnectionOptions } from "../options.ts";

export function impersonationHeaders(user: Entry, options: ConnectionOptions): Record<string, string[]> {
  const name = options.as || user.text("as");
  const uid = options.asUid || user.text("as-uid");
  const extras = new Map<string, string[]>();
  for (const key of Object.keys(objectAt(user.fields, ["as-user-extra"]))) {
    const header = `impersonate-extra-${escapeKey(key)}`;
    extras.set(header, [...(extras.get(header) ?? []), ...user.texts("as-user-extra", key)]);
  }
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

/** The server percent-decodes the name. From kubectl it gets A to Z in lower case, and RBAC rules expect that. */
function escapeKey(key: string): string {
  return key
    .replace(/[^A-Za-z0-9._-]+/g, (run) => Buffer.from(run).toString("hex").replace(/../g, "%$&"))
    .toLowerCase();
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
