import { firstFew, kindKey, refKey, type Resource, valueAt } from "@davit/core";
import { type DeleteCheck, holdFor, isTerminating, type UpdateCheck } from "../hold.ts";
import { isNamespaceDefault } from "../namespace-defaults.ts";
import { CONFIG_KINDS, referencesIn } from "../references.ts";

/** An object that is recreated is back at once, and Kubernetes makes a Namespace's default objects again. */
export const inUse: DeleteCheck = ({ entry: { ref }, live, next }, { users }) =>
  next || isNamespaceDefault(ref) || isTerminating(live)
    ? undefined
    : holdFor("in-use", () => "it is still used by", users().get(refKey(ref)) ?? []);

export const keysInUse: UpdateCheck = ({ entry: { ref }, live, next }, { users }) => {
  if (!CONFIG_KINDS.has(kindKey(ref))) return undefined;
  const has = (object: Resource, key: string) =>
    ["data", "binaryData"].some((field) => valueAt(object, [field, key]) !== undefined);
  const lostTo = (user?: Resource) =>
    (user ? referencesIn(user) : [])
      .filter((reference) => !reference.optional && refKey(reference.ref) === refKey(ref))
      .flatMap(({ keys }) => keys.filter((key) => has(live, key) && !has(next, key)));
  const needing = (users().get(refKey(ref)) ?? []).filter((user) => lostTo(user.live).length > 0);
  const keys = firstFew([...new Set(needing.flatMap((user) => lostTo(user.live)))]);
  return holdFor("in-use", () => `it would lose ${keys}, which is still used by`, needing);
};
