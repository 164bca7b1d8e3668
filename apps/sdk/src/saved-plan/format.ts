import { createHash } from "node:crypto";
import {
  DavitError,
  type Json,
  numberAt,
  objectAt,
  parseJson,
  type ProblemCode,
  stringAt,
  stringifyJson,
  valueAt,
} from "@davit/core";
import type { Plan } from "@davit/plan";
import { fromStored, toStored } from "./schema.ts";

const KIND = "davit.dev/plan";
/** Format 2 only adds keys, so one reader opens both. */
const FORMAT = 2;

export interface SavedPlan {
  /** The uids of objects that no other cluster has, by their keys. */
  readonly cluster: Readonly<Record<string, string>>;
  readonly plan: Plan;
}

/** Of the values and not of the text, so a file that gained CRLF or indentation on its way is still whole. */
const checksumOf = (content: unknown) => createHash("sha256").update(stringifyJson(content)).digest("hex");

export function encodePlan({ cluster, plan }: SavedPlan): string {
  const content = { cluster, plan: toStored(plan) };
  return `${stringifyJson({ kind: KIND, format: FORMAT, sha256: checksumOf(content), content })}\n`;
}

export function beginsLikeAPlan(text: string): boolean {
  return text.slice(0, 100).includes(`"${KIND}"`);
}

export function fileError(file: string, code: ProblemCode, message: string, hint: string): DavitError {
  return new DavitError({ code, message, hint, source: { file } });
}

export function decodePlan(text: string, file: string): SavedPlan {
  const refuse = (message: string, hint = "Make it again with: davit plan --out FILE") =>
    fileError(file, "DAMAGED_PLAN", message, hint);
  const document = parsed(text.replace(/^\uFEFF/, ""));
  if (stringAt(document, ["kind"]) !== KIND) {
    if (beginsLikeAPlan(text)) throw refuse("This saved plan is damaged or cut short.");
    throw refuse(
      "This is not a saved plan.",
      "Make one with davit plan --out FILE. Manifests go to davit deploy -f.",
    );
  }
  const format = numberAt(document, ["format"]) ?? 0;
  if (format > FORMAT) {
    const message = `This plan has format ${format}, and this davit reads up to ${FORMAT}.`;
    throw fileError(file, "NEWER_FORMAT", message, "Upgrade davit, or plan again.");
  }
  const content = valueAt(document, ["content"]) ?? null;
  if (format < 1 || stringAt(document, ["sha256"]) !== checksumOf(content)) {
    throw refuse("This saved plan is damaged, or was edited: its checksum does not match.");
  }
  try {
    return {
      cluster: objectAt(content, ["cluster"]) as SavedPlan["cluster"],
      plan: fromStored(valueAt(content, ["plan"])),
    };
  } catch {
    throw refuse("This saved plan is damaged: it does not have the form of a plan.");
  }
}

/** The parser's own message would quote the file, and so perhaps a Secret. */
function parsed(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
