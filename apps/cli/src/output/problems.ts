import { DavitError, formatSource, type Problem } from "@davit/sdk";
import type { Printer } from "../terminal.ts";

export function problemsOf(error: unknown): readonly Problem[] {
  if (error instanceof DavitError) return error.problems;
  if (error instanceof Error && error.name === "AbortError")
    return [{ code: "INTERRUPTED", message: "The run was interrupted." }];
  return [{ code: "INTERNAL", message: String(error), hint: "This is a bug in davit. Please report it." }];
}

export function problemLines(
  problems: readonly Problem[],
  level: "error" | "warning",
  printer: Printer,
): string[] {
  const label = printer.text(`${level}:`, level === "error" ? "red" : "yellow");
  return problems.flatMap(({ source, message, excerpt, hint }, index) => [
    `${label} ${source ? `${printer.text(formatSource(source), "bold")}: ` : ""}${printer.text(message).replaceAll("\n", "\n  ")}`,
    ...(excerpt === undefined
      ? []
      : [`  ${printer.text(`${source?.line ?? ""} |`, "dim")} ${printer.text(excerpt)}`]),
    // A run of problems with one remedy names it once.
    ...(hint === undefined || hint === problems[index + 1]?.hint ? [] : [`  ${printer.text(hint, "cyan")}`]),
  ]);
}
