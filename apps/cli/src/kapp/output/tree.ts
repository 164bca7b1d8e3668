import { groupBy } from "@davit/core";
import type { KappObject } from "@davit/sdk";

export type TreeNode = KappObject & { readonly depth?: number };

const ASSOCIATION = "kapp.k14s.io/association";

/** Each object after its owner, with its depth. */
export function asTree(objects: readonly KappObject[]): TreeNode[] {
  const byUid = new Map(objects.map((object) => [object.live.metadata.uid, object]));
  const associationOf = ({ live }: KappObject) => live.metadata.labels?.[ASSOCIATION];
  const byAssociation = new Map(
    objects.filter(({ isOwned }) => isOwned).map((object) => [associationOf(object), object]),
  );
  byAssociation.delete(undefined);
  const children = groupBy(objects, (object) => {
    const [owner] = (object.live.metadata.ownerReferences ?? []).flatMap(({ uid }) => byUid.get(uid) ?? []);
    return object.isOwned ? undefined : (owner ?? byAssociation.get(associationOf(object)));
  });
  const left = new Set(objects);
  const below = (object: KappObject, depth: number): TreeNode[] =>
    left.delete(object)
      ? [{ ...object, depth }, ...(children.get(object) ?? []).flatMap((child) => below(child, depth + 1))]
      : [];
  // After the roots come objects that own each other in a circle.
  return [...(children.get(undefined) ?? []), ...objects].flatMap((object) => below(object, 0));
}
