import { isSecret, kindOf, type OwnerReference, type Resource, uidOf } from "@davit/core";

/** The objects whose deletion deletes this one. */
export function ownersOf(resource: Resource): readonly OwnerReference[] {
  const { annotations = {}, ownerReferences = [] } = resource.metadata;
  const name = annotations["kubernetes.io/service-account.name"];
  const uid = annotations["kubernetes.io/service-account.uid"];
  // A token Secret has no ownerReference, yet a controller deletes it with its ServiceAccount.
  if (!isSecret(resource) || name === undefined || uid === undefined) return ownerReferences;
  return [...ownerReferences, { apiVersion: "v1", kind: "ServiceAccount", name, uid }];
}

export type ObjectsByUid = ReadonlyMap<string, Resource | null>;

/**
 * The uids of an object's owners, of their owners, and so on. The search ends at a Pod: a claim that a Pod owns is
 * an ephemeral volume, which every rollout deletes.
 */
export function ancestorsOf(resource: Resource, known: ObjectsByUid): Set<string> {
  const ancestors = new Set(ownersOf(resource).map(({ uid }) => uid));
  for (const uid of ancestors) {
    const owner = known.get(uid);
    if (owner && kindOf(owner) !== "Pod") for (const next of ownersOf(owner)) ancestors.add(next.uid);
  }
  return ancestors;
}

/** Whether an object is deleted or garbage-collected anyway, given those that are. */
export function goesAnyway(
  resource: Resource,
  { known, goes }: { known: ObjectsByUid; goes: (resource: Resource) => boolean },
  visited: ReadonlySet<string> = new Set(),
): boolean {
  if (goes(resource) || resource.metadata.deletionTimestamp !== undefined) return true;
  if (visited.has(uidOf(resource))) return false;
  const owners = ownersOf(resource).map(({ uid }) => known.get(uid));
  const path = new Set([...visited, uidOf(resource)]);
  return (
    owners.length > 0 &&
    owners.every((owner) => owner === null || (owner && goesAnyway(owner, { known, goes }, path)))
  );
}
