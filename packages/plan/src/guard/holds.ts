import {
  arrayAt,
  compareRefs,
  formatRef,
  groupBy,
  isCustomKind,
  kindKey,
  kindOf,
  podTemplatePath,
  type Ref,
  type Resource,
  refKey,
  refOf,
  stringAt,
} from "@davit/core";
import { CONTAINER_KINDS, DATA_KINDS, NAMESPACE } from "../kinds.ts";
import { markOf } from "../mark.ts";
import type { Hold } from "../plan.ts";
import { type AppId, STATE_LABEL } from "../record.ts";
import { type Surroundings, uidOf } from "../world.ts";
import { CONFIG_KINDS, configUsedBy } from "./config-in-use.ts";
import type { Candidate } from "./gate.ts";
import { ancestorsOf, goesAnyway, type ObjectsByUid } from "./owners.ts";
import { isRoutine } from "./routine.ts";

/** The facts that do not depend on which deletes go ahead. */
export interface Scene {
  /** The apps' live objects that are not up for deletion. */
  readonly staying: readonly Resource[];
  /** Everything in the input, including what does not exist yet. */
  readonly wanted: readonly Ref[];
  readonly surroundings: Surroundings;
  readonly apps: readonly { readonly app: AppId; readonly remove: boolean }[];
}

/** Returns the reasons to hold each of `going`, given that `held` stay as well. */
export function holdsFor(
  going: readonly Candidate[],
  held: readonly Candidate[],
  scene: Scene,
): (candidate: Candidate) => Hold[] {
  const { surroundings } = scene;
  const goingUids = new Set(going.map(({ live }) => uidOf(live)));
  const staying = [...scene.staying, ...held.map(({ live }) => live)];
  const contents = [...surroundings.contents.values()].flatMap(({ objects }) => objects);
  const known: ObjectsByUid = new Map([
    ...surroundings.owners,
    ...[...contents, ...staying, ...going.map(({ live }) => live)].map(
      (live) => [uidOf(live), live] as const,
    ),
  ]);
  const isGoing = (resource: Resource) => goingUids.has(uidOf(resource));
  const precious = [...staying, ...surroundings.claims.filter((claim) => !isGoing(claim))];

  const view: View = {
    ...scene,
    known,
    isGoing,
    held,
    precious: new Set(precious.map(uidOf)),
    dependents: refsBy(precious, (resource) => ancestorsOf(resource, known)),
    users: refsBy(
      surroundings.pods.filter((pod) => !goesAnyway(pod, { known, goes: isGoing })),
      (pod) => configUsedBy(pod).map(refKey),
    ),
  };
  return (candidate) => CHECKS.flatMap((check) => check(candidate, view) ?? []);
}

interface View extends Scene {
  readonly known: ObjectsByUid;
  readonly isGoing: (resource: Resource) => boolean;
  readonly held: readonly Candidate[];
  /** The uids of what must not be lost: the apps' objects that stay, and claims. */
  readonly precious: ReadonlySet<string>;
  /** By an owner's uid, the precious objects that would be collected with it. */
  readonly dependents: ReadonlyMap<string, readonly Ref[]>;
  /** By the key of a ConfigMap or Secret, the remaining pods that use it. */
  readonly users: ReadonlyMap<string, readonly Ref[]>;
}

function refsBy(resources: readonly Resource[], keysOf: (resource: Resource) => Iterable<string>) {
  const pairs = resources.flatMap((resource) => [...keysOf(resource)].map((key) => ({ key, resource })));
  const groups = groupBy(pairs, ({ key }) => key);
  return new Map([...groups].map(([key, items]) => [key, items.map(({ resource }) => refOf(resource))]));
}

type Check = (candidate: Candidate, view: View) => Hold | undefined;

const data: Check = ({ entry, live }) => {
  if (DATA_KINDS.has(kindKey(entry.ref))) return hold("data", "it holds data");
  const policy = stringAt(live, ["spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted"]);
  const deletesClaims = policy === "Delete" && arrayAt(live, ["spec", "volumeClaimTemplates"]).length > 0;
  return deletesClaims
    ? hold("data", "its claims would be deleted with it (whenDeleted: Delete)")
    : undefined;
};

const adopted: Check = ({ entry }) =>
  entry.adopted ? hold("adopted", "it existed before the app") : undefined;

