import {
  compareText,
  groupBy,
  isCustomKind,
  kindKey,
  podTemplatePath,
  type Ref,
  refKey,
  refOf,
} from "@davit/core";
import type { OrderNode } from "./node.ts";

const KINDS = {
  namespaces: ["Namespace"],
  crds: ["CustomResourceDefinition.apiextensions.k8s.io"],
  apiServices: ["APIService.apiregistration.k8s.io"],
  webhooks: [
    "MutatingWebhookConfiguration.admissionregistration.k8s.io",
    "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
  ],
  roles: ["Role.rbac.authorization.k8s.io", "ClusterRole.rbac.authorization.k8s.io"],
  bindings: ["RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io"],
  accounts: ["ServiceAccount"],
  config: ["ConfigMap", "Secret"],
  limits: ["ResourceQuota", "LimitRange", "NetworkPolicy.networking.k8s.io"],
  podClasses: ["PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io"],
  storage: ["PersistentVolume", "StorageClass.storage.k8s.io", "CSIDriver.storage.k8s.io"],
  claims: ["PersistentVolumeClaim"],
  services: ["Service"],
} as const;

/** The built-in groups. Each object is in exactly one. */
export type Category = keyof typeof KINDS | "workloads" | "custom" | "other";

const NAMED = Object.keys(KINDS) as (keyof typeof KINDS)[];
export const CATEGORIES: readonly Category[] = [...NAMED, "workloads", "custom", "other"];

const CATEGORY_OF_KIND = new Map<string, Category>(
  NAMED.flatMap((category) => KINDS[category].map((kind) => [kind, category] as const)),
);

function categoryOf(ref: Ref): Category {
  const named = CATEGORY_OF_KIND.get(kindKey(ref));
  return named ?? (podTemplatePath(ref) ? "workloads" : isCustomKind(ref) ? "custom" : "other");
}

export interface Member {
  /** The object's vertex in the graph, and its position in `App.members`. */
  readonly vertex: number;
  readonly id: string;
  readonly ref: Ref;
  readonly node: OrderNode;
}

/** The objects to order. They are sorted here, so that nothing later can depend on the order of the input. */
export interface App {
  readonly members: readonly Member[];
  readonly byId: ReadonlyMap<string, Member>;
  readonly byCategory: ReadonlyMap<Category, readonly Member[]>;
}

export function indexApp(nodes: readonly OrderNode[]): App {
  const members = nodes
    .map((node) => {
      const ref = refOf(node.resource);
      return { id: refKey(ref), ref, node };
    })
    .sort((left, right) => compareText(left.id, right.id))
    .filter(({ id }, position, sorted) => id !== sorted[position - 1]?.id)
    .map(({ id, ref, node }, vertex) => ({ vertex, id, ref, node }));
  return {
    members,
    byId: new Map(members.map((member) => [member.id, member])),
    byCategory: groupBy(members, ({ ref }) => categoryOf(ref)),
  };
}
