import { treatmentOf } from "@davit/config";
import {
  arrayAt,
  compareRefs,
  formatRef,
  isCustomKind,
  kindKey,
  kindOf,
  type Resource,
  refKey,
  stringAt,
} from "@davit/core";
import { CONTAINER_KINDS, DATA_KINDS, NAMESPACE } from "../kinds.ts";
import { markOf } from "../mark.ts";
import type { Hold } from "../plan.ts";
import { STATE_LABEL } from "../record.ts";
import { uidOf } from "../observed.ts";
import { firstFew } from "../words.ts";
import { CONFIG_KINDS } from "./config-in-use.ts";
import type { Candidate } from "./gate.ts";
import { goesAnyway } from "./owners.ts";
import { isRoutine } from "./routine.ts";
import { type Bystander, bystander, type View } from "./view.ts";

type Check = (candidate: Candidate, view: View) => Hold | undefined;

const data: Check = ({ entry, live }) => {
  if (DATA_KINDS.has(kindKey(entry.ref))) return hold("data", "it holds data");
  const policy = stringAt(live, ["spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"]);
  if (policy !== "Delete" || arrayAt(live, ["spec", "volumeClaimTemplates"]).length === 0) return undefined;
  return hold("data", "its claims would be deleted with it (whenDeleted: Delete)");
};

const adopted: Check = ({ entry }) =>
  entry.adopted ? hold("adopted", "it existed before the app") : undefined;

const dependents: Check = ({ entry, live }, view) => {
  const owned = [uidOf(live), refKey(entry.ref)].flatMap((key) => view.dependents.get(key) ?? []);
  return loss("dependents", () => "it owns", owned, view);
};

const inUse: Check = ({ entry }, { users }) =>
  listing("in-use", () => "it is still used by", users.get(refKey(entry.ref)) ?? []);

const contents: Check = ({ entry: { ref }, live }, view) => {
  if (!CONTAINER_KINDS.has(kindKey(ref)) || isTerminating(live)) return undefined;
  const isNamespace = kindKey(ref) === NAMESPACE;
  const isOwnState = ({ metadata }: Resource) => {
    const mark = metadata.labels?.[STATE_LABEL];
    return view.apps.some(
      ({ app, retiring }) => markOf(app) === mark || retiring?.some(({ uid }) => uid === metadata.uid),
    );
  };
  const goes = (object: Resource) =>
    view.isGoing(object) || (isNamespace && (isRoutine(object) || isOwnState(object)));
  const isLost = (object: Resource) =>
    view.precious.has(uidOf(object)) ||
    (DATA_KINDS.has(kindOf(object))
      ? !view.isGoing(object)
      : !goesAnyway(object, { known: view.known, goes }));

  const found = view.surroundings.contents.get(uidOf(live))?.objects ?? [];
  const instances = {
    group: stringAt(live, ["spec", "group"]) ?? "",
    kind: stringAt(live, ["spec", "names", "kind"]) ?? "",
  };
  const ours = isNamespace
    ? view.ours().byNamespace.get(ref.name)
    : view.ours().byKind.get(kindKey(instances));
  const lead = (count: number) =>
    `it has ${count} ${isNamespace ? "other object" : "instance"}${count === 1 ? "" : "s"}:`;
  return loss("contents", lead, [...found.filter(isLost).map(bystander), ...(ours ?? [])], view);
};

const unchecked: Check = ({ entry: { ref }, live }, { surroundings, untraced, namespacesWithPods }) => {
  if (CONTAINER_KINDS.has(kindKey(ref))) {
    if (isTerminating(live)) return undefined;
    const found = surroundings.contents.get(uidOf(live));
    const why = found ? found.unchecked : "it was not read";
    return why === undefined ? undefined : hold("unchecked", `what is in it cannot be checked: ${why}`);
  }
  const isForbidden = (list: string) =>
    surroundings.forbidden.some(({ what, namespace }) => what === list && namespace === ref.namespace);
  // Built-in kinds only come to own a claim by hand; holding them all would stop every narrow role from pruning.
  if (isCustomKind(ref) && isForbidden("claims"))
    return hold("unchecked", "it may own a claim, and listing claims is forbidden");
  if (isCustomKind(ref) && (ref.namespace === "" ? untraced.size > 0 : untraced.has(ref.namespace))) {
    return hold("unchecked", "it may own a claim whose owner cannot be read");
  }
  if (CONFIG_KINDS.has(kindKey(ref)) && isForbidden("pods") && namespacesWithPods.has(ref.namespace)) {
    return hold("unchecked", "pods may still use it, and listing pods is forbidden");
  }
  return undefined;
};

const record: Check = ({ entry: { ref } }, { apps, held }) => {
  if (kindKey(ref) !== NAMESPACE) return undefined;
  const housed = apps.filter(({ app }) => app.namespace === ref.name);
  if (housed.length === 0) return undefined;
  const living = housed.find(({ remove }) => !remove);
  if (living) return { ...hold("record", `the record of app ${living.app.name} is in it`), binding: true };
  const elsewhere = held
    .map(({ entry }) => entry)
    .filter((other) => other.ref.namespace !== ref.name && other.ref !== ref);
  return listing("record", () => "the app's record is in it, and still lists", elsewhere);
};

const CHECKS: readonly Check[] = [data, adopted, dependents, inUse, contents, unchecked, record];

/** What deleting an object could lose that the plan does not show. */
export function holdsOn(candidate: Candidate, view: View): Hold[] {
  return CHECKS.flatMap((check) => check(candidate, view) ?? []);
}

/** What is in it is lost already. */
function isTerminating(container: Resource): boolean {
  return container.metadata.deletionTimestamp !== undefined;
}

function hold(reason: Hold["reason"], message: string): Hold {
  return { reason, message, protects: [] };
}

function listing(
  reason: Hold["reason"],
  lead: (count: number) => string,
  items: readonly Bystander[],
): Hold | undefined {
  if (items.length === 0) return undefined;
  const protects = [...new Map(items.map(({ ref }) => [refKey(ref), ref])).values()].sort(compareRefs);
  return { reason, message: `${lead(protects.length)} ${firstFew(protects.map(formatRef))}`, protects };
}

/** A hold for objects that would be deleted too. No flag makes a run destroy what it deploys, or what says keep. */
function loss(
  reason: Hold["reason"],
  lead: (count: number) => string,
  lost: readonly Bystander[],
  view: View,
): Hold | undefined {
  const found = listing(reason, lead, lost);
  const isUntouchable = ({ ref, live }: Bystander) =>
    view.isWanted(ref) || (live && treatmentOf(live).keep !== undefined);
  return found && lost.some(isUntouchable) ? { ...found, binding: true } : found;
}
