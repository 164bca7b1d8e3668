import { ApplyError } from "@davit/apply";
import { DavitError, gather, type Problem, sourceOf } from "@davit/core";
import { type AppId, type AppInput, inputOf } from "@davit/plan";
import type { InputOptions, PlanningOptions } from "../options/options.ts";
import { load } from "./load.ts";
import { policiesOf, scriptsFor } from "./programs.ts";

/** Reads all of the input or none: rejects with every problem in it. */
export async function readInput(
  sources: readonly (InputOptions & { readonly app: AppId })[],
  options: PlanningOptions & { readonly signal?: AbortSignal },
): Promise<AppInput[]> {
  const { signal, env, folders, timeoutMs, onInputWait, placement, policy, allowEmpty } = options;
  const inputs = await gather(
    sources.map(async (source) =>
      inputOf(source.app, await load({ ...source, signal, env, folders, timeoutMs, onInputWait }), {
        placement,
        policy,
        allowEmpty,
      }),
    ),
  );
  const problem = inputs.find((input) => input.withoutScripts)?.withoutScripts;
  await scriptsFor(policiesOf(inputs), { env, problem });
  return inputs;
}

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
