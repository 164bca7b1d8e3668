import { createHash } from "node:crypto";
import { parseSelector } from "@davit/core";
import {
  type AppId,
  type Cluster,
  DavitError,
  type KappApp,
  type KappLabelApp,
  listKappApps,
} from "@davit/sdk";
import type { Values } from "../flags/pflag.ts";
import { badOption } from "../output/problems.ts";
import type { Context } from "./context.ts";
import type { APP, APP_NAMESPACE, PREVIOUS, SEARCH } from "./flags/common.ts";

/** What `-a` names. A `label:` app has a record too, under a name that is made from its selector. */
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

export function appNamespaceOf(cluster: Cluster, flags: Values<typeof APP_NAMESPACE>): string {
  return flags["app-namespace"] || cluster.namespace;
}

export function targetOf(cluster: Cluster, flags: Values<typeof APP>): Target {
  const namespace = appNamespaceOf(cluster, flags);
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

/** The app that `-a` names. Unless it is a `label:` app, it must have a record. */
export async function appOf(context: Context<typeof APP>): Promise<KappApp | KappLabelApp> {
  const { selector, name, namespace } = targetOf(await context.connect(), context.flags);
  return selector === undefined ? recordedAppOf(context) : { selector, name, namespace };
}

export async function recordedAppOf(context: Context<typeof APP>): Promise<KappApp> {
  const target = targetOf(await context.connect(), context.flags);
  const app = (await appsIn(target.namespace, context)).find(({ name }) => name === target.name);
  if (app?.problem) throw new DavitError(app.problem);
  if (app) return app;
  throw new DavitError({
    code: "APP_NOT_FOUND",
    message: notFound(target),
    hint: "See the apps with: kapp list -A",
  });
}

export async function appsIn(namespace: string, { connect, io }: Context): Promise<KappApp[]> {
  return listKappApps(await connect(), { namespace, signal: io.signal });
}

/** `--prev-app` counts only while there is no app of the new name: merging two apps would prune one of them. */
export async function previousOf({ name, namespace, selector }: Target, context: Context<typeof PREVIOUS>) {
  const previous = context.flags["prev-app"];
  if (previous === "") return undefined;
  if (selector !== undefined) throw badOption("A label: app has no earlier name.", "Leave out --prev-app.");
  const apps = await appsIn(namespace, context);
  const named = (wanted: string) => apps.find((app) => app.name === wanted);
  return named(name) ? undefined : named(plainName(previous));
}

/** In kapp's words, which scripts look for. */
export function notFound({ name, namespace }: AppId): string {
  return `App '${name}' (namespace: ${namespace}) does not exist`;
}

/** Where and how to search for an app's objects by label. */
export function searchOf(
  cluster: Cluster,
  flags: Partial<Values<typeof SEARCH>> = {},
  more: readonly string[] = [],
) {
  return {
    namespaces: [cluster.namespace, ...more],
    onlyNamespaces: flags["dangerous-scope-to-fallback-allowed-namespaces"],
    ignoreUnavailable: flags["dangerous-ignore-failing-api-services"],
  };
}
