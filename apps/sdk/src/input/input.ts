import { ApplyError } from "@davit/apply";
import { DavitError, gather, type Problem, sourceOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppId, type AppInput, inputOf } from "@davit/plan";
import type { InputOptions, PlanningOptions } from "../options/options.ts";
import { loadChart } from "./chart.ts";
import { namespaceToCreate } from "./namespace.ts";
import { load } from "./load.ts";
import { policiesOf, scriptsFor } from "./programs.ts";

/** Reads all of the input or none: rejects with every problem in it. */
export async function readInput(
  cluster: Cluster,
  sources: readonly (InputOptions & { readonly app: AppId })[],
  options: PlanningOptions & { readonly signal?: AbortSignal },
): Promise<AppInput[]> {
  const {
    signal,
    env,
    folders,
    timeoutMs,
    onInputWait,
    takeOver,
    placement,
    policy = {},
    allowEmpty,
  } = options;
  const inputs = await gather(
    sources.map(async (source, index) => {
      const given = { ...source, signal, env, folders, timeoutMs, onInputWait, takeOver };
      const [loaded, rendered] = await Promise.all([load(given), loadChart(cluster, given)]);
      const own = [...(rendered?.manifests ?? []), ...loaded.manifests];
      const missing =
        options.createNamespace && index === 0 && own.length > 0
          ? await namespaceToCreate(cluster, source.app, own, signal)
          : undefined;
      const parsed = {
        ...loaded,
        manifests: missing ? [missing.manifest, ...own] : own,
        warnings: [...(rendered?.warnings ?? []), ...loaded.warnings],
        blank: rendered?.manifests.length === 0 ? [...loaded.blank, rendered.chart.info.name] : loaded.blank,
        chart: rendered?.chart,
      };
      const keepRules = [
        ...(policy.keepRules ?? []),
        ...(rendered?.keepRules ?? []),
        ...(missing ? [missing.rule] : []),
      ];
      const input = inputOf(source.app, parsed, { placement, policy: { ...policy, keepRules }, allowEmpty });
      return { ...input, leftOut: [...(input.leftOut ?? []), ...(rendered?.idle ?? [])] };
    }),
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
