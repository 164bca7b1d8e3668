import { treatmentOf } from "@davit/config";
import { cached, groupBy, kindKey, kindOf, type Ref, refKey, refOf, type Resource, uidOf } from "@davit/core";
import { isNeverRecreated } from "../model/kinds.ts";
import type { Surroundings } from "../model/live.ts";
import type { AppId, AppRecord } from "../model/record.ts";
import type { Candidate } from "./gate.ts";
import { ancestorsOf, goesAnyway, type ObjectsByUid } from "./owners.ts";
import { neededBy } from "./references.ts";

/** What the gate is told. None of it depends on which deletes go ahead. */
export interface GuardOptions {
  readonly allowDelete: readonly string[];
  /** Candidates that an earlier verdict held. They stay so, whatever this read shows of them. */
  readonly held?: readonly Ref[];
  /** The user asked for the whole app to go, and so for what it has outside the cluster. */
  readonly deletesApp?: boolean;
  /** The run's journal is stored. */
  readonly undoable?: boolean;
  /** The apps that are an exception to that. */
  readonly irreversible?: ReadonlySet<string>;
  /** The apps' live objects that are not up for deletion. */
  readonly staying: readonly Resource[];
  /** Everything in the input, including what does not exist yet. */
  readonly wanted: readonly Ref[];
  /** The objects that are yet to be written, as they will be. */
  readonly written?: readonly Resource[];
  /** The objects whose references count, beside pods and what is held. The default is `staying`. */
  readonly users?: readonly Resource[];
  /** The uids of the workloads whose present pods will be gone before anything is pruned. */
  readonly rolling?: ReadonlySet<string>;
  /** The namespaces where a workload may be left with its old pods. By default, any may. */
  readonly unrolled?: ReadonlySet<string>;
  readonly surroundings: Surroundings;
  readonly apps: readonly {
    readonly app: AppId;
    readonly remove: boolean;
    readonly retiring?: AppRecord["retiring"];
    readonly project?: AppRecord["project"];
  }[];
  /** Whose record a project has, and whether it ends with the run. */
  readonly project?: { readonly app: AppId; readonly remove: boolean };
}

/** An object that a delete could take along. One that is yet to be created has no `live`. */
export interface Affected {
  readonly ref: Ref;
  readonly live?: Resource;
}

/** An object with an owner, direct or not, that could not be read. */
interface Untraced {
  readonly dependent: Ref;
  readonly holdsData: boolean;
  /** The owner's, if its API does not answer. */
  readonly kind?: string;
}

type Index = ReadonlyMap<string, readonly Affected[]>;

/** What remains if `going` are deleted and `held` are not, indexed for the checks. */
export interface View extends Pick<GuardOptions, "apps" | "project" | "surroundings"> {
  readonly held: readonly Candidate[];
  readonly known: ObjectsByUid;
  readonly isGoing: (resource: Resource) => boolean;
  readonly isWanted: (ref: Ref) => boolean;
  readonly mayKeepOldPods: (namespace: string) => boolean;
  /** The uids of what must not be lost: the apps' objects that stay, and claims. */
  readonly spared: ReadonlySet<string>;
  /** By an owner's uid or key, those of them that would be collected with it. */
  readonly dependents: Index;
  /** By an owner's uid, the Namespaces and CRDs that would be collected with it. */
  readonly containers: ReadonlyMap<string, readonly Required<Affected>[]>;
  readonly untraced: readonly Untraced[];
  /** By the key of an object, the remaining objects and pods that need it. */
  readonly users: () => Index;
  /** By key. */
  readonly written: () => ReadonlyMap<string, Resource>;
  /** The apps' objects that stay or will be created. */
  readonly ours: () => { byNamespace: Index; byKind: Index };
}

export const affected = (live: Resource): Required<Affected> => ({ ref: refOf(live), live });

