import { DavitError, type Problem, throwIfAny } from "@davit/core";
import { type AppId, type AppInput, emptyInputProblems, inputOf } from "@davit/plan/internal";
import type { InputOptions, PlanningOptions } from "../options/options.ts";
import { load } from "./load.ts";
import { scriptsFor } from "./programs.ts";

/** Reads all of the input or none: rejects with every problem in it. */
export async function readInput(
  sources: readonly (InputOptions & { readonly app: AppId })[],
  {
    signal,
    env,
    folders,
    placement,
    policy,
    allowEmpty,
  }: PlanningOptions & { readonly signal?: AbortSignal },
): Promise<AppInput[]> {
  const loaded = await Promise.all(sources.map((source) => load({ ...source, signal, env, folders })));
  const problems: Problem[] = [];
  const inputs = sources.flatMap(({ app }, index) => {
    try {
      return inputOf(app, loaded[index] ?? { manifests: [] }, { placement, policy });
    } catch (error) {
      if (!(error instanceof DavitError)) throw error;
      problems.push(...error.problems);
      return [];
    }
  });
  throwIfAny(problems);
  // The planner checks these too, but only after the cluster has been read.
  if (!allowEmpty) throwIfAny(emptyInputProblems(inputs));
  await scriptsFor(inputs, { env, problem: inputs.find((input) => input.withoutScripts)?.withoutScripts });
  return inputs;
}
