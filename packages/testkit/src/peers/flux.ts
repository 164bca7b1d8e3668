import type { Api, KubeObject, Ref } from "../api.ts";
import { addMetadata, type Deployed, inventoryId, place } from "./objects.ts";

export interface FluxOptions {
  /** The Kustomization's. */
  readonly name: string;
  readonly namespace: string;
  readonly suspend?: boolean;
}

const GROUP = "kustomize.toolkit.fluxcd.io";
const MANAGER = "kustomize-controller";
const ANYTHING = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
const CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `kustomizations.${GROUP}` },
  spec: {
    group: GROUP,
    scope: "Namespaced",
    names: { kind: "Kustomization", plural: "kustomizations" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: ANYTHING },
      },
    ],
  },
};

/**
 * Leaves the objects and Kustomization that Flux would, less the finalizer, which no controller is there to remove.
 * A cluster without Flux gets a CRD for Kustomizations, which stays because other tests may be using it.
 */
export async function deployAsFlux(
  api: Api,
  manifests: readonly Ref[],
  { name, namespace, suspend = false }: FluxOptions,
): Promise<Deployed> {
  if (!(await api.get(CRD))) await api.apply(CRD);
  const entries: { id: string; v: string }[] = [];
  const objects: KubeObject[] = [];
  for (const manifest of manifests) {
    const placed = await place(api, manifest, namespace);
    addMetadata(placed, "labels", { [`${GROUP}/name`]: name, [`${GROUP}/namespace`]: namespace });
    entries.push({ id: inventoryId(placed), v: placed.version });
    objects.push(await api.apply(placed.body, { manager: MANAGER }));
  }
  const kustomization = await api.apply({
    apiVersion: `${GROUP}/v1`,
    kind: "Kustomization",
    metadata: { name, namespace },
    spec: { interval: "10m", prune: true, suspend, sourceRef: { kind: "GitRepository", name } },
  });
  const status = { inventory: { entries } };
  return {
    objects,
    record: await api.patch(kustomization, { status }, { manager: MANAGER, subresource: "status" }),
  };
}
