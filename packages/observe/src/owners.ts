import {
  DavitError,
  formatRef,
  isCustomKind,
  kindOf,
  type Resource,
  refOf,
  splitApiVersion,
} from "@davit/core";
import { ApiError, type Cluster, type Target } from "@davit/kube";
import { hasStatus, unlessForbidden } from "@davit/kube/internal";
import { ownersOf, type Served, typeLookup, uidOf } from "@davit/plan/internal";
import { isUnserved } from "./discovery-lag.ts";
import { unlessKindGone } from "./gone-kinds.ts";
import { gather } from "./requests.ts";

interface Options {
  /** Objects that need not be read again. */
  readonly known: readonly Resource[];
  readonly served: Served;
  readonly signal?: AbortSignal;
}

/** Follows ownerReferences upwards. An owner that is forbidden or not served is left out, and so not taken for gone. */
export async function readOwners(
  cluster: Cluster,
  dependents: readonly Resource[],
  { known, served, signal }: Options,
): Promise<Map<string, Resource | null>> {
  const lookUp = typeLookup(served);
  const asked = new Set(known.map(uidOf));
  const owners = new Map<string, Resource | null>();

  async function climb(dependent: Resource): Promise<void> {
    for (const { apiVersion, kind, name, uid } of ownersOf(dependent)) {
      const type = lookUp({ group: splitApiVersion(apiVersion).group, kind });
      const namespace = type?.namespaced ? dependent.metadata.namespace : "";
      if (asked.has(uid) || !type || namespace === undefined) continue;
      asked.add(uid);
      const found = await readOwner(cluster, { type, namespace, name }, { dependent, signal });
      if (found === undefined) continue;
      const owner = found && uidOf(found) === uid ? found : null;
      owners.set(uid, owner);
      if (owner && kindOf(owner) !== "Pod") await climb(owner);
    }
  }
  await gather(dependents.filter((dependent) => ownersOf(dependent).length > 0).map(climb));
  return owners;
}

/** Null if it is gone, and undefined if that is unknown. */
async function readOwner(
  cluster: Cluster,
  target: Target,
  { dependent, signal }: { dependent: Resource; signal?: AbortSignal },
): Promise<Resource | null | undefined> {
  const reading = unlessForbidden(cluster.get(target, { signal }).then((owner) => owner ?? null));
  try {
    return await unlessKindGone(cluster, target.type, reading, signal);
  } catch (cause) {
    if (!(cause instanceof DavitError) || !(cause instanceof ApiError || isUnserved(cause))) throw cause;
    const owner = `${target.type.kind}/${target.name}, the owner of ${formatRef(refOf(dependent))},`;
    const message = `Cannot tell what a delete would take along: ${owner} cannot be read: ${cause.message}`;
    const hint = cause.problems[0]?.hint ?? "Try again once its API answers.";
    // Anyone's CRD may be going: its 404 is tried again, and by then the owner may be left out as unknown.
    const code = isCustomKind(target.type) && hasStatus(cause, 404) ? "API_UNAVAILABLE" : cause.code;
    throw new DavitError({ code, message, hint }, { cause });
  }
}
