import {
  type ApiType,
  DavitError,
  invalidOption,
  kindKey,
  type Problem,
  refusalOf,
  type Resource,
} from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import { distinct, type Found } from "./found.ts";
import type { SearchOptions } from "./source.ts";

/** These only mirror other objects' labels. */
const NEVER_LISTED = new Set([
  "Event",
  "Event.events.k8s.io",
  "ComponentStatus",
  "CiliumIdentity.cilium.io",
  "PodMetrics.metrics.k8s.io",
  "NodeMetrics.metrics.k8s.io",
]);

/** A list that the server refused. Namespace `""` is the whole cluster. */
export interface Gap {
  readonly type: ApiType;
  readonly namespace: string;
  readonly error: ApiError;
}

export interface Search {
  readonly found: readonly Found[];
  /** The caller must judge them: what was not listed is unknown, not absent. */
  readonly gaps: readonly Gap[];
  /** How many lists were answered. */
  readonly lists: number;
}

/** Lists every kind by a label: across the cluster or, where that is forbidden, in each of `namespaces`. */
export async function searchCluster(
  cluster: Cluster,
  selector: string,
  options: SearchOptions,
): Promise<Search> {
  const { onlyNamespaces, signal } = options;
  const namespaces = [...new Set(options.namespaces)].filter(Boolean);
  const types = (await cluster.discover({ signal })).types.filter(
    (type) =>
      type.preferred &&
      type.verbs.includes("list") &&
      !NEVER_LISTED.has(kindKey(type)) &&
      (type.namespaced || !onlyNamespaces),
  );
  if (onlyNamespaces && namespaces.length === 0) {
    throw invalidOption("The search is limited to namespaces, but none is named.", "Name at least one.");
  }
  const searches = types.map(async (type) => {
    if (!onlyNamespaces) {
      const everywhere = await searchIn(cluster, [{ type, namespace: "" }], { selector, signal });
      const mayNarrow = type.namespaced && namespaces.length > 0;
      if (!mayNarrow || refusalOf(everywhere.gaps[0]?.error)?.status !== 403) return everywhere;
    }
    const places = namespaces.map((namespace) => ({ type, namespace }));
    return searchIn(cluster, places, { selector, signal });
  });
  const search = joined(await settled(searches));
  if (search.lists === 0 && search.gaps.every(({ error }) => refusalOf(error)?.status === 403)) {
    throw new DavitError({
      code: "FORBIDDEN",
      message: `Cannot search for ${JSON.stringify(selector)}: listing every kind is forbidden.`,
      hint: "Grant the right to list the app's kinds, or name a namespace where you have it.",
    });
  }
  return search;
}

export async function searchIn(
  cluster: Cluster,
  places: readonly { type: ApiType; namespace: string }[],
  { selector, signal }: { selector: string; signal?: AbortSignal },
): Promise<Search> {
  const searches = places.map(async ({ type, namespace }): Promise<Search> => {
    try {
      const { items } = await cluster.list(type, { namespace, labelSelector: selector, signal });
      return {
        found: items.filter(({ metadata }) => metadata.uid).map((live) => ({ type, live })),
        gaps: [],
        lists: 1,
      };
    } catch (error) {
      // A bad selector or bad credentials say nothing about this one kind.
      if (!(error instanceof ApiError) || error.refusal.status <= 401) throw error;
      return { found: [], gaps: [{ type, namespace, error }], lists: 0 };
    }
  });
  return joined(await settled(searches));
}

/** Like `Promise.all`, but a failure leaves no request in flight. */
async function settled(searches: readonly Promise<Search>[]): Promise<Search[]> {
  await Promise.allSettled(searches);
  return Promise.all(searches);
}

function joined(searches: readonly Search[]): Search {
  return {
    found: searches.flatMap(({ found }) => found),
    gaps: searches.flatMap(({ gaps }) => gaps),
    lists: searches.reduce((sum, { lists }) => sum + lists, 0),
  };
}

export function gapProblem({ type, namespace, error }: Gap, owner: string): Problem {
  const what = `${kindKey({ group: type.group, kind: type.plural })}${namespace && ` in ${namespace}`}`;
  const message = `Cannot tell which objects ${owner} has: listing ${what}`;
  return error.refusal.status === 403
    ? { code: "FORBIDDEN", message: `${message} is forbidden.`, hint: "Grant the right to list them." }
    : {
        code: "API_UNAVAILABLE",
        message: `${message} fails with status ${error.refusal.status}.`,
        hint: "Try again once that API answers.",
      };
}

/** The server failed. A kind that is forbidden, gone or not listable after all is an everyday matter. */
export function isFailure({ error }: Gap): boolean {
  return error.refusal.status > 405;
}

/** For a search that no record guides: it passes over the kinds that the user may not list, and no others. */
export async function findLabelled(
  cluster: Cluster,
  selector: string,
  options: SearchOptions,
): Promise<Found[]> {
  const { found, gaps } = await searchCluster(cluster, selector, options);
  const failures = gaps
    .filter(isFailure)
    .map((gap) => gapProblem(gap, `the selector ${JSON.stringify(selector)}`));
  if (failures.length > 0) throw new DavitError(failures);
  return distinct(found);
}

/** The live objects of every kind that the user may list which match the selector, one for each uid. */
export async function listLabelled(
  cluster: Cluster,
  selector: string,
  options: SearchOptions = {},
): Promise<Resource[]> {
  return (await findLabelled(cluster, selector, options)).map(({ live }) => live);
}
