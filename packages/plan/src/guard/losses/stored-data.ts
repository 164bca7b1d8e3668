import { arrayAt, kindKey, kindOf, numberAt, type Resource, stringAt } from "@davit/core";
import { DATA_KINDS } from "../../model/kinds.ts";
import { deletionOf } from "../deletion.ts";
import { type DeleteCheck, hold, holdFor, isTerminating, type Overwrite, type UpdateCheck } from "../hold.ts";

const STATEFUL_SET = "StatefulSet.apps";

export const precious: DeleteCheck = (candidate) =>
  deletionOf(candidate) === "precious" ? hold("data", "it is marked precious") : undefined;

export const storedData: DeleteCheck = ({ entry: { ref }, live }) => {
  if (DATA_KINDS.has(kindKey(ref))) return hold("data", "it holds data");
  if (claimsDeleted(live, "whenDeleted").length === 0) return undefined;
  return hold("data", "its claims would be deleted with it (whenDeleted: Delete)");
};

/** A StatefulSet deletes the claims of the pods that fall outside its ordinals. */
export const scaledAwayClaims: UpdateCheck = ({ entry: { ref }, live, next }) => {
  const templates = kindKey(ref) === STATEFUL_SET ? claimsDeleted(next, "whenScaled") : [];
  if (templates.length === 0) return undefined;
  // Pods that an earlier scale-down has yet to remove only lose their claims by this update if it brings the policy.
  const lingering = claimsDeleted(live, "whenScaled").length > 0 ? 0 : numberAt(live, ["status", "replicas"]);
  const [before, after] = [ordinalsOf(live, lingering), ordinalsOf(next)];
  const lost = Array.from({ length: before.end - before.start }, (_, index) => before.start + index)
    .filter((ordinal) => ordinal < after.start || ordinal >= after.end)
    .flatMap((ordinal) => templates.map((template) => `${template}-${ref.name}-${ordinal}`))
    .map((name) => ({ ref: { group: "", kind: "PersistentVolumeClaim", namespace: ref.namespace, name } }));
  return holdFor("data", () => "scaling it down under whenScaled: Delete deletes", lost);
};

/** The names of a StatefulSet's claim templates, if its policy deletes their claims on this event. */
function claimsDeleted(set: Resource, when: "whenDeleted" | "whenScaled"): string[] {
  if (stringAt(set, ["spec", "persistentVolumeClaimRetentionPolicy", when]) !== "Delete") return [];
  return arrayAt(set, ["spec", "volumeClaimTemplates"]).map(
    (one) => stringAt(one, ["metadata", "name"]) ?? "",
  );
}

function ordinalsOf(set: Resource, atLeast = 0): { start: number; end: number } {
  const start = numberAt(set, ["spec", "ordinals", "start"]) ?? 0;
  return { start, end: start + Math.max(numberAt(set, ["spec", "replicas"]) ?? 1, atLeast) };
}

const policyOf = (volume: Resource) =>
  stringAt(volume, ["spec", "persistentVolumeReclaimPolicy"]) ?? "Retain";

/** The claim on which a volume's data comes to depend, if a write brings that about. */
export function claimReliedOn({ live, next }: Overwrite): { uid: string; namespace: string } | undefined {
  const claimOf = (volume: Resource, field: string) => stringAt(volume, ["spec", "claimRef", field]);
  const uid = claimOf(next, "uid");
  if (kindOf(next) !== "PersistentVolume" || policyOf(next) === "Retain" || uid === undefined)
    return undefined;
  const isNew = policyOf(live) === "Retain" || uid !== claimOf(live, "uid");
  return isNew ? { uid, namespace: claimOf(next, "namespace") ?? "" } : undefined;
}

/** A volume is wiped as soon as it has no claim and its policy is not Retain. */
export const reclaimedVolume: UpdateCheck = (update, { known, isGoing }) => {
  const uid = claimReliedOn(update)?.uid;
  const claim = uid === undefined ? undefined : known.get(uid);
  if (uid === undefined || (claim && !isTerminating(claim) && !isGoing(claim))) return undefined;
  const fate = claim ? "is being deleted" : "is not found";
  return hold("data", `its claim ${fate}, so the policy ${policyOf(update.next)} would destroy its data`);
};
