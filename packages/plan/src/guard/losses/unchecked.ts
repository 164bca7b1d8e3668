import {
  formatRef,
  isCustomKind,
  kindKey,
  type Ref,
  type Resource,
  uidOf,
  withoutControls,
} from "@davit/core";
import { CONTAINER_KINDS } from "../../model/kinds.ts";
import type { Candidate } from "../gate.ts";
import { type DeleteCheck, hold, isTerminating } from "../hold.ts";
import { CONFIG_KINDS } from "../references.ts";
import type { View } from "../view.ts";

/** A loss that cannot be ruled out holds the object, just as one that was found does. */
export const unchecked: DeleteCheck = (candidate, view) => {
  const doubt =
    unlistedContents(candidate, view) ?? unknownOwner(candidate, view) ?? unlistedPods(candidate, view);
  return doubt === undefined ? undefined : hold("unchecked", withoutControls(doubt));
};

function unlistedContents({ entry: { ref }, live }: Candidate, { surroundings, containers }: View) {
  const doubtAbout = (container: Resource) => {
    const found = surroundings.contents.get(uidOf(container));
    return isTerminating(container) ? undefined : found ? found.unchecked : "it was not read";
  };
  const own = CONTAINER_KINDS.has(kindKey(ref)) ? doubtAbout(live) : undefined;
  if (own !== undefined) return `what is in it cannot be checked: ${own}`;
  const owned = containers.get(uidOf(live))?.find((one) => doubtAbout(one.live));
  return (
    owned && `it owns ${formatRef(owned.ref)}, whose contents cannot be checked: ${doubtAbout(owned.live)}`
  );
}

/**
 * While an owner's API does not answer, anything that could own it is held. What the user may not read only holds
 * custom resources: built-in kinds come to own a claim by hand alone, and a narrow role could otherwise never prune.
 */
function unknownOwner({ entry: { ref }, live }: Candidate, view: View) {
  if (isTerminating(live)) return undefined;
  const inReach = view.untraced.filter(
    ({ dependent }) => ref.namespace === "" || ref.namespace === dependent.namespace,
  );
  const down = inReach.find(({ kind }) => kind !== undefined);
  if (down)
    return `it may own ${formatRef(down.dependent)} through a ${down.kind}, whose API does not answer`;
  if (!isCustomKind(ref)) return undefined;
  const lists = ref.namespace === "" ? "claims, volumes, Namespaces or CRDs" : "claims";
  if (isForbidden("claims", ref, view)) return `it may own a claim, and listing ${lists} is forbidden`;
  const hidden = inReach.find(({ holdsData }) => holdsData);
  return hidden && `it may own ${formatRef(hidden.dependent)}, whose owner cannot be read`;
}

/** Without the right to list pods, only the apps' own are known of. */
function unlistedPods({ entry: { ref }, next }: Candidate, view: View) {
  const mayBeUsed = !next && CONFIG_KINDS.has(kindKey(ref)) && view.mayKeepOldPods(ref.namespace);
  return mayBeUsed && isForbidden("pods", ref, view)
    ? "pods may still use it, and listing pods is forbidden"
    : undefined;
}

function isForbidden(list: string, ref: Ref, { surroundings }: View): boolean {
  return surroundings.forbidden.some(({ what, namespace }) => what === list && namespace === ref.namespace);
}
