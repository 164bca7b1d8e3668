import type { Relaxed } from "./relax.ts";
import type { Report } from "./report.ts";

export function diagnose(_relaxed: Relaxed, offset: number, report: Report): void {
  report.problem(offset, {
    code: "SYNTAX",
    message: "This is not valid YAML or JSON",
    hint: "Check the indentation, quotes and brackets here and on the line above.",
  });
}
