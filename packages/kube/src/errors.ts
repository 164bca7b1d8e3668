import { DavitError, type Source } from "@davit/core";

export function invalidKubeconfig(message: string, hint: string, source?: Source): DavitError {
  return new DavitError({ code: "INVALID_KUBECONFIG", message, hint, ...(source && { source }) });
}

export function credentialsFailed(message: string, hint: string): DavitError {
  return new DavitError({ code: "CREDENTIALS_FAILED", message, hint });
}

/** `ENOENT`, `ECONNRESET` and so on, or `""`. */
export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : "";
}

export function withCode(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** Makes another program's text fit for one line of a terminal. */
export function oneLine(text: string, limit = 300): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  return line.length > limit ? `${line.slice(0, limit)}…` : line;
}
