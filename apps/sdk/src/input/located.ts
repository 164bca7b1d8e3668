import { ApplyError } from "@davit/apply";
import { DavitError, type Problem, sourceOf } from "@davit/core";
import type { AppInput } from "@davit/plan";

/** Runs a task, and traces the fields that its failure names to their lines in the input. */
export async function located<T>(inputs: readonly AppInput[], task: Promise<T>): Promise<T> {
  try {
    return await task;
  } catch (error) {
    if (!(error instanceof DavitError) || !error.problems.some(({ field }) => field)) throw error;
    const problems = atTheirFields(error.problems, inputs);
    const options = { cause: error.cause };
    throw error instanceof ApplyError
      ? new ApplyError(problems, error.result, options)
      : new DavitError(problems, options);
  }
}

function atTheirFields(problems: readonly Problem[], inputs: readonly AppInput[]): Problem[] {
  const manifests = new Map(
    inputs.flatMap((input) => input.manifests).map((manifest) => [manifest.source, manifest]),
  );
  return problems.map((problem) => {
    const manifest = problem.source && manifests.get(problem.source);
    return manifest && problem.field ? { ...problem, source: sourceOf(manifest, problem.field) } : problem;
  });
}
