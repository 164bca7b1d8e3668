import { kindOf } from "@davit/core";
import type { Hold } from "../../model/change.ts";
import { DATA_KINDS } from "../../model/kinds.ts";
import { deletionOf } from "../deletion.ts";
import type { Candidate } from "../gate.ts";
import { type DeleteCheck, isTerminating, type Overwrite, type UpdateCheck } from "../hold.ts";
import type { View } from "../view.ts";
import { droppedFields } from "./crd-fields.ts";
import { finalized, ownsData } from "./custom-resources.ts";
import { inUse, keysInUse } from "./in-use.ts";
import { changedAddress, releasedAddress } from "./load-balancers.ts";
import { missingOwner } from "./missing-owner.ts";
import { onlyCopy } from "./only-copy.ts";
import { adopted, contents, dependents, ownedContents, record } from "./others-objects.ts";
import { owned } from "./owned.ts";
import { precious, reclaimedVolume, scaledAwayClaims, storedData } from "./stored-data.ts";
import { unchecked } from "./unchecked.ts";

// Every loss that the gate knows. A delete check that finds one holds the object, and an update check refuses the run.

/** What goes with the object itself. None of it counts if that is marked harmless. */
const ITS_OWN: readonly DeleteCheck[] = [
  precious,
  storedData,
  ownsData,
  onlyCopy,
  releasedAddress,
  finalized,
];
/** What a delete takes from other objects. */
const OF_OTHERS: readonly DeleteCheck[] = [
  adopted,
  dependents,
  ownedContents,
  ...owned,
  inUse,
  contents,
  unchecked,
  record,
];

/** The same two lists, for an update. */
const ITS_OWN_BY_UPDATE: readonly UpdateCheck[] = [
  onlyCopy,
  changedAddress,
  reclaimedVolume,
  scaledAwayClaims,
];
const OF_OTHERS_BY_UPDATE: readonly UpdateCheck[] = [missingOwner, droppedFields, keysInUse];

/** What deleting an object would lose. One that is terminating has lost its own, unless a pod still holds its data. */
export function lossesByDelete(candidate: Candidate, view: View): Hold[] {
  const isLost = isTerminating(candidate.live) && !DATA_KINDS.has(kindOf(candidate.live));
  const hasOwn = deletionOf(candidate) !== "harmless" && !isLost;
  return [...(hasOwn ? ITS_OWN : []), ...OF_OTHERS].flatMap((check) => check(candidate, view) ?? []);
}

export function lossesByUpdate(update: Overwrite, view: View): Hold[] {
  const own = deletionOf({ ...update, live: update.next }) === "harmless" ? [] : ITS_OWN_BY_UPDATE;
  return [...own, ...OF_OTHERS_BY_UPDATE].flatMap((check) => check(update, view) ?? []);
}
