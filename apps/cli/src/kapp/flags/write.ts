import { CHECKS, parseAmount } from "../../flags/values.ts";
import {
  bool,
  duration,
  type FlagTable,
  int,
  listOf,
  oneOf,
  pairs,
  scalar,
  string,
  strings,
} from "../../flags/pflag.ts";
import {
  APP,
  FILES,
  FILTERS,
  nonEmpty,
  GK_SCOPING,
  GROUP,
  PREVIOUS,
  SEARCH,
  SORT,
  TTY_BY_DEFAULT,
} from "./common.ts";

export const count = scalar("int", parseAmount, 0);
const strategy = scalar("string", oneOf(["", "fallback-on-replace", "always-replace", "skip"]), "" as const);
const checks = listOf("strings", oneOf(CHECKS));

export const DIFF = {
  "diff-changes": bool("show each object's diff", { short: "c" }),
  "diff-changes-yaml": bool("show each changed object as it will be"),
  "diff-summary": bool("show the list of changes", { default: "true" }),
  "diff-context": int("unchanged lines around each change; negative is all", { default: "2" }),
  "diff-mask": bool("mask secret values", { default: "true", noEffect: true }),
  "diff-line-numbers": bool("number the lines", { default: "true", noEffect: true }),
  "diff-against-last-applied": bool("compare with the last manifest", { default: "true", noEffect: true }),
  "diff-anchored": bool("use another algorithm", { noEffect: true }),
  "diff-ui-alpha": bool("serve the change graph", { refused: "There is no web view. Use --diff-run." }),
  "diff-run": bool("show the plan, and write nothing"),
  "diff-exit-status": bool("with --diff-run, exit with 2 for no changes and 3 for changes"),
  "diff-filter": nonEmpty(
    string("JSON of and, or, not, ops, newResource and existingResource: the changes to make"),
  ),
};

const APPLY = {
  "apply-exit-status": bool("exit with 2 for no changes and 3 for changes"),
  "apply-concurrency": count("writes in flight; 0 is davit's 64"),
  "apply-timeout": duration("limit for retrying a blocked write", { default: "15m" }),
  "apply-check-interval": duration("pause between retries", { noEffect: true }),
  "apply-default-update-strategy": strategy(
    "fallback-on-replace, always-replace or skip, where no annotation says",
  ),
  "apply-ignored": bool("delete what inherited the app's label", {
    refused: "A label alone never deletes anything.",
  }),
  wait: bool("wait until objects are ready, and deleted ones are gone", { default: "true" }),
  "wait-timeout": duration("longest stretch in which nothing finishes", { default: "15m" }),
  "wait-resource-timeout": duration("limit for each object; 0 is none"),
  "wait-check-interval": duration("pause between checks", { noEffect: true }),
  "wait-concurrency": int("checks in parallel", { noEffect: true }),
  "wait-ignored": bool("wait until what inherited the app's label is gone", { noEffect: true }),
  "exit-early-on-apply-error": bool("stop at the first failed write", { default: "true" }),
  "exit-early-on-wait-error": bool("stop at the first object that does not get ready", { default: "true" }),
};

/** Flags that kapp does not have. */
const CONSENT = {
  "allow-empty": bool("accept input with no objects, blank files, and a group with no subfolders"),
  "allow-mass-delete": bool("accept pruning most or all of an app"),
  "allow-delete": strings("accept what is lost with these objects, as KIND or KIND/NAME"),
};

export const WRITE_FLAGS = { ...DIFF, ...APPLY, ...CONSENT, ...TTY_BY_DEFAULT };

export const DELETE_FLAGS = {
  ...WRITE_FLAGS,
  "wait-ignored": bool("wait until Pods and the like have gone with their owners", { default: "true" }),
};

export const DEPLOY_FLAGS = {
  patch: bool("create and update, and prune nothing", { short: "p" }),
  labels: pairs("labels of the app's record"),
  "into-ns": string("put every namespaced object in this namespace"),
  "map-ns": pairs("move objects between namespaces, as source=target"),
  "allow-check": bool("refuse objects outside the allowed namespaces"),
  "allow-ns": strings("with --allow-check, allow these namespaces"),
  "allow-all-ns": bool("with --allow-check and no --allow-ns, allow every namespace"),
  "allow-cluster": bool("with --allow-check, allow cluster-scoped objects"),
  "dangerous-allow-empty-list-of-resources": bool("prune all of an app whose input has no objects"),
  "dangerous-override-ownership-of-existing-resources": bool("take objects from any other app or tool"),
  "dangerous-ownership-override-allowed-apps": strings("take objects from these apps of the same namespace"),
  "existing-non-labeled-resources-check": bool("look for unlabelled objects", {
    default: "true",
    noEffect: true,
  }),
  "existing-non-labeled-resources-check-concurrency": int("lookups in parallel", { noEffect: true }),
  "default-label-scoping-rules": bool("add the app's label to selectors", { default: "true" }),
  logs: bool("show the logs of annotated Pods", { default: "true" }),
  "logs-all": bool("show the logs of all Pods"),
  "app-changes-max-to-keep": count("revisions to keep", { default: "200" }),
  "app-metadata-file-output": string("write the app's label and last change to this file, as JSON"),
  preflight: checks("checks to run first: PermissionValidation, CRDUpgradeSafety"),
  ...GK_SCOPING,
  ...FILTERS,
  ...WRITE_FLAGS,
};

const GROUP_PRUNING: FlagTable = Object.fromEntries(
  Object.entries(APPLY).map(([name, flag]) => [
    `delete-${name}`,
    { ...flag, help: `as --${name}, for pruned members`, noEffect: !flag.refused },
  ]),
);

export const DEPLOY = { ...APP, ...FILES, ...SORT, ...PREVIOUS, ...SEARCH, ...DEPLOY_FLAGS };
export const DELETE = { ...APP, ...PREVIOUS, ...SEARCH, ...FILTERS, ...DELETE_FLAGS };
export const GROUP_DELETE = { ...GROUP, ...DELETE_FLAGS };
export const GROUP_DEPLOY = {
  ...GROUP,
  directory: string("folder with one subfolder for each app", { short: "d", required: true }),
  ...DEPLOY_FLAGS,
  ...GROUP_PRUNING,
};
