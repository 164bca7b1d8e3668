import type { StringMap } from "@davit/core";
import { checkName } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import type { AppId } from "@davit/plan";

/** Whose the objects are. It gives them their mark, as an app does, so no app may have the same name. */
export interface Owner {
  readonly name: string;
  /** Also for objects that name none. The default is the connection's. */
  readonly namespace?: string;
}

export function ownerIdOf(cluster: Cluster, { name, namespace = cluster.namespace }: Owner): AppId {
  return checkName({ name, namespace });
}

/** `PREFIX/name` and `PREFIX/namespace`, for the `labels` of an apply and the `inclusions` of a delete. */
export function ownerLabels({ name, namespace }: Required<Owner>, prefix: string): StringMap {
  return { [`${prefix}/name`]: name, [`${prefix}/namespace`]: namespace };
}
