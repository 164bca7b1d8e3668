import { parseDuration, parseText } from "../flags/values.ts";
import { bool, duration, int, listOf, oneOf, scalar, string, strings } from "../flags/pflag.ts";

const paths = listOf("paths", parseText);
const name = scalar("string", parseText, undefined);
const deployType = scalar("type", oneOf(["deploy_all", "smart_deploy"]), "deploy_all" as const);
const secondsOrDuration = scalar(
  "duration",
  (text) => parseDuration(text.replace(/^\d+$/, "$&s")),
  undefined,
);

/** These repeat, and do not split on commas. */
const repeated = (help: string, short?: string) => ({
  ...strings(help, { short }),
  read: (texts: readonly string[]) => texts,
});

/** v1 takes the connection flags on every command. */
export const GLOBAL = {
  verbose: int("level of detail; from 5, every request is printed", { short: "v" }),
  namespace: name("namespace to deploy to (default: the context's)", { short: "n" }),
  kubeconfig: string("kubeconfig to use instead of $KUBECONFIG or ~/.kube/config"),
  context: string("context of the kubeconfig"),
  cluster: string("cluster of the kubeconfig"),
  user: string("user of the kubeconfig"),
  server: name("address of the API server", { short: "s" }),
  token: string("bearer token"),
  "certificate-authority": string("certificate to verify the server with"),
  "client-certificate": string("client certificate"),
  "client-key": string("key of the client certificate"),
  "insecure-skip-tls-verify": bool("do not verify the server"),
};

export const DEPLOY = {
  filename: paths("manifests: files, folders, or - for stdin", { short: "f", required: true }),
  "deploy-type": deployType(
    "deploy_all restarts every pod, and smart_deploy those whose template or configuration changed",
    { default: "deploy_all" },
  ),
  "force-deploy-when-no-semver": bool("under smart_deploy, also restart pods whose image tag is no version"),
  "ensure-namespace": bool("create the namespace if it is missing", { default: "true" }),
  "dry-run": bool("show the plan and write nothing"),
  timeout: duration("limit for applying, waiting and pruning; 0s is none", { default: "0s" }),
  wait: bool("wait until objects are ready", { default: "true" }),
  "filtered-job-annotation": string("only run the Jobs whose mia-platform.eu/deploy has this value"),
  "filtered-job-max-retries": int("tries of such a Job after the first", { default: "3" }),
  "filtered-job-timeout": duration("limit for each try", { default: "30s" }),
  as: string("user to impersonate"),
  "as-group": repeated("group to impersonate"),
  "as-uid": string("uid to impersonate"),
  "request-timeout": secondsOrDuration("limit for one request; 0 is none (default: 90s)"),
  "tls-server-name": string("name to expect in the server's certificate"),
  "disable-compression": bool("do not ask for compressed answers"),
  "cache-dir": string("folder for cached discovery", { noEffect: true }),
  "allow-empty": bool("accept input with no objects, and blank files"),
  "allow-mass-delete": bool("accept pruning most or all of the objects"),
  "allow-delete": listOf("kind[/name]", parseText)("accept what is lost with this object, or this kind"),
  "take-ownership": bool("take existing objects, also from another app or tool"),
};

const RENDERING = {
  "env-prefix": strings("prefixes to try before a variable's own name, in order", { short: "e" }),
  out: scalar("path", parseText, "")("folder for the results", { short: "o", default: "interpolated-files" }),
};

export const INTERPOLATE = {
  filename: paths("YAML files, folders, or - for stdin", { short: "f", required: true }),
  "allow-missing-filenames": bool("only warn of a path that does not exist"),
  ...RENDERING,
};

export const GENERATE = {
  "config-file": paths("files that describe Secrets and ConfigMaps, or folders", {
    short: "c",
    required: true,
  }),
  ...RENDERING,
};

const RESTRICTORS = new Map([
  ["rootOnly", "LoadRestrictionsRootOnly"],
  ["none", "LoadRestrictionsNone"],
]);

/** Passed on to kustomize if they are given. Those from `reorder` on exist only in v1. */
export const BUILD = {
  "enable-helm": bool("inflate Helm charts"),
  "helm-command": string("the helm program", { default: "helm" }),
  "helm-api-versions": strings("API versions for the charts' capabilities"),
  "helm-kube-version": string("Kubernetes version for the charts' capabilities"),
  "load-restrictor": scalar(
    "string",
    (text) => RESTRICTORS.get(text) ?? oneOf([...RESTRICTORS].flat())(text),
    "",
  )("rootOnly, or none to allow files outside the folder"),
  reorder: string("legacy or none"),
  "enable-alpha-plugins": bool("allow plugins"),
  "enable-exec": bool("allow functions that are executables"),
  "enable-managedby-label": bool("label the objects as managed by kustomize"),
  "as-current-user": bool("run function containers as this user"),
  env: repeated("variable for functions", "e"),
  mount: repeated("storage for function containers"),
  network: bool("give functions a network"),
  "network-name": string("that network"),
};

export const KUSTOMIZE = {
  output: name("file for the result (default: stdout)", { short: "o" }),
  ...BUILD,
};
