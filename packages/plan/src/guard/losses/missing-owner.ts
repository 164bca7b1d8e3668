import { kindKey, type OwnerReference, withoutControls } from "@davit/core";
import { isNeverRecreated } from "../../model/kinds.ts";
import { hold, isTerminating, type Overwrite, type UpdateCheck } from "../hold.ts";
import { ownersOf } from "../owners.ts";

/** Whether an update leaves an object with owners, and not the same as before. */
export function changesOwners({ live, next }: Overwrite): boolean {
  const [before, after] = [live, next].map((side) =>
    ownersOf(side)
      .map(({ uid }) => uid)
      .sort()
      .join(),
  );
  return after !== "" && after !== before;
}

/** Kubernetes deletes an object as soon as none of its owners exists, as when it comes from an old export. */
export const missingOwner: UpdateCheck = (update, { known }) => {
  if (!changesOwners(update)) return undefined;
  const { entry, next } = update;
  const exists = ({ uid, kind, name }: OwnerReference) => {
    const owner = known.get(uid);
    if (!owner) return owner === null ? false : undefined;
    const isReachable = [undefined, entry.ref.namespace].includes(owner.metadata.namespace);
    return isReachable && owner.kind === kind && owner.metadata.name === name && !isTerminating(owner);
  };
  const owners = ownersOf(next);
  const [first] = owners;
  if (!first || owners.some(exists)) return undefined;
  const owner = withoutControls(`${first.kind}/${first.name} with uid ${first.uid}`);
  if (owners.every((one) => exists(one) === false))
    return hold("data", `its owner ${owner} does not exist, so Kubernetes would delete it`);
  return isNeverRecreated(kindKey(entry.ref))
    ? hold("unchecked", `its owner ${owner} cannot be read, and Kubernetes deletes it if that does not exist`)
    : undefined;
};
