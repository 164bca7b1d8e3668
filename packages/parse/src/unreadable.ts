import { DavitError, type Problem } from "@davit/core";

/** An input that cannot be read, for a reason that is already worded. */
export class Unreadable extends Error {
  readonly hint: string;

  constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}

const MISSING = [
  "There is no such file or folder",
  "Check the path, and that the step that writes it succeeded.",
];
const DENIED = ["Permission to read it is denied", "Check its owner and mode."];
const REASONS = new Map([
  ["ENOENT", MISSING],
  ["ENOTDIR", MISSING],
  ["EACCES", DENIED],
  ["EPERM", DENIED],
  ["ELOOP", ["The link leads round in a loop", "Mend or remove the link."]],
]);

/** The error's own message is left out: it may repeat a URL with its password. */
export function unreadable(file: string, error: unknown): Problem {
  if (error instanceof DavitError && error.code === "UNREACHABLE")
    return {
      ...error.problems[0],
      code: "UNREADABLE_INPUT",
      message: error.problems[0]?.message ?? "",
      source: { file },
    };
  const code = codeOf(error);
  const [
    message = `It cannot be read (${code})`,
    hint = "Check that it is there and reachable, and try again.",
  ] = error instanceof Unreadable ? [error.message, error.hint] : (REASONS.get(code) ?? []);
  return { code: "UNREADABLE_INPUT", message, hint, source: { file } };
}

export function codeOf(error: unknown): string {
  if (!(error instanceof Error)) return "unknown error";
  if ("code" in error && typeof error.code === "string") return error.code;
  return error.cause instanceof Error ? codeOf(error.cause) : error.name;
}
