import {
  type ApiType,
  DavitError,
  type GroupKind,
  isCustomKind,
  kindKey,
  type Problem,
  typeLookup,
  unlessForbidden,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Served } from "@davit/plan";
import { CRDS } from "../api-types.ts";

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

export interface Kinds {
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
