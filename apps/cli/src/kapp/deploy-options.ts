import { groupBy, kindOf, stringAt, throwIfAny } from "@davit/core";
import {
  belongsToKappApp,
  type Cluster,
  type DeployOptions,
  formatRef,
  type ObjectOptions,
  type Plan,
  type Problem,
  type Resource,
} from "@davit/sdk";
import type { Values } from "../flags/pflag.ts";
import { appsIn, appNamespaceOf, plainName } from "./apps.ts";
import type { Context } from "./context.ts";
import { resourceFilter } from "./filters.ts";
import type { DEPLOY_FLAGS } from "./flags/write.ts";
import type { APP_NAMESPACE } from "./flags/common.ts";
import { FOLDERS } from "./input.ts";

type Flags = Values<typeof DEPLOY_FLAGS>;

const UPDATES = {
  "": undefined,
  "fallback-on-replace": "recreate-if-immutable",
  "always-replace": "recreate",
  skip: "never",
} as const;

/** The SDK's options for the flags that `deploy` and `app-group deploy` share. */
export async function deployOptionsOf(context: Context<typeof DEPLOY_FLAGS & typeof APP_NAMESPACE>) {
  const { flags } = context;
  const filter = resourceFilter(flags);
  const cluster = await context.connect();
  const namespace = appNamespaceOf(cluster, flags);
  const logs = flags["logs-all"] ? "all" : "annotated";
  const checks = flags.preflight.length > 0 ? flags.preflight : undefined;
  const owners = await ownersToTakeFrom(
    flags["dangerous-ownership-override-allowed-apps"],
    namespace,
    context,
  );
  return {
    namespace,
    folders: FOLDERS,
    filter,
    prune: !flags.patch,
    placement: {
      default: cluster.namespace,
      into: flags["into-ns"] || undefined,
      map: flags["map-ns"].length > 0 ? Object.fromEntries(flags["map-ns"]) : undefined,
    },
    update: UPDATES[flags["apply-default-update-strategy"]],
    // kapp asks for no strict validation, so the server drops what it does not know.
    validate: "warn",
    // To kapp a hook is an object like any other, and its users' charts count on that.
    policy: { hooks: false },
    labelling: { scopesSelectors: flags["default-label-scoping-rules"] },
    appLabels: flags.labels.length > 0 ? Object.fromEntries(flags.labels) : undefined,
    allowEmpty: flags["allow-empty"] || (mayBeEmpty(flags) && "apps"),
    allowMassDelete: flags["allow-mass-delete"],
    takeOwnership: flags["dangerous-override-ownership-of-existing-resources"],
    treat: (desired, live) =>
      live && {
        takeOwnership: owners.some((app) => belongsToKappApp(live, app)) || undefined,
        rebaseRules: stayingHeadless(desired, live),
      },
    preflight: flags["diff-run"] ? [] : checks,
    historyLimit: flags["app-changes-max-to-keep"],
    logs: flags.logs ? logs : "none",
  } satisfies Partial<DeployOptions>;
}

async function ownersToTakeFrom(names: readonly string[], namespace: string, context: Context) {
  if (names.length === 0) return [];
  return (await appsIn(namespace, context)).filter(({ name }) => names.map(plainName).includes(name));
}

const CLUSTER_IP = ["spec", "clusterIP"];

/** With kapp, a Service stays headless when its manifest drops `clusterIP`. davit would take that for an immutable change. */
function stayingHeadless(desired: Resource, live: Resource): ObjectOptions["rebaseRules"] {
  if (kindOf(live) !== "Service" || stringAt(live, CLUSTER_IP) !== "None") return undefined;
  if ((stringAt(desired, ["spec", "type"]) ?? "ClusterIP") !== "ClusterIP") return undefined;
  const match = { type: "is", group: "", kind: "Service" } as const;
  return [{ match, type: "copy", path: CLUSTER_IP, sources: ["result", "live"] }];
}

/** The namespaces that `--into-ns` and `--map-ns` move objects to. */
export function targetNamespaces(flags: Flags): string[] {
  return [flags["into-ns"], ...flags["map-ns"].map(([, target]) => target)].filter(Boolean);
}

/** kapp's own refusals of a plan. */
export function checkPlan(cluster: Cluster, flags: Flags, plan: Plan): void {
  checkSelected(flags, plan);
  checkAllowed(cluster, flags, plan);
}

/** Whether rights were missing for a read. An approximate plan filters such objects out. */
export function hasUnread({ approximate, warnings }: Plan): boolean {
  return approximate === true && warnings.some(({ code }) => code === "FORBIDDEN");
}

function mayBeEmpty(flags: Flags): boolean {
  return flags["dangerous-allow-empty-list-of-resources"] || flags.patch;
}

/** Refuses a filter that leaves nothing of the input. `--diff-filter` selects changes, and may select none. */
function checkSelected(flags: Flags, plan: Plan): void {
  if (mayBeEmpty(flags) || flags["allow-empty"] || flags["diff-filter"] !== "" || hasUnread(plan)) return;
  const inputs = groupBy(
    plan.changes.filter((change) => "desired" in change),
    ({ app }) => app,
  );
  throwIfAny(
    [...inputs]
      .filter(([, objects]) =>
        objects.every((object) => object.op === "skip" && object.reason === "filtered"),
      )
      .map(([app]) => ({
        code: "EMPTY_INPUT",
        message: `The filter selects nothing of the input of app ${app}.`,
        hint: "Check the filter. To only prune what it selects, pass --dangerous-allow-empty-list-of-resources.",
      })),
  );
}

/** `--allow-check`. As in kapp, it checks the input and not what is pruned. */
function checkAllowed(cluster: Cluster, flags: Flags, { changes }: Plan): void {
  if (!flags["allow-check"]) return;
  const allowed = new Set([cluster.namespace, ...targetNamespaces(flags), ...flags["allow-ns"]]);
  const allowsAny = flags["allow-all-ns"] && flags["allow-ns"].length === 0;
  const problems = changes.flatMap((change): Problem[] => {
    if (!("desired" in change) || (change.op === "skip" && change.reason === "filtered")) return [];
    const { ref, source } = change;
    if (ref.namespace === "" ? flags["allow-cluster"] : allowsAny || allowed.has(ref.namespace)) return [];
    const flag = ref.namespace === "" ? "--allow-cluster" : `--allow-ns ${ref.namespace}`;
    const message = `${formatRef(ref)} is outside what --allow-check allows.`;
    return [{ code: "INVALID_MANIFEST", message, hint: `If it belongs there, pass ${flag}.`, source, ref }];
  });
  throwIfAny(problems);
}
