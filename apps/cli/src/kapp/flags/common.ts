import { bool, type Flag, float, int, string, strings, type Values } from "../../flags/pflag.ts";
import { parseText } from "../../flags/values.ts";

export const GLOBAL = {
  kubeconfig: string("path of the kubeconfig", { env: "KAPP_KUBECONFIG" }),
  "kubeconfig-context": string("context of the kubeconfig", { env: "KAPP_KUBECONFIG_CONTEXT" }),
  "kubeconfig-yaml": string("content of a kubeconfig, instead of any file", { env: "KAPP_KUBECONFIG_YAML" }),
  "kube-api-qps": float("requests a second", { noEffect: true }),
  "kube-api-burst": int("requests in a burst", { noEffect: true }),
  yes: bool("apply the plan without asking", { short: "y" }),
  json: bool("print one JSON object at the end"),
  debug: bool("print every request on stderr"),
  color: bool("use colour on a terminal", { default: "true" }),
  warnings: bool("show the API server's warnings", { default: "true" }),
  column: strings("show only these columns of a table"),
  profile: string("profile to capture", { default: "none", refused: "davit is no Go program." }),
  "profile-output": string("file for the profile", { noEffect: true }),
};

const DECORATE = "print headers and status lines, also when stdout is no terminal";

export const TTY = { tty: bool(DECORATE) };
export const TTY_BY_DEFAULT = { tty: bool(DECORATE, { default: "true" }) };

export const NAMESPACE = {
  namespace: string("namespace of the record, and of objects that name none", {
    short: "n",
    env: "KAPP_NAMESPACE",
  }),
};

/** What every command has, or may have. */
export type CommonFlags = Values<typeof GLOBAL> & Partial<Values<typeof TTY & typeof NAMESPACE>>;

export const APP_NAMESPACE = {
  ...NAMESPACE,
  "app-namespace": string("namespace of the record, if not that of -n"),
};

export const APP = {
  app: string("name of the app, or label:SELECTOR", { short: "a", required: true }),
  ...APP_NAMESPACE,
};

export const PREVIOUS = {
  "prev-app": string("the app's earlier name, used if there is no app of the new one"),
};

export const GROUP = { group: string("name of the group", { short: "g", required: true }), ...APP_NAMESPACE };

export const FILES = {
  file: strings("manifests: files, folders, URLs, or - for stdin", { short: "f", required: true }),
};

export const SORT = { sort: bool("sort by namespace and name", { default: "true", noEffect: true }) };

export const GK_SCOPING = {
  "dangerous-disable-gk-scoping": bool("search every kind", { noEffect: true }),
};

/** For the search by label, in a takeover and in `inspect`. */
export const SEARCH = {
  "dangerous-ignore-failing-api-services": bool("search for kapp's objects although an API is unavailable"),
  "dangerous-scope-to-fallback-allowed-namespaces": bool(
    "search only the namespaces that the app is known to use",
  ),
  ...GK_SCOPING,
};

/** Refuses an empty filter. It comes from an unset variable, and in kapp it would select everything. */
export function nonEmpty<Value>(flag: Flag<Value>): Flag<Value> {
  return { ...flag, read: (texts) => flag.read(texts.map(parseText)) };
}

export const AGE = { "filter-age": nonEmpty(string("only what is older (2h+) or younger (5m-) than this")) };

export const FILTERS = {
  "filter-kind": nonEmpty(strings("only these kinds; % or * at either end is a wildcard")),
  "filter-ns": nonEmpty(strings("only these namespaces, with wildcards")),
  "filter-name": nonEmpty(strings("only these names, with wildcards")),
  "filter-kind-name": nonEmpty(strings("only these, as Kind/name")),
  "filter-kind-ns": nonEmpty(strings("only these, as Kind/namespace")),
  "filter-kind-ns-name": nonEmpty(strings("only these, as Kind/namespace/name")),
  "filter-labels": nonEmpty(strings("only what one of these label selectors matches")),
  ...AGE,
  filter: nonEmpty(string("JSON of and, or, not and resource, instead of the other filters")),
};
