import { ApplyError, reportOf, stringifyJson } from "@davit/sdk";
import type { Io } from "../terminal.ts";
import { problemsOf } from "./problems.ts";
import type { Reporter } from "./reporter.ts";
import { textReporter } from "./text.ts";

/** Each value is one line with a `type`. Warnings and errors are also told on stderr, for whoever reads the log. */
export function jsonReporter(io: Io): Reporter {
  const text = textReporter(io);
  const emit = (value: { readonly type: string; readonly [key: string]: unknown }) => {
    // JSON leaves these control characters as they are.
    const line = stringifyJson(value).replace(
      /[\u007f-\u009f]/g,
      (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
    );
    io.stdout.write(`${line}\n`);
  };
  return {
    plan: (plan) => emit({ type: "plan", ...reportOf(plan) }),
    event: (event) => emit(event.type === "planned" ? { type: "plan", ...reportOf(event.plan) } : { ...event }),
    result: ({ plan: _plan, ...result }) => emit({ type: "result", ...result }),
    apps: (apps) => emit({ type: "apps", apps }),
    status: (status) => emit({ type: "status", ...status }),
    warning: text.warning,
    failure(error) {
      emit({
        type: "error",
        problems: problemsOf(error),
        result: error instanceof ApplyError ? error.result : undefined,
      });
      text.failure(error);
    },
  };
}
