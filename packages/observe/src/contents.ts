import {
  type ApiType,
  apiVersionOf,
  DavitError,
  hasCode,
  kindKey,
  kindOf,
  type Resource,
  stringAt,
  typeLookup,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { isTransientKind, type Listed, type Questions } from "@davit/plan/internal";
import type { Try } from "./discovery-lag.ts";
import { unlessKindGone } from "./gone-kinds.ts";

interface Scope extends Try {
  readonly namespace?: string;
  readonly metadataOnly?: boolean;
}

/** What is in a Namespace, or the instances of a CRD. `deleting` is all that the run deletes. */
export async function readContents(
  cluster: Cluster,
  container: Resource,
  options: Try & Pick<Questions, "deleting">,
): Promise<Listed> {
  const { served, deleting } = options;
  if (kindOf(container) !== "Namespace") {
    const group = stringAt(container, ["spec", "group"]) ?? "";
    const type = typeLookup(served)({ group, kind: stringAt(container, ["spec", "names", "kind"]) ?? "" });
    return type
      ? listAll(cluster, [type], options)
      : { objects: [], unchecked: "none of its versions is served" };
  }

  const types = served.types.filter(
    (type) =>
      type.preferred &&
      type.namespaced &&
      ["list", "delete"].every((verb) => type.verbs.includes(verb)) &&
      !isTransientKind(kindKey(type)),
  );
  const contents = await listAll(cluster, types, { ...options, namespace: container.metadata.name });
  // An API that the run itself removes first has nothing left for the Namespace to delete.
  const silent = served.unavailable.find(
    ({ group, version }) =>
      !deleting.some(({ kind, name }) => kind === "APIService" && name === `${version}.${group}`),
  );
  return {
    ...contents,
    unchecked: contents.unchecked ?? (silent && `${apiVersionOf(silent)} does not answer`),
  };
}

export async function listAll(cluster: Cluster, types: readonly ApiType[], scope: Scope): Promise<Listed> {
  const { namespace, metadataOnly = true, isLastTry, signal } = scope;
  const failed: string[] = [];
  const lists = await Promise.all(
    types.map(async (type) => {
      try {
        const listing = cluster.list(type, { namespace, metadataOnly, signal });
        return (await unlessKindGone(cluster, type, listing, signal))?.items ?? [];
      } catch (error) {
        if (
          !(error instanceof DavitError) ||
          signal?.aborted ||
          (hasCode(error, "API_UNAVAILABLE") && !isLastTry)
        )
          throw error;
        failed.push(kindKey({ group: type.group, kind: type.plural }));
        return [];
      }
    }),
  );
  const [first, ...more] = failed.sort();
  const others = more.length > 0 ? ` and ${more.length} more kinds` : "";
  return { objects: lists.flat(), unchecked: first && `${first}${others} cannot be listed` };
}
