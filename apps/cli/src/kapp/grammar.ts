import type { CommandSpec } from "../flags/pflag-command.ts";
import type { FlagTable } from "../flags/pflag.ts";
import type { Action } from "./context.ts";
import { DELETE, DEPLOY, GROUP_DELETE, GROUP_DEPLOY } from "./flags/write.ts";
import { GLOBAL, TTY } from "./flags/common.ts";
import * as read from "./flags/read.ts";

type Actions = typeof import("./commands/index.ts");

/** Commands are loaded late, so that --help and a mistyped flag answer at once. */
export type PickAction = (actions: Actions) => Action<FlagTable>;

type Command = CommandSpec<PickAction>;

/** `names` is the command's name, then its aliases. */
function command<Table extends FlagTable>(
  names: string,
  summary: string,
  flags: Table,
  pick: (actions: Actions) => Action<NoInfer<Table>>,
): Command {
  return { ...parent(names, summary), flags, action: pick as PickAction };
}

function parent(names: string, summary: string, commands?: readonly Command[]): Command {
  const [name = "", ...aliases] = names.split(" ");
  return { name, aliases, summary, commands };
}

function refused(names: string, reason: string): Command {
  return { ...parent(names, ""), refused: reason };
}

export const KAPP: Command = {
  name: "kapp",
  summary: "kapp's command line, carried out by davit, which never deletes by accident.",
  flags: GLOBAL,
  commands: [
    command("deploy d dep", "create and update an app, wait, then prune", DEPLOY, (all) => all.appDeploy),
    command("delete", "delete an app's objects, then its record", DELETE, (all) => all.appDelete),
    command("inspect i is insp", "list an app's objects", read.INSPECT, (all) => all.inspectApp),
    command("list l ls", "list apps", read.LIST, (all) => all.list),
    command("logs", "print the logs of an app's Pods", read.LOGS, (all) => all.printLogs),
    command("rename", "give an app another name or namespace", read.RENAME, (all) => all.rename),
    command("label", "print an app's label", read.ONE_APP, (all) => all.label),
    parent("app-change ac app-changes appchange appchanges", "an app's history", [
      command("list l ls", "list revisions, newest first", read.CHANGES, (all) => all.listChanges),
      command("garbage-collect gc", "drop old revisions", read.TRIM, (all) => all.trimChanges),
    ]),
    parent("app-group ag appgroup", "treat each subfolder as an app, in one plan", [
      command("deploy d dep", "deploy the members, then prune", GROUP_DEPLOY, (all) => all.groupDeploy),
      command("delete", "delete the members", GROUP_DELETE, (all) => all.groupDelete),
    ]),
    command("deploy-config", "print the built-in rules as a Config", TTY, (all) => all.deployConfig),
    parent("config-map cm cfg config-maps configmap configmaps", "an app's ConfigMaps", [
      command("list l ls", "list their keys", read.CONFIG_MAPS, (all) => all.listConfigMaps),
    ]),
    parent("tools t", "commands that need no cluster", [
      command("diff", "compare two sets of manifests", read.TOOLS_DIFF, (all) => all.diffFiles),
      command("inspect i", "list the objects in manifests", read.TOOLS_INSPECT, (all) => all.inspectFiles),
      refused("list-labels ls-labels", "Use kubectl get --show-labels."),
    ]),
    refused(
      "service-account sa service-accounts serviceccounts serviceaccount",
      "Use kubectl auth can-i --list --as.",
    ),
    refused("completion", "davit has no shell completion for kapp."),
    command(
      "version -v --version",
      "print the version of kapp that davit stands in for",
      TTY,
      (all) => all.version,
    ),
  ],
};
