import { randomUUID } from "node:crypto";
import { checkOptions } from "@davit/apply/internal";
import { DavitError, groupBy, type Problem } from "@davit/core";
import { obstacleIn, type Plan, type Planned } from "@davit/plan";
import pLimit from "p-limit";
import { located } from "../input/input.ts";
import { checkWriting } from "../options/check.ts";
import { ask } from "../run/consent.ts";
import { planIntent, type PlannerOptions } from "../run/run.ts";
import { ClusterRun } from "./cluster-run.ts";
import { inEach } from "./clusters.ts";
import { isCovered } from "./covered.ts";
import type { Asked } from "./intents.ts";
import type { ProjectRunOptions } from "./options.ts";
import {
  type Project,
  ProjectError,
  type ProjectPlan,
  type ProjectResult,
  type ProjectTarget,
} from "./types.ts";

type Part = Pick<Planned, "plan"> & Partial<Planned> & { readonly target: ProjectTarget | Asked };

export function planAll(asked: readonly Asked[], options: PlannerOptions): Promise<Part[]> {
  return inEach(asked, async (target) => {
    const { cluster, intent, inputs, ahead, warnings = [] } = target;
    const { plan, observed } = await located(inputs, planIntent(cluster, intent, { ...options, ahead }));
    return { target, observed, plan: { ...plan, warnings: [...plan.warnings, ...warnings] } };
  });
}

export function planOf({ name: project, environment }: Project, parts: readonly Part[]): ProjectPlan {
  const clusters = parts.map(({ target: { name, step, cluster }, plan }) => ({
    name,
    step,
    context: cluster.context,
    plan,
  }));
  return { project, environment, clusters };
}

/** Asks once, then goes through the clusters step by step. A failure stops the later steps. */
export async function runAll(
  project: Project,
  parts: readonly Part[],
  options: ProjectRunOptions & PlannerOptions,
): Promise<ProjectResult> {
  const { onEvent, ...settings } = options;
  checkWriting(settings);
  checkOptions(settings);
  const plan = planOf(project, parts);
  onEvent?.({ type: "project-planned", plan });
  await inEach(plan.clusters, ({ plan: own }) => {
    const obstacle = obstacleIn({ ...own, massDelete: undefined });
    return obstacle ? Promise.reject(new DavitError(obstacle)) : Promise.resolve();
  });
  await ask(
    plan,
    parts.map((part) => part.plan),
    options,
  );

  const oneAtATime = pLimit(1);
  async function agree(target: ProjectTarget, next: Plan, agreed: readonly Plan[]): Promise<void> {
    const declined = "The new plan was declined, so the run stops here.";
    if (!isCovered(next, agreed))
      await oneAtATime(() => ask(planOf(project, [{ target, plan: next }]), [next], options, declined));
  }
  const run = randomUUID().slice(0, 8);
  const runs = parts.map((part) => new ClusterRun(part.target, part, { run, options, agree }));
  const named = ({ target }: ClusterRun, problems: readonly Problem[]) =>
    problems.map((problem) => (runs.length > 1 ? { ...problem, cluster: target.name } : problem));
  const resultOf = () => ({ run, plan, clusters: runs.map(({ result }) => result) });

  for (const step of groupBy(runs, ({ target }) => target.step).values()) {
    await Promise.all(step.map((one) => one.carryOut()));
    const problems = step.flatMap((one) => named(one, one.problems));
    if (problems.length === 0) continue;
    // After an interrupt, nothing more may be written.
    for (const one of options.signal?.aborted ? [] : runs.toReversed())
      problems.push(...named(one, await one.undo()));
    throw new ProjectError(problems, resultOf(), { cause: step.find(({ cause }) => cause)?.cause });
  }
  return resultOf();
}
