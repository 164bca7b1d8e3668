import {
  DavitError,
  formatRef,
  kindKey,
  type Problem,
  type Ref,
  refKey,
  refOf,
  refusalOf,
  type Resource,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Predecessor } from "@davit/plan";
import { type Found, isDavits, membersOf, missingAfter } from "./found.ts";
import { type Asking, resolveKinds } from "./kinds.ts";

export interface Listing {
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
