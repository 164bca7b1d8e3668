import { clusterType, namespacedType } from "@davit/core";

// The built-in kinds that are addressed without asking discovery first.

export const CONFIG_MAPS = namespacedType("", "ConfigMap");
export const SECRETS = namespacedType("", "Secret");
export const PODS = namespacedType("", "Pod");
export const CLAIMS = namespacedType("", "PersistentVolumeClaim");
export const CRDS = clusterType("apiextensions.k8s.io", "CustomResourceDefinition");
