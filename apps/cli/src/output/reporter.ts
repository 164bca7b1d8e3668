import type { AppStatus, AppSummary, Plan, RunEvent, RunResult } from "@davit/sdk";

/** One output format. Results go to stdout; progress, warnings and errors to stderr. */
export interface Reporter {
  readonly plan: (plan: Plan) => void;
  readonly event: (event: RunEvent) => void;
  readonly result: (result: RunResult) => void;
  readonly apps: (apps: readonly AppSummary[]) => void;
  readonly status: (status: AppStatus) => void;
  readonly warning: (text: string) => void;
  readonly failure: (error: unknown) => void;
}
