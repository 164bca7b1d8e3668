import * as sdk from "@davit/sdk";
import type { CommandName } from "../flags/grammar.ts";
import { badOption } from "../output/problems.ts";
import { callbacksFor, confirmingPins } from "./consent.ts";
import type { Context } from "./context.ts";
import { preview } from "./write.ts";

// The commands that take -e.

type Given = Omit<Context, "cluster">;
type ProjectCommand = (project: sdk.Project, context: Given) => Promise<number | void>;
type Call<Result> = (project: sdk.Project, options: Given["options"]) => Promise<Result>;

const COMMANDS: Readonly<Partial<Record<CommandName, ProjectCommand>>> = {
  deploy: writing(sdk.deployProject),
  plan: previewing(sdk.planProject),
  undo: writing(sdk.undoProject, sdk.planUndoProject),
  delete: writing(sdk.deleteProject, sdk.planDeleteProject),
  async status(project, { options, reporter }) {
    reporter.projectStatus(await sdk.projectStatus(project, options));
    for (const problem of project.warnings ?? []) reporter.event({ type: "warning", problem });
  },
  history: async (project, { options, reporter }) =>
    reporter.history(await sdk.projectHistory(project, options)),
};

export async function runInProject(
  name: CommandName,
  context: Given,
  connection: sdk.ConnectionOptions,
): Promise<number | void> {
  const { flags, options, io, reporter } = context;
  if (flags.namespace !== undefined) throw badOption("A project's plan has its namespaces.", "Leave out -n.");
  const isPair = flags.context?.includes("=") && flags.contexts;
  const settings = { ...connection, signal: io.signal, context: isPair ? undefined : flags.context };
  const environment = flags.environment ?? "";
  if (name === "pin")
    return reporter.pinned(await sdk.pin({ ...settings, environment, confirm: confirmingPins(flags, io) }));

  const { project, plan } =
    name === "apply"
      ? await sdk.openProjectPlan(flags.operands[0] ?? "", settings)
      : {
          project: await sdk.connectProject({ ...settings, environment, variables: variablesIn(flags.var) }),
          plan: undefined,
        };
  try {
    // A saved plan was reviewed, so nothing is asked.
    if (plan)
      return reporter.projectResult(
        await sdk.applyProject(project, plan, { ...options, onEvent: reporter.event }),
      );
    return await COMMANDS[name]?.(project, context);
  } finally {
    project.close();
  }
}

function variablesIn(pairs: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    pairs.map((pair) => {
      const [, name, value] = /^([^=]+)=(.+)$/s.exec(pair) ?? [];
      // An unset shell variable must not pass for a value.
      if (!name || !value) throw badOption(`--var ${pair} has no value.`, "Write --var NAME=VALUE.");
      return [name, value];
    }),
  );
}

function writing(action: Call<sdk.ProjectResult>, planner?: Call<sdk.ProjectPlan>): ProjectCommand {
  return async (project, context) => {
    const { flags, options, reporter } = context;
    if (planner && flags.dryRun) return previewing(planner)(project, context);
    return reporter.projectResult(await action(project, { ...options, ...callbacksFor(context) }));
  };
}

function previewing(planner: Call<sdk.ProjectPlan>): ProjectCommand {
  return (project, context) =>
    preview(context, {
      plan: (options) => planner(project, options),
      save: (plan, file, options) => sdk.saveProjectPlan(project, plan, file, options),
    });
}
