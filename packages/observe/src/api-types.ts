import type { ApiType } from "@davit/core";

// The built-in kinds that are addressed without asking discovery first.

/** A kind that is served at `v1`. */
export function namespacedType(group: string, kind: string, plural = `${kind.toLowerCase()}s`): ApiType {
  return { group, version: "v1", kind, plural, namespaced: true };
}

export function clusterType(group: string, kind: string, plural?: string): ApiType {
  return { ...namespacedType(group, kind, plural), namespaced: false };
}

export const CONFIG_MAPS = namespacedType("", "ConfigMap");
export const SECRETS = namespacedType("", "Secret");
export const PODS = namespacedType("", "Pod");
export const CLAIMS = namespacedType("", "PersistentVolumeClaim");
export const LEASES = namespacedType("coordination.k8s.io", "Lease");
export const CRDS = clusterType("apiextensions.k8s.io", "CustomResourceDefinition");
