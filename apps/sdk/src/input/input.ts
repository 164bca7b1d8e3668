import { gather } from "@davit/core";
import { type AppId, type AppInput, inputOf } from "@davit/plan";
import type { InputOptions, PlanningOptions } from "../options/options.ts";
import { load } from "./load.ts";
import { policiesOf, scriptsFor } from "./programs.ts";

/** Reads all of the input or none: rejects with every problem in it. */
export async function readInput(
  sources: readonly (InputOptions & { readonly app: AppId })[],
  options: PlanningOptions & { readonly signal?: AbortSignal },
): Promise<AppInput[]> {
  const { signal, env, folders, placement, policy, allowEmpty } = options;
  const inputs = await gather(
    sources.map(async (source) =>
      inputOf(source.app, await load({ ...source, signal, env, folders }), { placement, policy, allowEmpty }),
    ),
  );
  const problem = inputs.find((input) => input.withoutScripts)?.withoutScripts;
  await scriptsFor(policiesOf(inputs), { env, problem });
  return inputs;
}
