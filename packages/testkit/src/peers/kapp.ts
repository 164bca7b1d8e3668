import { randomInt } from "node:crypto";
import type { Api, KubeObject, Ref } from "../api.ts";
import { addLabels, isAnnotated, keyOf, md5, renameReferences } from "./kapp-edits.ts";
import { addMetadata, type Deployed, type Fields, type Placed, place, sortedJson, write } from "./objects.ts";

export interface KappOptions {
  /** A name, or `label:KEY=VALUE` for an app with no record. */
  readonly app: string;
  readonly namespace: string;
  readonly group?: string;
  /** `--labels`. */
  readonly labels?: Readonly<Record<string, string>>;
  /** `--default-label-scoping-rules`. Default: true. */
  readonly scopeSelectors?: boolean;
  /** `KAPP_FQ_CONFIGMAP_NAMES`. */
  readonly suffixed?: boolean;
  /** The name of kapp's executable. Default: `kapp`. */
  readonly manager?: string;
}

export interface KappApp extends Omit<Deployed, "record"> {
  readonly label: { readonly key: string; readonly value: string };
  /** A `label:` app has neither. */
  readonly record?: KubeObject;
  readonly change?: KubeObject;
}

const ORIGINAL = "kapp.k14s.io/original";

/**
 * Leaves the objects and records that `kapp deploy` with its built-in Config would. It writes in the order given, and
 * neither waits nor prunes. A second call updates the app, and gives changed versioned objects their next name.
 */
export async function deployAsKapp(
  api: Api,
  manifests: readonly Ref[],
  options: KappOptions,
): Promise<KappApp> {
  const { app, namespace, scopeSelectors = true, manager = "kapp" } = options;
  const startedAt = new Date().toISOString();
  const [, ownKey, ownValue] = /^label:(.+)=(.+)$/.exec(app) ?? [];
  const label = { key: ownKey ?? "kapp.k14s.io/app", value: ownValue ?? (await labelValueOf(api, options)) };

  const counts = { create: 0, update: 0 };
  const written: Placed[] = [];
  const objects: KubeObject[] = [];
  const renames: { namespace: string; kind: string; from: string; to: string }[] = [];
  const send = async (placed: Placed) => {
    const live = await api.get(placed.body);
    const original = sortedJson(placed.body);
    written.push(placed);
    if (live?.metadata.annotations?.[ORIGINAL] === original) return live;
    counts[live ? "update" : "create"]++;
    addMetadata(placed, "annotations", {
      "kapp.k14s.io/identity": `v1;${keyOf(placed)};${placed.body.apiVersion}`,
      // kapp's checksum covers the server's defaults. This one does not, so the real kapp would see drift.
      ...(!isAnnotated(placed, "disable-original") && {
        [ORIGINAL]: original,
        [`${ORIGINAL}-diff-md5`]: md5(""),
      }),
    });
    return write(api, placed, manager);
  };
  const prepare = async (manifest: Ref) => {
    const placed = await place(api, manifest, namespace);
    addLabels(placed, { app: { [label.key]: label.value }, scopeSelectors });
    return placed;
  };

  // Versioned objects get their names first, since any other manifest may refer to them.
  const names = new Map<Ref, string>();
  for (const manifest of manifests.filter(isVersioned)) {
    const placed = await prepare(manifest);
    const to = await versionedName(api, placed);
    names.set(manifest, to);
    renames.push({ namespace: placed.namespace, kind: manifest.kind, from: manifest.metadata.name, to });
  }
  for (const manifest of manifests) {
    const placed = await prepare(manifest);
    for (const rename of renames) if (rename.namespace === placed.namespace) renameReferences(placed, rename);
    const name = names.get(manifest);
    if (name && isAnnotated(placed, "versioned-keep-original")) await send(structuredClone(placed));
    objects.push(await send(name ? renamed(placed, name) : placed));
  }
  if (ownKey) return { label, objects };
  return { label, objects, ...(await writeRecords(api, options, { label, written, counts, startedAt })) };
}

