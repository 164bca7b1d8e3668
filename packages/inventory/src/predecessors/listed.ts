import {
  type ApiType,
  DavitError,
  formatRef,
  type GroupKind,
  isCustomKind,
  kindKey,
  type Problem,
  type Ref,
  refKey,
  refOf,
  refusalOf,
  type Resource,
  typeLookup,
  unlessForbidden,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Predecessor, Served } from "@davit/plan";
import { CRDS } from "../api-types.ts";
import { type Found, isDavits, membersOf, missingAfter } from "./found.ts";

interface Listing {
  readonly found: readonly Found[];
  readonly unchecked: boolean;
  readonly warnings: readonly Problem[];
}

/** Reads those of a record's objects that exist. A cluster-scoped one may come with a namespace, which is dropped. */
export async function readListed(cluster: Cluster, refs: readonly Ref[], asking: Asking): Promise<Listing> {
  const { types, unchecked, warnings } = await resolveKinds(cluster, refs, asking);
  const targets = new Map(
    refs.flatMap(({ namespace, name, ...kind }) => {
      const type = types.get(kindKey(kind));
      if (!type) return [];
      const target = { type, name, namespace: type.namespaced ? namespace : "" };
      return [[refKey({ ...type, ...target }), target] as const];
    }),
  );
  const forbidden = new Map<string, Problem>();
  const found = await Promise.all(
    [...targets.values()].map(async (target): Promise<Found[]> => {
      const { type, namespace } = target;
      try {
        const live = await cluster.get(target, { signal: asking.signal });
        return live ? [{ type, live }] : [];
      } catch (error) {
        if (refusalOf(error)?.status !== 403) throw error;
        const what = `${kindKey({ group: type.group, kind: type.plural })}${namespace && ` in ${withoutControls(namespace)}`}`;
        const message = `Cannot tell which objects ${asking.owner} has: reading ${what} is forbidden.`;
        forbidden.set(what, { code: "FORBIDDEN", message, hint: "Grant the right to get them." });
        return [];
      }
    }),
  );
  if (forbidden.size > 0)
    throw new DavitError([...forbidden.keys()].sort().flatMap((what) => forbidden.get(what) ?? []));
  return { found: found.flat(), unchecked, warnings };
}

interface Evidence {
  readonly owner: string;
  readonly from: string;
  /** Whether the record lists an object that should exist. */
  readonly listsAny: boolean;
  readonly isOwned: (live: Resource) => boolean;
}

/** A record can be out of date, so an object that it lists must also bear the owner's mark. */
export function byEvidence(
  { found, unchecked, warnings }: Listing,
  { owner, from, listsAny, isOwned }: Evidence,
): Pick<Predecessor, "members" | "missing" | "warnings"> {
  const strangers = found
    .filter(({ live }) => !isOwned(live) && !isDavits(live))
    .map(({ live }) => refOf(live));
  return {
    members: membersOf(
      found.filter(({ live }) => isOwned(live)),
      from,
    ),
    missing: missingAfter({ listsAny, foundAny: found.length > strangers.length, unchecked }),
    warnings: [
      ...warnings,
      ...strangers.map(
        (ref): Problem => ({
          code: "OWNED_ELSEWHERE",
          message: `${withoutControls(formatRef(ref))} is listed by ${owner} but lacks its marks, so it is not taken over.`,
          hint: "If it belongs to the app, deploy it with --take-ownership.",
          ref,
        }),
      ),
    ],
  };
}

/** `NAMESPACE_NAME_GROUP_KIND`, as cli-utils writes it for Flux and mlp. Only the name can hold an underscore. */
export function parseInventoryId(id: string): Ref | undefined {
  const [, namespace = "", name, group = "", kind] = /^([^_]*)_(.+)_([^_]*)_([^_]+)$/.exec(id) ?? [];
  if (!name || !kind) return undefined;
  return {
    group,
    kind,
    namespace,
    name: group === "rbac.authorization.k8s.io" ? name.replaceAll("__", ":") : name,
  };
}

