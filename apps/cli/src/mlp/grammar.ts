import type { CommandSpec } from "../flags/pflag-command.ts";
import type { FlagTable } from "../flags/pflag.ts";
import type { Action } from "./context.ts";
import { DEPLOY, GENERATE, GLOBAL, INTERPOLATE, KUSTOMIZE } from "./flags.ts";

/** Commands are loaded late, so that --help and a mistyped flag answer at once. */
export type Load = () => Promise<Action<FlagTable>>;

type Command = CommandSpec<Load | "version">;

function command<Table extends FlagTable>(
  shape: Omit<Command, "flags" | "action" | "commands"> & { readonly flags?: Table },
  load: () => Promise<Action<NoInfer<Table>>>,
): Command {
  return { ...shape, action: load as Load };
}

const rendering = () => import("./render.ts");

export const MLP: Command = {
  name: "mlp",
  summary: "mlp's command line, carried out by davit, which never deletes by accident.",
  flags: GLOBAL,
  commands: [
    command(
      { name: "deploy", summary: "make a namespace match the manifests", flags: DEPLOY },
      async () => (await import("./deploy/command.ts")).deployCommand,
    ),
    command(
      { name: "interpolate", summary: "fill {{NAME}} placeholders from the environment", flags: INTERPOLATE },
      async () => (await rendering()).interpolateCommand,
    ),
    command(
      { name: "generate", summary: "write Secrets and ConfigMaps from a description", flags: GENERATE },
      async () => (await rendering()).generateCommand,
    ),
    command(
      { name: "hydrate", summary: "add each folder's YAML files to its kustomization", operands: "[DIR...]" },
      async () => (await rendering()).hydrateCommand,
    ),
    command(
      { name: "kustomize", summary: "build a kustomization", operands: "[DIR]", flags: KUSTOMIZE },
      async () => (await rendering()).kustomizeCommand,
    ),
    { name: "version", summary: "print the version", action: "version" },
    { name: "completion", refused: "davit has no shell completion for mlp." },
  ],
};
