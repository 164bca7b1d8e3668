import type { ApiType } from "@davit/core";

const v1 = (group: string, kind: string, namespaced = true): ApiType => ({
  group,
  version: "v1",
  kind,
  plural: `${kind.toLowerCase()}s`,
  namespaced,
});

export const CONFIG_MAPS = v1("", "ConfigMap");
export const SECRETS = v1("", "Secret");
export const LEASES = v1("coordination.k8s.io", "Lease");
export const CRDS = v1("apiextensions.k8s.io", "CustomResourceDefinition", false);
