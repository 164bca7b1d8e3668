import type { Api, KubeObject, Ref } from "../api.ts";
import { addMetadata, type Deployed, inventoryId, type Placed, place, sortedJson, write } from "./objects.ts";

export interface MlpOptions {
  readonly namespace: string;
  /** `v0` is every release before 1.0. */
  readonly version: "v0" | "v1" | "v1.2.1" | "v2";
}

const MANAGER = "mlp";

/** How each of the releases before v2 names a kind in its Secret. */
const KIND_FORMATS = {
  v0: ({ group, version, plural, body }: Placed) => ({
    kind: body.kind,
    Mapping: { Group: group, Version: version, Resource: plural },
  }),
  v1: ({ group, version, body }: Placed) => ({ kind: { Group: group, Version: version, Kind: body.kind } }),
  "v1.2.1": ({ group, version, body }: Placed) => ({
    gvk: { Group: group, Version: version, Kind: body.kind },
  }),
};

/** Leaves the objects and inventory that `mlp deploy` would. It adds no checksums: put them in the manifests. */
export async function deployAsMlp(
  api: Api,
  manifests: readonly Ref[],
  { namespace, version }: MlpOptions,
): Promise<Deployed> {
  const written: Placed[] = [];
  const objects: KubeObject[] = [];
  for (const manifest of manifests) {
    const placed = await place(api, manifest, namespace);
    written.push(placed);
    objects.push(
      await (version === "v2" ? api.apply(placed.body, { manager: MANAGER }) : writeAsV1(api, placed)),
    );
  }
  if (version === "v2") {
    const data = Object.fromEntries(written.map((placed) => [inventoryId(placed), ""]));
    const inventory = {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "eu.mia-platform.mlp", namespace },
      data,
    };
    return { objects, record: await api.apply(inventory, { manager: MANAGER }) };
  }
  const kinds = written.map((placed) => {
    const resources = written
      .filter(({ body }) => body.kind === placed.body.kind)
      .map(({ body }) => body.metadata.name);
    return [placed.body.kind, { ...KIND_FORMATS[version](placed), resources }] as const;
  });
  const inventory = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "resources-deployed" },
    data: { resources: Buffer.from(JSON.stringify(Object.fromEntries(kinds))).toString("base64") },
  };
  return { objects, record: await write(api, await place(api, inventory, namespace), MANAGER) };
}

function writeAsV1(api: Api, placed: Placed): Promise<KubeObject> {
  addMetadata(placed, "labels", { "app.kubernetes.io/managed-by": "mia-platform" });
  // These two are replaced whole, and so need no copy for a three-way patch.
  if (placed.body.kind !== "Secret" && placed.body.kind !== "ConfigMap") {
    const lastApplied = sortedJson(placed.body);
    addMetadata(placed, "annotations", { "kubectl.kubernetes.io/last-applied-configuration": lastApplied });
  }
  return write(api, placed, MANAGER);
}
