import { DavitError, invalidOption, type Problem } from "@davit/core";
import { storeOf } from "@davit/inventory/internal";
import {
  type AppInput,
  type AppRecord,
  checkSelected,
  findMembers,
  type Intent,
  type Member,
  runsToUndo,
  type Store,
  withEnded,
} from "@davit/plan/internal";
import { undoIntent } from "../commands/undo.ts";
import { deleteIntent, deployIntent } from "../options/intent.ts";
import { type Ahead, withAhead } from "../run/ahead.ts";
import { inEach } from "./clusters.ts";
import { ProjectInput } from "./input.ts";
import type {
  PlanDeleteProjectOptions,
  PlanProjectOptions,
  PlanUndoProjectOptions,
  ProjectAppsOptions,
} from "./options.ts";
import type { Project, ProjectTarget } from "./types.ts";

/** What is asked of one cluster. */
export interface Asked extends ProjectTarget {
  readonly intent: Intent;
  readonly inputs: readonly AppInput[];
  readonly ahead?: Ahead;
  /** The project's own, for the plan. */
  readonly warnings?: readonly Problem[];
  /** The rest of a deploy, in which these apps are rendered again. */
  readonly resumed?: (apps: readonly string[]) => Promise<Asked>;
}

function membersOf({ apps }: ProjectTarget, { apps: selected }: ProjectAppsOptions) {
  if (selected?.length === 0)
    throw invalidOption("apps names no app.", "To mean all of them, leave the option out.");
  const declared = apps.map(({ name, namespace, needs, options }): Member => {
    const { createNamespace: _input, preflight: _policy, ...own } = options;
    return { app: { name, namespace }, needs, options: own };
  });
  return { declared, selected: selected && [...new Set(selected)] };
}

/** The records of the selected apps in each cluster. Rejects if a name is neither in the file nor deployed. */
export async function recordsOf(
  { clusters }: Project,
  options: ProjectAppsOptions,
  { deleted }: { deleted: boolean },
): Promise<AppRecord[][]> {
  const records = await inEach(clusters, async (target) => {
    const members = membersOf(target, options);
    const found = await findMembers(
      target.group,
      { ...members, deleted },
      storeOf(target.cluster, { signal: options.signal }),
    );
    return deleted ? withEnded(found, members.selected) : [...found.records];
  });
  checkSelected(
    { declared: clusters.flatMap((one) => membersOf(one, options).declared), selected: options.apps },
    records.flat(),
  );
  return records;
}

async function checkNames(project: Project, options: ProjectAppsOptions): Promise<void> {
  const isInFile = (name: string) =>
    project.clusters.some(({ apps }) => apps.some((app) => app.name === name));
  if (options.apps?.every(isInFile) === false) await recordsOf(project, options, { deleted: true });
}

export async function askToDeploy(
  project: Project,
  options: PlanProjectOptions & { readonly preview?: boolean },
): Promise<Asked[]> {
  await checkNames(project, options);
  if (options.allowEmpty !== true && project.clusters.some(({ apps }) => apps.length === 0)) {
    const hint = "To really prune every app, pass --allow-empty.";
    throw new DavitError({
      code: "EMPTY_INPUT",
      message: `Environment ${project.environment} has no apps.`,
      hint,
    });
  }
  const isSelected = ({ name }: { readonly name: string }) => options.apps?.includes(name) ?? true;
  const input = new ProjectInput(options);
  await input.check(project.clusters.flatMap(({ apps }) => apps.filter(isSelected)));

  async function ask(
    target: ProjectTarget,
    { finished, store }: { finished?: readonly AppInput[]; store?: Store },
  ): Promise<Asked> {
    const inputs = await input.read({ ...target, store }, target.apps.filter(isSelected), finished);
    const others = target.apps.filter((app) => !isSelected(app));
    let read: Promise<AppInput[]> | undefined;
    const intent = {
      ...deployIntent(inputs, options, target.group),
      ...membersOf(target, options),
      preview: options.preview,
      finished: finished?.map(({ app }) => app.name),
      readOthers: others.length > 0 ? () => (read ??= input.read(target, others)) : undefined,
    };
    return {
      ...target,
      intent,
      inputs,
      resumed: (apps) => ask(target, { finished: inputs.filter(({ app }) => !apps.includes(app.name)) }),
    };
  }
  return inEach(project.clusters, async (target) => {
    const scope = { ...membersOf(target, options), deleted: false };
    const recordsIn = async (store: Store) => (await findMembers(target.group, scope, store)).records;
    const { inputs: asked, ahead } = await withAhead(target.cluster, options, recordsIn, (store) =>
      ask(target, { store }),
    );
    return { ...asked, ahead, warnings: project.warnings };
  });
}

/** Clusters go in reverse, as the apps in each do. */
export async function askToDelete(project: Project, options: PlanDeleteProjectOptions): Promise<Asked[]> {
  await checkNames(project, options);
  return project.clusters.toReversed().map((target) => ({
    ...target,
    intent: { ...deleteIntent({ group: target.group }, options), ...membersOf(target, options) },
    inputs: [],
    warnings: project.warnings,
  }));
}

export async function askToUndo(project: Project, options: PlanUndoProjectOptions): Promise<Asked[]> {
  const { run, revision, apps } = options;
  if (revision !== undefined && (run !== undefined || apps?.length !== 1 || project.clusters.length > 1))
    throw invalidOption(
      "Each app counts its own revisions in each cluster, so --revision names no run here.",
      "Find the run with davit history, and name it with --run alone.",
    );
  const records = (await recordsOf(project, options, { deleted: true })).flat();
  const intents = project.clusters
    .toReversed()
    .map((target) => ({ target, intent: undoIntent({ group: target.group }, options) }));
  const runs = runsToUndo(records, { ...intents[0]?.intent, run, revision });
  return intents.map(({ target, intent }) => ({
    ...target,
    intent: { ...intent, ...membersOf(target, options), runs },
    inputs: [],
    warnings: project.warnings,
  }));
}
