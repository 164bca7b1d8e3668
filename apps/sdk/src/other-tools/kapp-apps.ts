// An app has kapp's record until its takeover, and davit's afterwards. These functions read either.
import { type Resource, throwIfAny } from "@davit/core";
import {
  findPredecessor,
  listLabelled,
  listPredecessors,
  type TakeoverSource,
} from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import {
  APP_LABEL,
  type AppId,
  appliedFields,
  describeMark,
  markOf,
  type Revision,
} from "@davit/plan/internal";
import { type Readiness, readiness } from "@davit/status";
import { history } from "../commands/history.ts";
import type { ProgramOptions } from "../options/options.ts";
import { inspect, type InspectedObject } from "../reading/inspect.ts";
import { type AppSummary, listApps, type ListAppsOptions } from "../reading/list.ts";

export interface KappApp extends AppSummary {
  /** Whose record it has. An app that is half way through its takeover counts as davit's. */
  readonly tool: "davit" | "kapp";
  /** The label of its objects, as `key=value`: kapp's if it has one, or else davit's. */
  readonly label: string;
}

/** What kapp calls a `label:` app. It needs no record; the name is the one that davit's would have. */
export interface KappLabelApp extends AppId {
  readonly selector: string;
}

/** How to search by label. The app's own namespaces are searched besides `namespaces`. */
export type KappSearchOptions = Pick<TakeoverSource, "namespaces" | "onlyNamespaces" | "ignoreUnavailable"> &
  Pick<ListAppsOptions, "signal">;

export interface KappObject {
  /** As the server has it, a Secret's values included. */
  readonly live: Resource;
  /** Whether a deploy wrote it. If not, a controller made it, and it only inherited the label. */
  readonly isOwned: boolean;
  readonly readiness: Readiness;
}

/** davit's apps, and those that kapp still has. */
export async function listKappApps(
  cluster: Cluster,
  options: Omit<ListAppsOptions, "deleted"> = {},
): Promise<KappApp[]> {
  const namespace = options.allNamespaces ? undefined : (options.namespace ?? cluster.namespace);
  const [ours, theirs] = await Promise.all([
    listApps(cluster, options),
    listPredecessors(cluster, { tool: "kapp", namespace, signal: options.signal }),
  ]);
  const apps = [
    ...theirs.map(({ app, ...rest }) => ({ ...app, ...rest, tool: "kapp" as const })),
    ...ours.map((app) => ({ ...app, tool: "davit" as const })),
  ].map((app) => {
    const { key, value } = app.labelling ?? { key: APP_LABEL, value: markOf(app) };
    return { ...app, label: `${key}=${value}` };
  });
  return [...new Map(apps.map((app) => [`${app.namespace}/${app.name}`, app])).values()];
}

/** The app's revisions, oldest first. */
export async function kappHistory(
  cluster: Cluster,
  { name, namespace, tool }: KappApp,
  { signal }: { readonly signal?: AbortSignal } = {},
): Promise<readonly Revision[]> {
  if (tool === "davit") return history(cluster, { app: name, namespace, signal });
  const source = { tool, name, namespace, namespaces: [cluster.namespace], ignoreUnavailable: true };
  return (await findPredecessor(cluster, source, { signal }))?.history ?? [];
}

/** The app's live objects: those in its record, what they own, and whatever has its label. */
export async function inspectKappApp(
  cluster: Cluster,
  app: KappApp | KappLabelApp,
  { signal, env, ...options }: KappSearchOptions & ProgramOptions = {},
): Promise<KappObject[]> {
  const { name, namespace } = app;
  const [selector, record] = "selector" in app ? [app.selector, undefined] : [undefined, app];
  const label = record?.labelling ? record.label : selector;
  const namespaces = [...(options.namespaces ?? []), namespace, ...(record?.latest?.namespaces ?? [])];
  const search = { ...options, namespaces };
  const source = { tool: "kapp" as const, name, namespace, selector, ...search };
  const isOurs = record?.tool === "davit";
  const [labelled, inspection, predecessor] = await Promise.all([
    label === undefined ? [] : listLabelled(cluster, label, { ...search, signal }),
    isOurs ? inspect(cluster, { app: name, namespace, env, signal }) : undefined,
    isOurs ? undefined : findPredecessor(cluster, source, { signal }),
  ]);
  const recorded = inspection?.objects ?? [];
  const owned = new Set(
    [...recorded.map(({ live }) => live.metadata), ...(predecessor?.members ?? [])].map(({ uid }) => uid),
  );
  // A recorded object comes last and so wins: its readiness follows the app's wait rules.
  const found = [
    ...labelled.map((live) => ({ live, readiness: readiness(live) })),
    ...recorded.flatMap(withChildren),
  ];
  return [...new Map(found.map((object) => [object.live.metadata.uid, object]))].map(([uid, object]) => ({
    ...object,
    isOwned: owned.has(uid) || appliedFields(object.live) !== undefined,
  }));
}

function withChildren(object: InspectedObject): Omit<KappObject, "isOwned">[] {
  return [{ live: object.live, readiness: object.readiness }, ...object.children.flatMap(withChildren)];
}

/** Whether an object has the app's label. If it has davit's, that one decides. */
export function belongsToKappApp({ metadata: { labels = {} } }: Resource, app: KappApp): boolean {
  if (labels[APP_LABEL] !== undefined) return labels[APP_LABEL] === markOf(app);
  return app.labelling !== undefined && labels[app.labelling.key] === app.labelling.value;
}

/** The options with which `logs` finds the app's Pods. */
export async function kappLogOptions(
  cluster: Cluster,
  app: KappApp | KappLabelApp,
  { signal }: { readonly signal?: AbortSignal } = {},
): Promise<{ app: string; namespace: string } | { selector: string; namespaces: string[] }> {
  const within = (others: readonly (string | undefined)[] = []) => [
    ...new Set([cluster.namespace, ...others.flatMap((namespace) => namespace || [])]),
  ];
  if ("selector" in app) {
    // The search falls back to one namespace for a user who may not list pods everywhere.
    const found = await listLabelled(cluster, app.selector, { namespaces: within(), signal });
    return { selector: app.selector, namespaces: within(found.map(({ metadata }) => metadata.namespace)) };
  }
  if (app.tool === "davit") return { app: app.name, namespace: app.namespace };
  return { selector: app.label, namespaces: within(app.latest?.namespaces) };
}

/** Throws if the selector matches objects of another davit app. A delete would skip them, and seem to have succeeded. */
export async function checkKappSelector(
  cluster: Cluster,
  app: KappLabelApp,
  options: KappSearchOptions = {},
): Promise<void> {
  const namespaces = [...(options.namespaces ?? []), app.namespace];
  const found = await listLabelled(cluster, app.selector, { ...options, namespaces });
  const owners = new Set(found.flatMap(({ metadata }) => metadata.labels?.[APP_LABEL] ?? []));
  owners.delete(markOf(app));
  throwIfAny(
    [...owners].map((owner) => ({
      code: "OWNED_ELSEWHERE",
      message: `The selector reaches objects of ${describeMark(owner)}.`,
      hint: "Delete that app by its name, with --filter-labels for a part of it.",
    })),
  );
}
