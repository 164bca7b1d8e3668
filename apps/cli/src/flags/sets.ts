import { RISK_KINDS } from "@davit/core";
import { Option } from "commander";
import type { DavitCommand } from "./command.ts";
import type { Flags } from "./flags.ts";
import {
  collect,
  collectChecks,
  collectList,
  collectObjects,
  collectRisks,
  CHECKS,
  parseAmount,
  parseCount,
  parseDuration,
  parseOnly,
  parseOwner,
  parseText,
  TOOLS,
} from "./values.ts";

// Shell completion offers paths for a value that is named <file>, <path> or <dir>.

export type FlagSet = (command: DavitCommand) => unknown;

export const global: FlagSet = (command) =>
  command
    .option(
      "-n, --namespace <name>",
      "namespace of the app's record, and of objects that name none",
      parseText,
    )
    .addOption(
      new Option("-o, --output <format>", "output format; markdown and html are for plans")
        .choices(["text", "json", "markdown", "html"])
        .default("text"),
    )
    .option("--concurrency <count>", "requests in flight (default: 64)", parseCount)
    .boolean("--debug", "log each request on stderr, without credentials")
    .optionsGroup("Connection, as with kubectl:")
    .option("--kubeconfig <file>", "kubeconfig to use instead of $KUBECONFIG or ~/.kube/config", parseText)
    .option(
      "--context <name>",
      "context of the kubeconfig; with -e, also CLUSTER=CONTEXT, repeatable",
      collect,
    )
    .option("--cluster <name>", "cluster of the kubeconfig", parseText)
    .option("--user <name>", "user of the kubeconfig", parseText)
    .option("-s, --server <url>", "address of the API server", parseText)
    .option("--token <token>", "bearer token", parseText)
    .option("--certificate-authority <file>", "certificate to verify the server with", parseText)
    .option("--client-certificate <file>", "client certificate", parseText)
    .option("--client-key <file>", "key of the client certificate", parseText)
    .boolean("--insecure-skip-tls-verify", "do not verify the server")
    .option("--tls-server-name <name>", "name to expect in the server's certificate", parseText)
    .option("--username <name>", "user for basic authentication", parseText)
    .option("--password <password>", "password for basic authentication", parseText)
    .option("--as <user>", "user to impersonate", parseText)
    .option("--as-group <group>", "group to impersonate; repeatable", collect)
    .option("--as-uid <uid>", "uid to impersonate", parseText)
    .option("--request-timeout <duration>", "limit for one request (default: 90s)", parseDuration)
    .boolean("--disable-compression", "do not ask for compressed answers");

export const app: FlagSet = (command) =>
  command.requiredOption("-a, --app <name>", "name of the app", parseOnly);

const projectFlags = (command: DavitCommand, environment: Option) =>
  command
    .addOption(environment.argParser(parseOnly))
    .option("--project <file>", "the project's file (default: davit.yaml)", parseText);

const ENVIRONMENT = "-e, --environment <name>";

export const appOrEnvironment: FlagSet = (command) =>
  projectFlags(
    command.option("-a, --app <name>", "name of the app; with -e, only this app, repeatable", collect),
    new Option(ENVIRONMENT, "every app of this environment of the project"),
  ).option("--var <name=value>", "replace a variable of the project; repeatable", collect);

export const environment: FlagSet = (command) =>
  projectFlags(command, new Option(ENVIRONMENT, "environment of the project").makeOptionMandatory()).boolean(
    "-y, --yes",
    "also move a pin to a cluster that another environment has",
  );

export const savedEnvironment: FlagSet = (command) =>
  projectFlags(
    command,
    new Option(ENVIRONMENT, "refuse a plan that is not for this environment and its pins"),
  );

export const outsideProject: FlagSet = (command) =>
  command.boolean("--allow-outside-project", "accept changing an app that a project deploys");

export const input: FlagSet = (command) =>
  command
    .option("-f, --file <path...>", "manifests: files, folders, URLs, or - for stdin", collect)
    .option("-k, --kustomize <dir>", "folder for kustomize to build; repeatable", collect)
    .option("--chart <path>", "Helm chart: a folder, an archive, REPO/NAME, a URL, or oci://…", parseText)
    .boolean("--create-namespace", "create the app's namespace if it is missing")
    .hook("preAction", () => {
      const { file, kustomize, chart, environment } = command.opts<Flags>();
      if (!file && !kustomize && !chart && !environment)
        command.error(
          "error: name the manifests with -f, --file or -k, --kustomize, a chart with --chart, or an environment with -e",
        );
    });

export const charting: FlagSet = (command) =>
  command
    .optionsGroup("Chart, as with Helm:")
    .option("--version <version>", "version of the chart, or a range (default: the latest)", parseText)
    .option("--repo <url>", "repository that has the chart", parseText)
    .boolean("--plain-http", "reach the registry without TLS")
    .option("--values <file>", "values: a file, a URL, or - for stdin; repeatable", collectList)
    .option("--set <key=value>", "set values, after all files; repeatable", collect)
    .option("--set-string <key=value>", "set values as text; repeatable", collect)
    .option("--set-json <key=json>", "set values as JSON; repeatable", collect)
    .option("--set-file <key=path>", "set values to the contents of files; repeatable", collect)
    .option("--set-literal <key=value>", "set one value exactly as written; repeatable", collect)
    .boolean("--reuse-values", "start from the values of the last deploy")
    .boolean("--reset-values", "accept that an app that had values gets none")
    .option(
      "--regenerate [kind/name]",
      "make generated values anew: all, or this object's; repeatable",
      collectObjects,
    )
    .boolean("--skip-crds", "leave out the chart's crds/");

