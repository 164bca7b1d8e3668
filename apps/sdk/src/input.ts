import { readPolicy } from "@davit/config";
import { formatRef, refOf, throwIfAny } from "@davit/core";
import { type AppId, type AppInput, emptyInputProblems } from "@davit/plan/internal";
import { load } from "./load.ts";
import type { InputOptions, PlanningOptions } from "./options.ts";
import { scriptsFor } from "./programs.ts";

/** Reads all of the input or none: rejects with every problem in it. */
export async function readInput(
  sources: readonly (InputOptions & { readonly app: AppId })[],
  options: PlanningOptions & { readonly signal?: AbortSignal },
): Promise<AppInput[]> {
  const read = await Promise.all(sources.map((source) => readOne(source, options)));
  throwIfAny(read.flatMap(({ problems }) => problems));
  const inputs = read.map(({ input }) => input);
  // The planner checks these too, but only after the cluster has been read.
  if (!options.allowEmpty) throwIfAny(emptyInputProblems(inputs));
  await scriptsFor(inputs, {
    env: options.env,
    problem: read.flatMap(({ withoutScripts }) => withoutScripts)[0],
  });
  return inputs;
}

async function readOne(
  source: InputOptions & { readonly app: AppId },
  { signal, env, folders, placement, policy: more = {} }: PlanningOptions & { readonly signal?: AbortSignal },
) {
  const loaded = await load({ ...source, signal, env, folders });
  const { manifests, policy, leftOut, warnings, problems, withoutScripts } = readPolicy(
    loaded.manifests,
    more,
  );
  const input = {
    app: source.app,
    manifests,
    policy,
    placement,
    blank: loaded.blank,
    leftOut,
    skipped: [...loaded.skipped, ...leftOut.map(({ resource }) => formatRef(refOf(resource)))],
    warnings: [...loaded.warnings, ...warnings],
  };
  return { input, problems: [...loaded.problems, ...problems], withoutScripts };
}