export function viewOf(options: GuardOptions, going: readonly Candidate[], held: readonly Candidate[]): View {
  const { apps, project, surroundings, wanted, written = [], unrolled } = options;
  const goingUids = new Set(going.map(({ live }) => uidOf(live)));
  const isGoing = (resource: Resource) => goingUids.has(uidOf(resource));
  const staying = [...options.staying, ...held.map(({ live }) => live)];
  const contents = [...surroundings.contents.values()].flatMap(({ objects }) => objects);
  const read = [...contents, ...surroundings.claims, ...staying, ...going.map(({ live }) => live)];
  const known: ObjectsByUid = new Map([
    ...surroundings.owners,
    ...read.map((live) => [uidOf(live), live] as const),
  ]);
  const claims = surroundings.claims.filter(
    (claim) => !isGoing(claim) && treatmentOf(claim).deletion !== "harmless",
  );
  const containers = (surroundings.containers ?? []).filter(
    (container) => !isGoing(container) && !container.metadata.deletionTimestamp,
  );
  const spared = [...staying, ...claims];
  const wantedKeys = lazily(() => new Set(wanted.map(refKey)));
  const ancestors = (resource: Resource) => [...ancestorsOf(resource, known)];

  return {
    apps,
    project,
    surroundings,
    held,
    known,
    isGoing,
    isWanted: (ref) => wantedKeys().has(refKey(ref)),
    mayKeepOldPods: (namespace) => unrolled?.has(namespace) ?? true,
    spared: new Set(spared.map(uidOf)),
    dependents: indexBy([...spared, ...written], (resource) => [
      ...ancestors(resource),
      ...serviceOf(resource),
    ]),
    containers: indexBy(containers, ancestors),
    untraced: [...spared, ...containers].flatMap((resource) => untracedFrom(resource, known, surroundings)),
    users: lazily(() => usersIn(options, { held, known, isGoing })),
    written: lazily(() => new Map(written.map((next) => [refKey(refOf(next)), next]))),
    ours: lazily(() => {
      const all = [...wanted.map((ref) => ({ ref })), ...staying.map(affected)];
      return {
        byNamespace: groupBy(all, ({ ref }) => ref.namespace),
        byKind: groupBy(all, ({ ref }) => kindKey(ref)),
      };
    }),
  };
}

function untracedFrom(resource: Resource, known: ObjectsByUid, { unavailable }: Surroundings): Untraced[] {
  // A Pod ends the search anyway, and every other owner could lead on to one of ours.
  if (resource.metadata.ownerReferences?.every(({ kind }) => kind === "Pod") ?? true) return [];
  const facts = { dependent: refOf(resource), holdsData: isNeverRecreated(kindOf(resource)) };
  const unknown = [...ancestorsOf(resource, known)].filter((uid) => !known.has(uid));
  return unknown.map((uid) => ({ ...facts, kind: unavailable?.get(uid) }));
}

/** The gate judges the same objects in several rounds. */
const NEEDS = new WeakMap<Resource, readonly string[]>();
const needs = (user: Resource) => cached(NEEDS, user, () => neededBy(user).map(refKey));

function usersIn(
  { staying, users = staying, rolling, surroundings }: GuardOptions,
  { held, known, isGoing }: Pick<View, "held" | "known" | "isGoing">,
): Index {
  const remaining = [...users, ...held.map(({ live }) => live)];
  const [objects, byUid] = [indexBy(remaining, needs), groupBy(remaining, uidOf)];
  const goes = (object: Resource) => isGoing(object) || (rolling?.has(uidOf(object)) ?? false);
  // A pod is not listed if its workload is, since the workload's name is easier to recognise.
  const ownNeeds = (pod: Resource) => {
    const spokenFor = [...ancestorsOf(pod, known)].flatMap((uid) => byUid.get(uid) ?? []).flatMap(needs);
    return needs(pod).filter((key) => !spokenFor.includes(key));
  };
  const pods = indexBy(
    surroundings.pods.filter((pod) => !goesAnyway(pod, { known, goes })),
    ownNeeds,
  );
  return new Map([
    ...objects,
    ...[...pods].map(([key, some]) => [key, [...(objects.get(key) ?? []), ...some]] as const),
  ]);
}

/** The server deletes an Endpoints with the Service of its name, although nothing links the two. */
function serviceOf(resource: Resource): string[] {
  return kindOf(resource) === "Endpoints" ? [refKey({ ...refOf(resource), kind: "Service" })] : [];
}

function indexBy(resources: readonly Resource[], keysOf: (resource: Resource) => Iterable<string>) {
  const index = new Map<string, Required<Affected>[]>();
  for (const resource of resources) {
    let item: Required<Affected> | undefined;
    for (const key of keysOf(resource)) cached(index, key, () => []).push((item ??= affected(resource)));
  }
  return index;
}

function lazily<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
