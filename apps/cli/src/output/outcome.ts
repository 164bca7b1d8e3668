import { ApplyError, type ApplyResult, formatRef, type Ref, type RunResult } from "@davit/sdk";
import { abridged, type Printer } from "../terminal.ts";
import { paragraph } from "./layout.ts";
import { boundedProblemLines, problemLines, problemsOf } from "./problems.ts";

export const PAST = { create: "created", update: "updated", adopt: "adopted", recreate: "recreated" };

const MOST_NAMED = 8;

function listsOf(result: ApplyResult): (readonly [verb: string, refs: readonly Ref[]])[] {
  const refs = (items: readonly { readonly ref: Ref }[]) => items.map(({ ref }) => ref);
  return [
    ...Object.entries(PAST).map(
      ([op, verb]) => [verb, refs(result.applied.filter((write) => write.op === op))] as const,
    ),
    ["imported", result.imported],
    ["deleted", result.deleted],
    ["still terminating", result.terminating],
    ["released", refs(result.released)],
    ["held", refs(result.held)],
    ["not done", result.notDone],
  ];
}

export function tallyOf(result: ApplyResult): string {
  const counts = listsOf(result).flatMap(([verb, { length }]) => (length > 0 ? `${length} ${verb}` : []));
  if (result.unchanged > 0) counts.push(`${result.unchanged} unchanged`);
  return counts.join(", ") || "no object was touched";
}

/** What went wrong, then what was and was not done, then whether that was undone. */
export function failureLines(error: unknown, printer: Printer): string[] {
  if (!(error instanceof ApplyError)) return problemLines(problemsOf(error), "error", printer);
  const errors = error.problems.filter(({ code }) => code !== "ROLLED_BACK");
  const rollbacks = error.problems.filter(({ code }) => code === "ROLLED_BACK");
  return [
    ...boundedProblemLines(errors, "error", printer),
    ...paragraph(printer, `Stopped: ${tallyOf(error.result)}.`, { color: "bold" }),
    ...listsOf(error.result).flatMap(([verb, refs]) =>
      refs.length > 0
        ? paragraph(printer, abridged(refs.map(formatRef), MOST_NAMED), {
            lead: `  ${verb}: `,
            indent: "    ",
          })
        : [],
    ),
    ...rollbacks.flatMap(({ message }) => paragraph(printer, message, { color: "yellow" })),
  ];
}

export function notesOf({ plan }: RunResult): string | undefined {
  return plan.apps.flatMap(({ notes }) => notes ?? []).join("\n\n") || undefined;
}
