import { clusterType, namespacedType } from "@davit/core";

export const CONFIG_MAPS = namespacedType("", "ConfigMap");
export const SECRETS = namespacedType("", "Secret");
export const CRDS = clusterType("apiextensions.k8s.io", "CustomResourceDefinition");
