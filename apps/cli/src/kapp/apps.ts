import { createHash } from "node:crypto";
import { parseSelector, type StringMap } from "@davit/core";
import { listPredecessors } from "@davit/inventory/internal";
import {
  type AppId,
  type Cluster,
  DavitError,
  type Labelling,
  listApps,
  type Problem,
  type Revision,
} from "@davit/sdk";
import type { Values } from "../flags/pflag.ts";
import type { APP, HOME, SEARCH } from "./flags/common.ts";
import { badOption } from "../output/problems.ts";

/** What `-a` names. A `label:` app has a record too, under a name that its selector gives. */
export interface Target extends AppId {
  readonly selector?: string;
  /** Set if the selector is one `key=value`. */
  readonly pair?: { readonly key: string; readonly value: string };
}

const LABEL_APP = /^kapp-label\.[\da-f]{16}$/;

export function isLabelApp({ name }: AppId): boolean {
  return LABEL_APP.test(name);
}

export function plainName(name: string): string {
  return name.replace(/\.apps\.k14s\.io$/, "");
}

export function homeOf(cluster: Cluster, flags: Values<typeof HOME>): string {
  return flags["app-namespace"] || cluster.namespace;
}

export function targetOf(cluster: Cluster, flags: Values<typeof APP>): Target {
  const namespace = homeOf(cluster, flags);
  if (!flags.app.startsWith("label:")) return { namespace, name: plainName(flags.app) };
  const text = flags.app.slice("label:".length).trim();
  const [first, ...others] = parseSelector(text);
  if (!first) throw badOption("The selector after label: is empty.", "Is a variable unset?");
  const [value, ...alternatives] = first.operator === "In" && others.length === 0 ? first.values : [];
  const pair = value && alternatives.length === 0 ? { key: first.key, value } : undefined;
  const selector = pair ? `${pair.key}=${pair.value}` : text;
  const digest = createHash("sha256").update(selector).digest("hex").slice(0, 16);
  return { namespace, name: `kapp-label.${digest}`, selector, pair };
}

/** An app as its record describes it. */
export interface KnownApp extends AppId {
  readonly holder: "davit" | "kapp";
  readonly labelling?: Labelling;
  readonly labels?: StringMap;
  readonly group?: string;
  readonly latest?: Revision;
  readonly createdAt?: string;
  readonly problem?: Problem;
}

/** davit's apps and those that kapp still has. One that is half way through its takeover counts as davit's. */
export async function knownApps(
  cluster: Cluster,
  { namespace, signal }: { namespace: string | undefined; signal: AbortSignal | undefined },
): Promise<KnownApp[]> {
  const [ours, theirs] = await Promise.all([
    listApps(cluster, { namespace, allNamespaces: namespace === undefined, signal }),
    listPredecessors(cluster, { tool: "kapp", namespace, signal }),
  ]);
  const keyOf = (app: AppId) => `${app.namespace}/${app.name}`;
  const all = [
    ...theirs.map(({ app, ...rest }): KnownApp => ({ ...app, ...rest, holder: "kapp" })),
    ...ours.map((app): KnownApp => ({ ...app, holder: "davit" })),
  ];
  return [...new Map(all.map((app) => [keyOf(app), app])).values()];
}

export async function findApp(cluster: Cluster, { name, namespace }: AppId, signal?: AbortSignal) {
  return (await knownApps(cluster, { namespace, signal })).find((app) => app.name === name);
}

export async function existingApp(cluster: Cluster, id: AppId, signal?: AbortSignal): Promise<KnownApp> {
  const app = await findApp(cluster, id, signal);
  if (app?.problem) throw new DavitError(app.problem);
  if (app) return app;
  throw new DavitError({
    code: "APP_NOT_FOUND",
    message: absence(id),
    hint: "See the apps with: kapp list -A",
  });
}

/** In kapp's words, which scripts look for. */
export function absence({ name, namespace }: AppId): string {
  return `App '${name}' (namespace: ${namespace}) does not exist`;
}

export function labelOf({ labelling }: Pick<KnownApp, "labelling">): string | undefined {
  return labelling && `${labelling.key}=${labelling.value}`;
}

/** Where and how to search for an app's objects by label. */
export function searchOf(
  cluster: Cluster,
  flags: Partial<Values<typeof SEARCH>>,
  more: readonly string[] = [],
) {
  return {
    namespaces: [cluster.namespace, ...more],
    onlyNamespaces: flags["dangerous-scope-to-fallback-allowed-namespaces"],
    ignoreUnavailable: flags["dangerous-ignore-failing-api-services"],
  };
}
