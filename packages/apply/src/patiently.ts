import { DavitError, formatRef, type Problem, type Ref } from "@davit/core";
import { diagnose } from "@davit/observe/internal";
import { type Limits, Patience } from "./patience.ts";
import { goesOnAfter, type Run } from "./run.ts";

/** A hundred objects that time out together mostly share one cause. */
const MOST_DIAGNOSED = 3;

/** Runs a wait. If it fails, or the run ends before it does, the error says what it was waiting for and why. */
export async function patiently<T>(
  run: Run,
  ref: Ref,
  limits: Limits,
  wait: (patience: Patience) => Promise<T>,
): Promise<T> {
  const patience = new Patience(run, ref, limits);
  try {
    const result = await wait(patience);
    run.progress.at = performance.now();
    return result;
  } catch (error) {
    const problem = notReady(run, ref, patience, error);
    patience.end();
    if (!problem) throw error;
    if (!goesOnAfter(run, "wait")) run.control.stopNow();
    const { live } = patience;
    const isDiagnosed = live && !run.options.signal?.aborted && run.progress.diagnosed++ < MOST_DIAGNOSED;
    if (!isDiagnosed) throw new DavitError(problem);
    const diagnosis = await diagnose(run.cluster, live, { signal: run.control.halt });
    throw new DavitError({ ...problem, diagnosis });
  } finally {
    patience.end();
  }
}

/** Undefined if the wait ended for a reason that says nothing about its object. */
function notReady(
  { control }: Run,
  ref: Ref,
  { signal, message }: Patience,
  error: unknown,
): Problem | undefined {
  const cause: unknown = signal.aborted ? signal.reason : error;
  if (cause instanceof DavitError && cause.code === "NOT_READY") return cause.problems[0];
  if (message === undefined || !control.ranOut) return undefined;
  return { code: "NOT_READY", message: `Still waiting for ${formatRef(ref)}: ${message}.`, ref };
}
