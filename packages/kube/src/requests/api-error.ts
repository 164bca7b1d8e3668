import {
  arrayAt,
  DavitError,
  type Json,
  numberAt,
  type Problem,
  parseJson,
  type Refusal,
  stringAt,
} from "@davit/core";
import { oneLine } from "../errors.ts";

/** The server answered, and did not carry out the request. */
export class ApiError extends DavitError {
  override readonly name: string = "ApiError";
  /** The whole answer, with whatever it echoed of a Secret masked. */
  readonly refusal: Refusal;

  constructor(refusal: Refusal) {
    super(describe(refusal));
    this.refusal = refusal;
  }
}

/** Whether the server answered with one of these HTTP statuses. */
export function hasStatus(error: unknown, ...statuses: readonly number[]): boolean {
  return error instanceof ApiError && statuses.includes(error.refusal.status);
}

function describe({ status, reason, message }: Refusal): Problem {
  const text = oneLine(message, 500);
  if (status === 401) {
    const hint = "Sign in again, or check the user and the context in the kubeconfig.";
    return { code: "UNAUTHORIZED", message: "The server did not accept the credentials.", hint };
  }
  if (status === 403) {
    const hint = /\bcannot \w+ /.test(text) ? "Ask for that permission, or use another context." : undefined;
    return { code: "FORBIDDEN", message: text || "The server answered 403.", hint };
  }
  return {
    code: "API_ERROR",
    message: reason && text ? text : `The server answered ${status}${text ? `: ${text}` : "."}`,
    hint: hintFor(status, reason),
  };
}

function hintFor(status: number, reason: string): string | undefined {
  if (status === 429) return "The server is overloaded. Try again later, or lower --concurrency.";
  if (status >= 502) return "The server, or an API behind it, is down. Try again later.";
  if (status === 404 && !reason) return "Check the server's address, and that it still serves this kind.";
  if (status < 400) return "Check that the address is that of a Kubernetes API server.";
  return undefined;
}

/** Reads an error's body: a Status from the API server, or any text from a proxy in front of it. */
export function parseRefusal(status: number, body: string): Refusal {
  try {
    const parsed = parseJson(body);
    if (stringAt(parsed, ["kind"]) === "Status") return { ...refusalOf(parsed), status };
  } catch {
    // Plain text or HTML.
  }
  return { status, reason: "", message: body.trim(), causes: [] };
}

export function refusalOf(status: Json | undefined): Refusal {
  const kind = stringAt(status, ["details", "kind"]);
  const name = stringAt(status, ["details", "name"]);
  return {
    status: numberAt(status, ["code"]) ?? 500,
    reason: stringAt(status, ["reason"]) ?? "",
    message: stringAt(status, ["message"]) ?? "",
    ...((kind || name) && { about: { kind, name } }),
    causes: arrayAt(status, ["details", "causes"]).map((cause) => ({
      reason: stringAt(cause, ["reason"]) ?? "",
      field: stringAt(cause, ["field"]) ?? "",
      message: stringAt(cause, ["message"]) ?? "",
    })),
  };
}

export function redactRefusal(refusal: Refusal, redact: (text: string) => string): Refusal {
  const causes = refusal.causes.map((cause) => ({ ...cause, message: redact(cause.message) }));
  return { ...refusal, message: redact(refusal.message), causes };
}