function isVersioned({ metadata }: Ref): boolean {
  return (metadata as { annotations?: Fields }).annotations?.["kapp.k14s.io/versioned"] !== undefined;
}

function renamed(placed: Placed, name: string): Placed {
  return { ...placed, body: { ...placed.body, metadata: { ...placed.body.metadata, name } } };
}

async function versionedName(api: Api, placed: Placed): Promise<string> {
  const prefix = `${placed.body.metadata.name}-ver-`;
  const { items } = await api.request<{ items: KubeObject[] }>("GET", placed.collection);
  const versions = items.filter(({ metadata }) => metadata.name.startsWith(prefix));
  const highest = Math.max(0, ...versions.map(({ metadata }) => Number(metadata.name.slice(prefix.length))));
  const latest = versions.find(({ metadata }) => metadata.name === `${prefix}${highest}`);
  const isSame =
    latest?.metadata.annotations?.[ORIGINAL] === sortedJson(renamed(placed, `${prefix}${highest}`).body);
  return `${prefix}${isSame ? highest : highest + 1}`;
}

function recordRef({ app, namespace, suffixed }: KappOptions): Ref {
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: suffixed ? `${app}.apps.k14s.io` : app, namespace },
  };
}

async function labelValueOf(api: Api, options: KappOptions): Promise<string> {
  const record = await api.get<{ data: { spec: string } }>(recordRef(options));
  if (record) return (JSON.parse(record.data.spec) as { labelValue: string }).labelValue;
  return `${Date.now()}${randomInt(100_000, 1_000_000)}`;
}

interface Run {
  readonly label: KappApp["label"];
  readonly written: readonly Placed[];
  readonly counts: { readonly create: number; readonly update: number };
  readonly startedAt: string;
}

async function writeRecords(api: Api, options: KappOptions, { label, written, counts, startedAt }: Run) {
  const { app, namespace, group, labels, suffixed, manager = "kapp" } = options;
  const store = async (metadata: Fields, spec: Fields) => {
    const manifest = { ...recordRef(options), metadata, data: { spec: JSON.stringify(spec) } };
    return write(api, await place(api, manifest as unknown as Ref, namespace), manager);
  };
  const each = <T>(pick: (placed: Placed) => T) => [
    ...new Map(written.map((placed) => [JSON.stringify(pick(placed)), pick(placed)])).values(),
  ];
  const lastChange = {
    startedAt,
    finishedAt: new Date().toISOString(),
    successful: true,
    description:
      `update: Op: ${counts.create} create, 0 delete, ${counts.update} update, 0 noop, 0 exists / ` +
      `Wait to: ${counts.create + counts.update} reconcile, 0 delete, 0 noop`,
    namespaces: each((placed) => placed.namespace || "(cluster)").sort(),
  };
  const changeLabels = {
    "kapp.k14s.io/is-app-change": "",
    "kapp.k14s.io/app-change-app-label": label.value,
    "kapp.k14s.io/app-change-app": app.length <= 63 ? app : undefined,
  };
  const change = await store({ generateName: `${app}-change-`, labels: changeLabels }, lastChange);
  const record = await store(
    {
      name: recordRef(options).metadata.name,
      labels: { ...labels, "kapp.k14s.io/is-app": "", "kapp.k14s.io/app-group": group },
      annotations: {
        "kapp.k14s.io/app-changes-use-app-label": "",
        "kapp.k14s.io/is-configmap-migrated": suffixed ? "" : undefined,
      },
    },
    {
      labelKey: label.key,
      labelValue: label.value,
      lastChangeName: change.metadata.name,
      lastChange,
      usedGVs: each((placed) => ({ Group: placed.group, Version: placed.version })),
      usedGKs: each((placed) => ({ Group: placed.group, Kind: placed.body.kind })),
    },
  );
  return { record, change };
}
