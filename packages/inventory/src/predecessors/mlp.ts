import { isArray, isObject, objectAt, type Ref, type Resource, stringAt, valueAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { damaged, type Found, jsonIn, retiredIfUnchanged } from "./found.ts";
import { byEvidence, isWrittenBy, parseInventoryId, readListed } from "./listed.ts";
import type { Reader } from "./source.ts";

const TOOL = "mlp";

const CONFIG_MAP_NAME = "eu.mia-platform.mlp";

/** A namespace has both after a move between v1 and v2 that was interrupted, or undone. */
const INVENTORIES = [
  { type: SECRETS, name: "resources-deployed", refsIn: refsInSecret },
  { type: CONFIG_MAPS, name: CONFIG_MAP_NAME, refsIn: refsInConfigMap },
];

export interface Inventory extends Found {
  readonly refs: readonly Ref[];
}

export async function readInventories(
  cluster: Cluster,
  namespace: string,
  signal?: AbortSignal,
): Promise<Inventory[]> {
  const read = await Promise.all(
    INVENTORIES.map(async ({ type, name, refsIn }) => {
      const live = await cluster.get({ type, namespace, name }, { signal });
      return live ? [{ type, live, refs: refsIn(live, namespace) }] : [];
    }),
  );
  return read.flat();
}

/** Only from version 2 can an inventory list objects of other namespaces. */
export async function namespacesWithInventory(cluster: Cluster, signal?: AbortSignal): Promise<string[]> {
  const fieldSelector = `metadata.name=${CONFIG_MAP_NAME}`;
  const { items } = await cluster.list(CONFIG_MAPS, { fieldSelector, metadataOnly: true, signal });
  return items.map(({ metadata }) => metadata.namespace ?? "");
}

export const readMlp: Reader = async (cluster, { namespace, ignoreUnavailable }, { signal }) => {
  const inventories = await readInventories(cluster, namespace, signal);
  if (inventories.length === 0) return undefined;
  const owner = `mlp in namespace ${namespace}`;
  const refs = inventories.flatMap((inventory) => inventory.refs);
  const listing = await readListed(cluster, refs, { owner, ignoreUnavailable, signal });
  return {
    description: owner,
    ...byEvidence(listing, { owner, from: TOOL, listsAny: refs.length > 0, isOwned }),
    records: inventories.map(retiredIfUnchanged),
  };
};

/** Version 1 labels its objects. From version 2 the field manager is the only trace. */
function isOwned(live: Resource): boolean {
  return live.metadata.labels?.["app.kubernetes.io/managed-by"] === "mia-platform" || isWrittenBy(live, TOOL);
}

function refsInConfigMap(inventory: Resource, namespace: string): Ref[] {
  return Object.keys(objectAt(inventory, ["data"])).map((id) => {
    const ref = parseInventoryId(id);
    if (!ref) throw damaged(inventory, { tool: TOOL, why: `the key ${id} names no object` });
    return { ...ref, namespace: ref.namespace || namespace };
  });
}

/** Where the group is: in v1, in v1.2.1 alone, and before v1. */
const TYPE_FIELDS = ["kind", "gvk", "Mapping"];

function refsInSecret(inventory: Resource, namespace: string): Ref[] {
  const text = Buffer.from(stringAt(inventory, ["data", "resources"]) ?? "", "base64").toString();
  const kinds = jsonIn(text);
  if (!isObject(kinds)) throw damaged(inventory, { tool: TOOL, why: "its resources are not a JSON object" });
  return Object.entries(kinds).flatMap(([kind, entry]) => {
    const group = TYPE_FIELDS.map((field) => stringAt(entry, [field, "Group"])).find(
      (one) => one !== undefined,
    );
    const names = valueAt(entry, ["resources"]) ?? [];
    if (group === undefined || !isArray(names) || !names.every((name) => typeof name === "string")) {
      throw damaged(inventory, { tool: TOOL, why: "one of its kinds has no known format" });
    }
    return names.map((name) => ({ group, kind, namespace, name }));
  });
}
