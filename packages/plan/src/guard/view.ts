import {
  groupBy,
  kindKey,
  kindOf,
  podTemplatePath,
  type Ref,
  type Resource,
  refKey,
  refOf,
} from "@davit/core";
import type { AppId, AppRecord } from "../record.ts";
import { type Surroundings, uidOf } from "../observed.ts";
import { configUsedBy } from "./config-in-use.ts";
import type { Candidate } from "./gate.ts";
import { ancestorsOf, goesAnyway, type ObjectsByUid } from "./owners.ts";

/** The facts that do not depend on which deletes go ahead. */
export interface Scene {
  /** The apps' live objects that are not up for deletion. */
  readonly staying: readonly Resource[];
  /** Everything in the input, including what does not exist yet. */
  readonly wanted: readonly Ref[];
  readonly surroundings: Surroundings;
  readonly apps: readonly {
    readonly app: AppId;
    readonly remove: boolean;
    readonly retiring?: AppRecord["retiring"];
  }[];
}

/** An object that a delete could take along. One that is yet to be created has no `live`. */
export interface Bystander {
  readonly ref: Ref;
  readonly live?: Resource;
}

/** The scene if `going` are deleted and `held` are not, indexed for the checks. */
export interface View extends Scene {
  readonly held: readonly Candidate[];
  readonly known: ObjectsByUid;
  readonly isGoing: (resource: Resource) => boolean;
  readonly isWanted: (ref: Ref) => boolean;
  /** The uids of what must not be lost: the apps' objects that stay, and claims. */
  readonly precious: ReadonlySet<string>;
  /** By an owner's uid or key, the precious objects that would be collected with it. */
  readonly dependents: ReadonlyMap<string, readonly Bystander[]>;
  /** By the key of a ConfigMap or Secret, the remaining pods that use it. */
  readonly users: ReadonlyMap<string, readonly Bystander[]>;
  /** The apps' objects that stay or will be created. */
  readonly ours: () => { byNamespace: Index; byKind: Index };
  /** The namespaces of claims that have an owner which could not be read. */
  readonly untraced: ReadonlySet<string>;
  readonly namespacesWithPods: ReadonlySet<string>;
}

type Index = ReadonlyMap<string, readonly Bystander[]>;

export const bystander = (live: Resource): Bystander => ({ ref: refOf(live), live });

export function viewOf(scene: Scene, going: readonly Candidate[], held: readonly Candidate[]): View {
  const { surroundings, wanted } = scene;
  const goingUids = new Set(going.map(({ live }) => uidOf(live)));
  const isGoing = (resource: Resource) => goingUids.has(uidOf(resource));
  const staying = [...scene.staying, ...held.map(({ live }) => live)];
  const contents = [...surroundings.contents.values()].flatMap(({ objects }) => objects);
  const read = [...contents, ...surroundings.claims, ...staying, ...going.map(({ live }) => live)];
  const known: ObjectsByUid = new Map([
    ...surroundings.owners,
    ...read.map((live) => [uidOf(live), live] as const),
  ]);
  const claims = surroundings.claims.filter((claim) => !isGoing(claim));
  const precious = [...staying, ...claims];
  const wantedKeys = lazily(() => new Set(wanted.map(refKey)));
  // A Pod ends the search anyway, and every other owner could lead on to one of ours.
  const isUntraced = (claim: Resource) =>
    !claim.metadata.ownerReferences?.every(({ kind }) => kind === "Pod") &&
    [...ancestorsOf(claim, known)].some((uid) => !known.has(uid));

  return {
    ...scene,
    held,
    known,
    isGoing,
    isWanted: (ref) => wantedKeys().has(refKey(ref)),
    precious: new Set(precious.map(uidOf)),
    dependents: indexBy(precious, (resource) => [...ancestorsOf(resource, known), ...serviceOf(resource)]),
    users: indexBy(
      surroundings.pods.filter((pod) => !goesAnyway(pod, { known, goes: isGoing })),
      (pod) => configUsedBy(pod).map(refKey),
    ),
    ours: lazily(() => {
      const all = [...wanted.map((ref) => ({ ref })), ...staying.map(bystander)];
      return {
        byNamespace: groupBy(all, ({ ref }) => ref.namespace),
        byKind: groupBy(all, ({ ref }) => kindKey(ref)),
      };
    }),
    untraced: new Set(claims.filter(isUntraced).map(({ metadata }) => metadata.namespace ?? "")),
    namespacesWithPods: new Set(wanted.filter(podTemplatePath).map(({ namespace }) => namespace)),
  };
}

/** The server deletes an Endpoints with the Service of its name, although nothing links the two. */
function serviceOf(resource: Resource): string[] {
  return kindOf(resource) === "Endpoints" ? [refKey({ ...refOf(resource), kind: "Service" })] : [];
}

function indexBy(resources: readonly Resource[], keysOf: (resource: Resource) => Iterable<string>): Index {
  const pairs = resources.flatMap((resource) =>
    [...keysOf(resource)].map((key) => ({ key, ...bystander(resource) })),
  );
  return groupBy(pairs, ({ key }) => key);
}

function lazily<T>(make: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= make());
}
