import { Option } from "commander";
import type { DavitCommand } from "./command.ts";
import { collect, parseCount, parseDuration, parseText } from "./values.ts";

/** Every flag, as commander names it. A command only has those of its sets. */
export interface Flags {
  readonly output: "text" | "json";
  readonly namespace?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly cluster?: string;
  readonly user?: string;
  readonly server?: string;
  readonly token?: string;
  readonly certificateAuthority?: string;
  readonly clientCertificate?: string;
  readonly clientKey?: string;
  readonly insecureSkipTlsVerify?: boolean;
  readonly tlsServerName?: string;
  readonly username?: string;
  readonly password?: string;
  readonly as?: string;
  readonly asGroup?: readonly string[];
  readonly asUid?: string;
  readonly requestTimeout?: number;
  readonly disableCompression?: boolean;

  readonly app: string;
  readonly file: readonly string[];
  readonly group: string;
  readonly directory: string;
  readonly objects: readonly string[];
  readonly allNamespaces?: boolean;
  readonly exitCode?: boolean;

  readonly yes?: boolean;
  readonly wait?: boolean;
  readonly timeout?: number;
  readonly concurrency?: number;

  readonly recreate?: boolean;
  readonly takeOwnership?: boolean;
  readonly forceConflicts?: boolean;
  readonly validate?: boolean;
  readonly allowEmpty?: boolean;
  readonly allowMassDelete?: boolean;
  readonly allowDelete?: readonly string[];
}

export type FlagSet = (command: DavitCommand) => unknown;

export const global: FlagSet = (command) =>
  command
    .option(
      "-n, --namespace <name>",
      "namespace of the app's record, and of objects that name none",
      parseText,
    )
    .addOption(new Option("-o, --output <format>", "output format").choices(["text", "json"]).default("text"))
    .option("--concurrency <count>", "requests in flight (default: 64)", parseCount)
    .optionsGroup("Connection, as with kubectl:")
    .option("--kubeconfig <file>", "kubeconfig to use instead of $KUBECONFIG or ~/.kube/config", parseText)
    .option("--context <name>", "context of the kubeconfig", parseText)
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
  command.requiredOption("-a, --app <name>", "name of the app", parseText);

export const files: FlagSet = (command) =>
  command.requiredOption("-f, --file <path...>", "manifests: files, folders, URLs, or - for stdin", collect);

export const group: FlagSet = (command) =>
  command.requiredOption("-g, --group <name>", "name of the group", parseText);

export const directory: FlagSet = (command) =>
  command.requiredOption("-d, --directory <path>", "folder with one subfolder for each app", parseText);

export const writing: FlagSet = (command) =>
  command
    .boolean("-y, --yes", "apply the plan without asking")
    .option("--timeout <duration>", "limit for applying and waiting; 0 is none (default: 5m)", parseDuration);

export const deleting: FlagSet = (command) =>
  command
    .boolean("--wait", "wait until objects are ready, and deleted ones are gone", true)
    .option(
      "--allow-delete <kind[/name]>",
      "delete this held object, or all of this kind; repeatable",
      collect,
    );

export const planning: FlagSet = (command) =>
  command
    .boolean("--allow-empty", "accept input with no objects, and blank files")
    .boolean("--allow-mass-delete", "accept pruning over half of the app")
    .boolean("--recreate", "delete and create anew objects whose immutable fields changed")
    .boolean("--take-ownership", "take existing objects, also from another app or tool")
    .boolean("--force-conflicts", "override values that others set in declared fields", true)
    .boolean("--validate", "dry-run new objects before anything is written", true);

export const previewing: FlagSet = (command) =>
  command.boolean("--exit-code", "exit with 2 if there are changes");

export const allNamespaces: FlagSet = (command) =>
  command.boolean("-A, --all-namespaces", "list the apps of every namespace");
