import { type Api, ApiError, type KubeObject, type Ref } from "../api.ts";
import { until } from "../until.ts";

export type Fields = Record<string, unknown>;

/** What another deployer left in the cluster. */
export interface Deployed {
  /** In the order of the manifests. */
  readonly objects: readonly KubeObject[];
  readonly record: KubeObject;
}

/** A copy of a manifest that may be changed, and where the server keeps it. */
export interface Placed {
  readonly body: Fields & { apiVersion: string; kind: string; metadata: Fields & Ref["metadata"] };
  readonly group: string;
  readonly version: string;
  readonly plural: string;
  /** `""` at cluster scope. */
  readonly namespace: string;
  readonly collection: string;
}

export async function place(api: Api, manifest: Ref, fallbackNamespace: string): Promise<Placed> {
  const { apiVersion, kind } = manifest;
  const [version = "", group = ""] = apiVersion.split("/").toReversed();
  const root = `/${group ? "apis" : "api"}/${apiVersion}`;
  const { name: plural, namespaced } = await until(`${apiVersion} ${kind} to be served`, async () => {
    const served = await api
      .request<{ resources: { name: string; kind: string; namespaced: boolean }[] }>("GET", root)
      .catch(() => undefined);
    return served?.resources.find((one) => one.kind === kind && !one.name.includes("/"));
  });
  const namespace = namespaced ? manifest.metadata.namespace || fallbackNamespace : "";
  const metadata = { ...manifest.metadata, namespace: namespace || undefined };
  const body = JSON.parse(JSON.stringify({ ...manifest, metadata })) as Placed["body"];
  const collection = `${root}${namespace && `/namespaces/${namespace}`}/${plural}`;
  return { body, group, version, plural, namespace, collection };
}

/** Creates or replaces an object, which gives the manager an `Update` entry in its managedFields. */
export async function write(api: Api, placed: Placed, manager: string): Promise<KubeObject> {
  const { body, collection } = placed;
  const query = `?fieldManager=${encodeURIComponent(manager)}`;
  const live = body.metadata.name ? await api.get(body) : undefined;
  if (!live) return api.request("POST", `${collection}${query}`, { body });
  const metadata = { ...body.metadata, resourceVersion: live.metadata.resourceVersion };
  try {
    return await api.request("PUT", `${collection}/${body.metadata.name}${query}`, {
      body: { ...body, metadata },
    });
  } catch (error) {
    // A controller wrote in between.
    if (error instanceof ApiError && error.status === 409) return write(api, placed, manager);
    throw error;
  }
}

/** The maps at a dotted path, in which `*` is each item of a list. `create` adds the last steps where they are missing. */
export function mapsAt(root: unknown, path: string, { create = 0 } = {}): Fields[] {
  const steps = path.split(".").filter(Boolean);
  let nodes = [root];
  for (const [index, step] of steps.entries()) {
    nodes = nodes.flatMap((node) => {
      if (step === "*") return Array.isArray(node) ? (node as unknown[]) : [];
      const map = node as Fields;
      if (index >= steps.length - create) map[step] ??= {};
      return map[step] == null ? [] : [map[step]];
    });
  }
  return nodes as Fields[];
}

export function addMetadata({ body }: Placed, field: "labels" | "annotations", values: Fields): void {
  body.metadata[field] = { ...(body.metadata[field] as Fields | undefined), ...values };
}

/** How cli-utils names an object in an inventory. */
export function inventoryId({ namespace, group, body }: Placed): string {
  return [namespace, body.metadata.name.replaceAll(":", "__"), group, body.kind].join("_");
}

/** As Go writes a map. */
export function sortedJson(value: unknown): string {
  return JSON.stringify(value, (_key, item: unknown) =>
    item && typeof item === "object" && !Array.isArray(item)
      ? Object.fromEntries(Object.entries(item).sort(([left], [right]) => (left < right ? -1 : 1)))
      : item,
  );
}
