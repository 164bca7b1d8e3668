import manifest from "../package.json" with { type: "json" };
import { DavitCommand } from "./flags/command.ts";
import * as sets from "./flags/sets.ts";
import { FRONT_ENDS } from "./front-ends.ts";
import type { Io } from "./terminal.ts";

export type CommandName =
  "deploy" | "plan" | "delete" | "list" | "status" | "forget" | `group ${"deploy" | "plan" | "delete"}`;

type Dispatch = (command: CommandName, flags: sets.Flags) => Promise<void>;

/** The command line's grammar. What the commands do is behind `dispatch`. */
export function createProgram(io: Io, dispatch: Dispatch): DavitCommand {
  const program = new DavitCommand("davit")
    .description("Makes a Kubernetes cluster match a set of manifests, and never deletes by accident.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ writeOut: (text) => io.stdout.write(text), writeErr: (text) => io.stderr.write(text) })
    .showHelpAfterError("Run it with --help to see its flags.");
  sets.global(program);
  const frontEnds = FRONT_ENDS.map(({ name, summary }) => `  davit ${name} ...`.padEnd(20) + summary);
  program.addHelpText(
    "after",
    ["\nFront ends, also reached through a link of that name:", ...frontEnds].join("\n"),
  );

  function add(parent: DavitCommand, name: CommandName, description: string, ...flagSets: sets.FlagSet[]) {
    const command = program
      .createCommand(name.split(" ").at(-1))
      .copyInheritedSettings(parent)
      .description(description);
    for (const flagSet of flagSets) flagSet(command);
    command.addHelpText(
      "after",
      "\nAlso -n, -o, --concurrency and kubectl's connection flags: see davit --help.",
    );
    command.action(() => dispatch(name, { ...command.optsWithGlobals<sets.Flags>(), objects: command.args }));
    parent.addCommand(command);
    return command;
  }

  const { app, files, directory, writing, deleting, planning, previewing } = sets;
  add(
    program,
    "deploy",
    "create and update an app, wait for it, then prune",
    app,
    files,
    writing,
    deleting,
    planning,
  );
  add(
    program,
    "plan",
    "show what deploy would do; writes nothing",
    app,
    files,
    previewing,
    deleting,
    planning,
  );
  add(program, "delete", "delete an app's objects, then its record", app, writing, deleting);
  add(program, "list", "list apps", sets.allNamespaces);
  add(program, "status", "show whether each object of an app is ready", app);
  add(program, "forget", "release objects from an app; deletes no object", app, writing).argument(
    "[kind/name...]",
    "objects to release; with none, the whole record goes",
  );

  const group = program
    .createCommand("group")
    .copyInheritedSettings(program)
    .description("treat each subfolder as an app, in one plan");
  program.addCommand(group);
  add(
    group,
    "group deploy",
    "deploy the members in order, then prune",
    sets.group,
    directory,
    writing,
    deleting,
    planning,
  );
  add(
    group,
    "group plan",
    "show what group deploy would do",
    sets.group,
    directory,
    previewing,
    deleting,
    planning,
  );
  add(group, "group delete", "delete the members in reverse order", sets.group, writing, deleting);
  return program;
}
