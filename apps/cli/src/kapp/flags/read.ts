import { bool, int, pairs, scalar, string, strings } from "../../flags/pflag.ts";
import { invalid } from "../../flags/values.ts";
import { count, DIFF } from "./write.ts";
import { AGE, APP, FILES, FILTERS, NAMESPACE, SEARCH, SORT, TTY } from "./common.ts";

const TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d:\d\d))?$/;

/** Milliseconds since 1970. */
const time = scalar(
  "time",
  (text) => {
    if (text === "") return undefined;
    const isValid = TIME.test(text) && !Number.isNaN(Date.parse(text));
    return isValid ? Date.parse(text) : invalid("Write 2030-01-31 or 2030-01-31T12:00:00Z.");
  },
  undefined,
);

const RAW = { raw: bool("print YAML, with secret values masked") };

export const ONE_APP = { ...APP, ...TTY };

export const INSPECT = {
  ...ONE_APP,
  ...RAW,
  status: bool("show each object's status"),
  tree: bool("show what each object owns below it", { short: "t" }),
  "managed-fields": bool("with --raw, keep metadata.managedFields"),
  ...SEARCH,
  ...FILTERS,
};

export const LIST = {
  ...NAMESPACE,
  "all-namespaces": bool("list the apps of every namespace", { short: "A" }),
  ...AGE,
  "filter-labels": pairs("only apps whose record has all of these labels"),
  ...TTY,
};

export const LOGS = {
  ...ONE_APP,
  follow: bool("keep reading, also from new Pods", { short: "f" }),
  lines: int("earlier lines of each container; negative is all", { default: "10" }),
  "pod-name": string("only this Pod; % or * at either end is a wildcard", { short: "m" }),
  "container-name": strings("only these containers, with wildcards", { short: "c" }),
  "container-tag": bool("start each line with its Pod and container", { default: "true" }),
};

export const RENAME = {
  ...ONE_APP,
  "new-name": string("the app's new name"),
  "new-namespace": string("the new namespace of its record"),
};

export const CHANGES = {
  ...ONE_APP,
  before: time("only changes that started before this date or time"),
  after: time("only changes that started after it"),
};

export const TRIM = { ...ONE_APP, max: count("revisions to keep", { default: "200" }) };

export const CONFIG_MAPS = { ...ONE_APP, values: bool("show the values too") };

export const TOOLS_INSPECT = { ...FILES, ...SORT, ...RAW, ...FILTERS, ...TTY };

export const TOOLS_DIFF = {
  file: strings("the new manifests", { short: "f" }),
  file2: strings("the old manifests"),
  changes: DIFF["diff-changes"],
  "changes-yaml": DIFF["diff-changes-yaml"],
  summary: DIFF["diff-summary"],
  context: DIFF["diff-context"],
  mask: DIFF["diff-mask"],
  "line-numbers": DIFF["diff-line-numbers"],
  "against-last-applied": DIFF["diff-against-last-applied"],
  anchored: DIFF["diff-anchored"],
  "ui-alpha": { ...DIFF["diff-ui-alpha"], refused: undefined, noEffect: true },
  run: { ...DIFF["diff-run"], noEffect: true },
  "exit-status": { ...DIFF["diff-exit-status"], noEffect: true },
  filter: { ...DIFF["diff-filter"], noEffect: true },
  ...SORT,
  ...TTY,
};