export const group: FlagSet = (command) =>
  command.requiredOption("-g, --group <name>", "name of the group", parseOnly);

export const directory: FlagSet = (command) =>
  command.requiredOption("-d, --directory <dir>", "folder with one subfolder for each app", parseText);

export const showing: FlagSet = (command) =>
  command.boolean("--full", "show every object of the plan, and whole diffs");

export const writing: FlagSet = (command) =>
  command
    .boolean("-y, --yes", "apply the plan without asking")
    .option(
      "--timeout <duration>",
      "limit for applying, and for any wait; 0 is none (default: 5m)",
      parseDuration,
    );

export const waiting: FlagSet = (command) =>
  command.boolean("--wait", "wait until objects are ready, and deleted ones are gone", true);

export const recording: FlagSet = (command) =>
  command.option("--history-limit <count>", "revisions to keep (default: 10)", parseAmount);

export const rollingOut: FlagSet = (command) =>
  command
    .boolean("--atomic", "after a failure, undo the run")
    .option(
      "--grace <duration>",
      "time for pods that crash, or lack an image or a Secret; 0 is no limit (default: 30s)",
      parseDuration,
    )
    .addOption(
      new Option("--logs [pods]", "show pods' logs during the run; without the flag, annotated")
        .choices(["all", "annotated", "none"])
        .preset("all"),
    );

export const deleting: FlagSet = (command) =>
  command.option(
    "--allow-delete <kind[/name]>",
    "accept what is lost with this object, or this kind; repeatable",
    collect,
  );

export const planning: FlagSet = (command) =>
  command
    .boolean("--allow-empty", "accept input with no objects, and blank files")
    .boolean("--allow-mass-delete", "accept pruning most or all of an app")
    .boolean("--recreate", "delete and create anew objects whose immutable fields changed")
    .boolean("--take-ownership", "take existing objects, also from another app or tool")
    .boolean("--force-conflicts", "override values that others set in declared fields", true)
    .mode("--validate", "dry-run new objects first; warn drops unknown fields", {
      strict: true,
      warn: "warn",
    })
    .addOption(
      new Option("--preflight <check>", "check the plan, instead of as the Config says; repeatable")
        .choices([...CHECKS, "none"])
        .argParser(collectChecks),
    );

export const previewing: FlagSet = (command) =>
  command
    .option("--out <file>", "save the plan for davit apply", parseText)
    .boolean("--exit-code", "exit with 2 if there are changes")
    .addOption(
      new Option("--fail-on <risk>", "fail if the plan has such a risk; repeatable")
        .choices([...RISK_KINDS, "any"])
        .argParser(collectRisks),
    );

export const dryRun: FlagSet = (command) => command.boolean("--dry-run", "only show the plan");

export const revision: FlagSet = (command) =>
  command.option(
    "--to <revision>",
    "revision to return to (default: the last good one before the latest)",
    parseCount,
  );

export const undone: FlagSet = (command) =>
  command
    .option("--revision <number>", "run to take back (default: the last that changed the app)", parseCount)
    .option("--run <id>", "with -e, the run to take back, as davit history names it", parseText);

export const undoing: FlagSet = (command) =>
  command
    .boolean("--allow-mass-delete", "accept deleting most or all of an app")
    .boolean("--force-conflicts", "also overwrite what others have changed since");

export const purging: FlagSet = (command) =>
  command
    .boolean("--purge", "keep no history and no copies; this cannot be undone")
    .boolean("--hooks", "run the delete hooks", true);

const ownerFlags = (command: DavitCommand, isMandatory: boolean) =>
  command
    .addOption(
      new Option("--from <tool[:name]>", "the tool that has the app, and its name there if that differs")
        .choices(TOOLS)
        .argParser(parseOwner)
        .makeOptionMandatory(isMandatory),
    )
    .option("--from-namespace <name>", "namespace of that tool's record (default: the app's)", parseText);

export const owner: FlagSet = (command) => ownerFlags(command, true);

export const takingOver: FlagSet = (command) =>
  ownerFlags(command, false).hook("preAction", () => {
    const { from, fromNamespace } = command.opts<Partial<Flags>>();
    if (fromNamespace && !from) command.error("error: --from-namespace needs --from");
  });

export const testing: FlagSet = (command) =>
  command.option("--timeout <duration>", "limit for all the tests; 0 is none (default: 5m)", parseDuration);

export const stored: FlagSet = (command) =>
  command.option("--revision <number>", "revision to show (default: the last good one)", parseCount);

export const tailing: FlagSet = (command) =>
  command
    .boolean("-f, --follow", "go on, also into new pods and restarted containers")
    .option("--tail <lines>", "past lines of each container to show (default: all)", parseAmount)
    .option("-p, --pod <prefix>", "only pods whose names start with this; repeatable", collect)
    .option("-c, --container <name>", "only containers of this name; repeatable", collect);

export const listing: FlagSet = (command) =>
  command
    .boolean("-A, --all-namespaces", "list the apps of every namespace")
    .boolean("--deleted", "list the deleted apps that davit undo can bring back");