const dependents: Check = ({ live }, view) =>
  listing("dependents", "it owns", view.dependents.get(uidOf(live)) ?? []);

const inUse: Check = ({ entry }, view) =>
  listing("in-use", "it is still used by", view.users.get(refKey(entry.ref)) ?? []);

const contents: Check = ({ entry, live }, view) => {
  if (!CONTAINER_KINDS.has(kindKey(entry.ref))) return undefined;
  const isNamespace = kindKey(entry.ref) === NAMESPACE;
  const ownMarks = view.apps.map(({ app }) => markOf(app));
  const isOwnState = (resource: Resource) => ownMarks.includes(resource.metadata.labels?.[STATE_LABEL] ?? "");
  const goes = (resource: Resource) =>
    view.isGoing(resource) || (isNamespace && (isRoutine(resource) || isOwnState(resource)));
  const isLost = (resource: Resource) =>
    view.precious.has(uidOf(resource)) ||
    (DATA_KINDS.has(kindOf(resource))
      ? !view.isGoing(resource)
      : !goesAnyway(resource, { known: view.known, goes }));

  const instances = {
    group: stringAt(live, ["spec", "group"]),
    kind: stringAt(live, ["spec", "names", "kind"]),
  };
  const isInside = (ref: Ref) =>
    isNamespace
      ? ref.namespace === entry.ref.name
      : ref.group === instances.group && ref.kind === instances.kind;
  const found = view.surroundings.contents.get(uidOf(live))?.objects ?? [];
  const ours = [...view.wanted, ...view.staying.map(refOf), ...view.held.map((other) => other.entry.ref)];
  const lost = [...found.filter(isLost).map(refOf), ...ours.filter(isInside)];
  const count = new Set(lost.map(refKey)).size;
  const noun = `${isNamespace ? "other object" : "instance"}${count === 1 ? "" : "s"}`;
  return listing("contents", `it has ${count} ${noun}:`, lost);
};

const unchecked: Check = ({ entry: { ref }, live }, { surroundings, wanted }) => {
  if (CONTAINER_KINDS.has(kindKey(ref))) {
    const found = surroundings.contents.get(uidOf(live));
    const why = found ? found.unchecked : "it was not read";
    return why === undefined ? undefined : hold("unchecked", `what is in it cannot be checked: ${why}`);
  }
  const isForbidden = (list: string) =>
    surroundings.forbidden.some(({ what, namespace }) => what === list && namespace === ref.namespace);
  // Built-in kinds only come to own a claim by hand; holding them all would stop every narrow role from pruning.
  if (isCustomKind(ref) && isForbidden("claims")) {
    return hold("unchecked", "it may own a claim, and listing claims is forbidden");
  }
  const hasPods = () => wanted.some((other) => other.namespace === ref.namespace && podTemplatePath(other));
  if (CONFIG_KINDS.has(kindKey(ref)) && isForbidden("pods") && hasPods()) {
    return hold("unchecked", "pods may still use it, and listing pods is forbidden");
  }
  return undefined;
};

const record: Check = ({ entry: { ref } }, { apps, held }) => {
  if (kindKey(ref) !== NAMESPACE) return undefined;
  const housed = apps.filter(({ app }) => app.namespace === ref.name);
  const living = housed.find(({ remove }) => !remove);
  if (living) return hold("record", `the record of app ${living.app.name} is in it`);
  const elsewhere = held.filter(
    ({ app, entry }) => app.namespace === ref.name && entry.ref.namespace !== ref.name && entry.ref !== ref,
  );
  return listing(
    "dependents",
    "the app's record is in it, and still lists",
    elsewhere.map(({ entry }) => entry.ref),
  );
};

const CHECKS: readonly Check[] = [data, adopted, dependents, inUse, contents, unchecked, record];

function hold(reason: Hold["reason"], message: string): Hold {
  return { reason, message, protects: [] };
}

const MOST_NAMED = 5;

function listing(reason: Hold["reason"], lead: string, refs: readonly Ref[]): Hold | undefined {
  if (refs.length === 0) return undefined;
  const protects = [...new Map(refs.map((ref) => [refKey(ref), ref])).values()].sort(compareRefs);
  const named = protects.slice(0, MOST_NAMED).map(formatRef).join(", ");
  const more = protects.length > MOST_NAMED ? ` and ${protects.length - MOST_NAMED} more` : "";
  return { reason, message: `${lead} ${named}${more}`, protects };
}