/** Whether a tool wrote the object itself. Its manager is named after its executable, which may keep its platform. */
export function isWrittenBy(live: Resource, tool: string): boolean {
  return (live.metadata.managedFields ?? []).some(
    ({ manager = "", subresource }) =>
      !subresource && manager.replace(/(?:-(?:linux|darwin|windows)-\w+)?(?:\.exe)?$/, "") === tool,
  );
}

/** Old records name these kinds by a group that is gone, while their objects live on. */
const MOVED_TO = new Map([
  ["DaemonSet.extensions", "apps"],
  ["Deployment.extensions", "apps"],
  ["ReplicaSet.extensions", "apps"],
  ["Ingress.extensions", "networking.k8s.io"],
  ["NetworkPolicy.extensions", "networking.k8s.io"],
]);

export function currentGroup(kind: GroupKind): string {
  return MOVED_TO.get(kindKey(kind)) ?? kind.group;
}

export interface Asking {
  /** `Helm release shop/web`. */
  readonly owner: string;
  readonly ignoreUnavailable?: boolean;
  readonly signal?: AbortSignal;
}

interface Kinds {
  /** By the `kindKey` that the record uses. A kind that is gone has none. */
  readonly types: ReadonlyMap<string, ApiType>;
  /** One may have objects that cannot be looked for, and the user did not choose to leave those behind. */
  readonly unchecked: boolean;
  readonly warnings: readonly Problem[];
}

/** Finds the kinds that a record names. Rejects if one is not served and its objects may still exist. */
export async function resolveKinds(
  cluster: Cluster,
  kinds: readonly GroupKind[],
  asking: Asking,
): Promise<Kinds> {
  const { owner, ignoreUnavailable, signal } = asking;
  const unique = [...new Map(kinds.map((kind) => [kindKey(kind), kind])).values()];
  const among = (served: Served) => {
    const lookUp = typeLookup(served);
    return new Map(
      unique.flatMap((kind) => {
        const type = lookUp({ kind: kind.kind, group: currentGroup(kind) });
        return type ? [[kindKey(kind), type] as const] : [];
      }),
    );
  };
  const cached = among(await cluster.discover({ signal }));
  if (cached.size === unique.length) return { types: cached, unchecked: false, warnings: [] };

  const served = await cluster.discover({ refresh: true, signal });
  const types = among(served);
  const missing = unique.filter((kind) => !types.has(kindKey(kind)));
  const idle = missing.some(isCustomKind) ? await groupsWithIdleCrd(cluster, served, signal) : new Set();
  const unknown: Problem[] = [];
  const warnings: Problem[] = [];
  for (const kind of missing) {
    const name = withoutControls(kindKey(kind));
    if (served.unavailable.some(({ group }) => group === kind.group) || idle?.has(kind.group)) {
      unknown.push(unavailable(owner, name));
    } else if (!idle && isCustomKind(kind)) {
      warnings.push({
        code: "UNKNOWN_KIND",
        message: `${owner} used ${name}, which the cluster does not serve, and listing CRDs is forbidden.`,
        hint: "If its CRD is gone, take the app over with the right to list CRDs. If not, make it serve a version.",
      });
    }
  }
  if (unknown.length > 0 && !ignoreUnavailable) throw new DavitError(unknown);
  return { types, unchecked: warnings.length > 0 && !ignoreUnavailable, warnings: [...unknown, ...warnings] };
}

export function unavailable(owner: string, what: string): Problem {
  return {
    code: "API_UNAVAILABLE",
    message: `Cannot tell which objects ${owner} has: the API of ${what} does not answer.`,
    hint: "Try again once it is served.",
  };
}

/** A CRD that serves no version keeps its objects. Undefined if the user may not look. */
async function groupsWithIdleCrd(cluster: Cluster, { types }: Served, signal?: AbortSignal) {
  const listed = await unlessForbidden(cluster.list(CRDS, { metadataOnly: true, signal }));
  if (!listed) return undefined;
  const active = new Set(types.map(({ plural, group }) => `${plural}.${group}`));
  const idle = listed.items.map(({ metadata }) => metadata.name).filter((name) => !active.has(name));
  return new Set(idle.map((name) => name.slice(name.indexOf(".") + 1)));
}
