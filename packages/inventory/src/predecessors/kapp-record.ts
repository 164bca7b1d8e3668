import type { Labelling } from "@davit/config";
import {
  arrayAt,
  compareText,
  type GroupKind,
  invalidOption,
  isArray,
  type Json,
  type Resource,
  stringAt,
  type StringMap,
  valueAt,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { AppId, Revision } from "@davit/plan";
import { CONFIG_MAPS } from "../api-types.ts";
import { damaged, jsonIn, pairSelector } from "./found.ts";

const SUFFIX = ".apps.k14s.io";
const IS_APP = "kapp.k14s.io/is-app";
const GROUP = "kapp.k14s.io/app-group";

/** An app as another tool's record alone describes it. */
export interface ListedPredecessor {
  readonly app: AppId;
  /** Only the live objects tell `scopesSelectors`, so here it has kapp's default. */
  readonly labelling: Labelling;
  readonly labels: StringMap;
  readonly group?: string;
  /** Its `number` is 0, since only the whole history can give it one. */
  readonly latest?: Revision;
  readonly createdAt: string;
}

export interface KappRecord extends ListedPredecessor {
  readonly live: Resource;
  /** Hints, which cover only the last run. Old versions of kapp wrote groups alone, or neither. */
  readonly usedKinds?: readonly GroupKind[];
  readonly usedGroups: readonly string[];
}

const unsuffixed = (name: string) => (name.endsWith(SUFFIX) ? name.slice(0, -SUFFIX.length) : name);

export async function readKappRecord(
  cluster: Cluster,
  { name, namespace }: AppId,
  options: { signal?: AbortSignal },
): Promise<KappRecord | undefined> {
  const candidates = await Promise.all(
    [`${unsuffixed(name)}${SUFFIX}`, unsuffixed(name)].map((candidate) =>
      cluster.get({ type: CONFIG_MAPS, namespace, name: candidate }, options),
    ),
  );
  const live = candidates.find((candidate) => candidate?.metadata.labels?.[IS_APP] !== undefined);
  return live && decode(live);
}

function decode(live: Resource): KappRecord {
  const spec = jsonIn(stringAt(live, ["data", "spec"]));
  if (spec === undefined) throw damaged(live, { tool: "kapp", why: "its spec is not JSON" });
  const [key = "", value = ""] = ["labelKey", "labelValue"].map((field) => stringAt(spec, [field]));
  if (!pairSelector(key, value)) throw damaged(live, { tool: "kapp", why: "it names no valid label" });
  const { [IS_APP]: _isApp, [GROUP]: group, ...labels } = live.metadata.labels ?? {};
  const groupOf = (item: Json) => stringAt(item, ["Group"]) ?? "";
  const usedKinds = valueAt(spec, ["usedGKs"]);
  return {
    live,
    app: { namespace: live.metadata.namespace ?? "", name: unsuffixed(live.metadata.name) },
    labelling: { key, value, scopesSelectors: true },
    labels,
    group: group || undefined,
    latest: revisionOf(valueAt(spec, ["lastChange"])),
    createdAt: live.metadata.creationTimestamp ?? "",
    usedKinds: isArray(usedKinds)
      ? usedKinds.map((item) => ({ group: groupOf(item), kind: stringAt(item, ["Kind"]) ?? "" }))
      : undefined,
    usedGroups: arrayAt(spec, ["usedGVs"]).map(groupOf),
  };
}

/** The ConfigMaps in which kapp notes each run, and those runs, oldest first. */
export async function readKappChanges(
  cluster: Cluster,
  { app, live, labelling }: KappRecord,
  { signal }: { signal?: AbortSignal },
): Promise<{ changes: Resource[]; history: Revision[] }> {
  const isByName = live.metadata.annotations?.["kapp.k14s.io/app-changes-use-app-label"] === undefined;
  const ofApp =
    (isByName && pairSelector("kapp.k14s.io/app-change-app", app.name)) ||
    `kapp.k14s.io/app-change-app-label=${labelling.value}`;
  const labelSelector = `kapp.k14s.io/is-app-change,${ofApp}`;
  const { items } = await cluster.list(CONFIG_MAPS, { namespace: app.namespace, labelSelector, signal });
  const history = items
    .flatMap((change) => revisionOf(jsonIn(stringAt(change, ["data", "spec"]))) ?? [])
    .sort((left, right) => compareText(left.startedAt, right.startedAt))
    .map((revision, index) => Object.assign({}, revision, { number: index + 1 }));
  return { changes: items, history };
}

function revisionOf(change: Json | undefined): Revision | undefined {
  const startedAt = timeAt(change, "startedAt");
  if (startedAt === undefined) return undefined;
  const successful = valueAt(change, ["successful"]);
  // `update: Op: 1 create, 0 delete, 2 update, 0 noop, 0 exists / Wait to: …`
  const description = stringAt(change, ["description"]);
  const [operations = ""] = (description ?? "").split("/");
  const counts = [...operations.matchAll(/\b([1-9]\d*) (create|update|delete)\b/g)];
  return {
    number: 0,
    action: operations.startsWith("delete") ? "delete" : "deploy",
    outcome: successful === true ? "succeeded" : successful === false ? "failed" : "running",
    startedAt,
    finishedAt: timeAt(change, "finishedAt"),
    by: "kapp",
    counts: Object.fromEntries(counts.map(([, count, op = ""]) => [op, Number(count)])),
    changes: [],
    description,
    namespaces: arrayAt(change, ["namespaces"])
      .filter((namespace) => typeof namespace === "string")
      .map((namespace) => (namespace === "(cluster)" ? "" : namespace)),
  };
}

/** Go writes an unset time as the year 1. */
function timeAt(change: Json | undefined, field: string): string | undefined {
  const time = Date.parse(stringAt(change, [field]) ?? "");
  return time > 0 ? new Date(time).toISOString() : undefined;
}

export interface ListPredecessorsOptions {
  readonly tool: "kapp";
  /** Default: every namespace. */
  readonly namespace?: string;
  readonly group?: string;
  readonly signal?: AbortSignal;
}

/** Another tool's apps, by namespace and name. It reads their records and no objects. */
export async function listPredecessors(
  cluster: Cluster,
  { tool, namespace, group, signal }: ListPredecessorsOptions,
): Promise<ListedPredecessor[]> {
  if (tool !== "kapp") {
    throw invalidOption("Only kapp's apps can be listed.");
  }
  const { items } = await cluster.list(CONFIG_MAPS, { namespace, labelSelector: IS_APP, signal });
  const byApp = new Map<string, Resource>();
  for (const live of items) {
    // The space sorts before every character of a name.
    const key = `${live.metadata.namespace} ${unsuffixed(live.metadata.name)}`;
    if (!byApp.has(key) || live.metadata.name.endsWith(SUFFIX)) byApp.set(key, live);
  }
  return [...byApp]
    .filter(([, live]) => group === undefined || live.metadata.labels?.[GROUP] === group)
    .sort(([left], [right]) => compareText(left, right))
    .map(([, live]) => {
      const { live: _live, usedKinds: _kinds, usedGroups: _groups, ...listed } = decode(live);
      return listed;
    });
}
