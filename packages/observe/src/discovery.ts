import { setTimeout as sleep } from "node:timers/promises";
import {
  type ApiType,
  clusterType,
  DavitError,
  hasCode,
  isCustomKind,
  refusalOf,
  type Resource,
  typeLookup,
  unlessForbidden,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { crdRef, type Served } from "@davit/plan/internal";
import { CRDS } from "./api-types.ts";
import { CACHE_LAG_MS, targetOf } from "./requests.ts";

/** One try of a read that `despiteDiscoveryLag` repeats. */
export interface Try {
  readonly served: Served;
  /** Until the last try, a kind that is not where discovery says rejects, so that all is read again. */
  readonly isLastTry: boolean;
  readonly signal?: AbortSignal;
}

/** Discovery and a kind's paths follow its CRD at different moments. While they disagree, discovery is asked again. */
export async function despiteDiscoveryLag<T>(
  cluster: Cluster,
  { served, signal }: { readonly served: Served; readonly signal?: AbortSignal },
  read: (served: Served, isLastTry: boolean) => Promise<T>,
): Promise<T> {
  const started = performance.now();
  let latest = served;
  for (let pauseMs = 50; ; pauseMs *= 2) {
    const isLastTry = performance.now() - started >= CACHE_LAG_MS;
    try {
      return await read(latest, isLastTry);
    } catch (error) {
      if (isLastTry || !hasCode(error, "API_UNAVAILABLE")) throw error;
    }
    await sleep(pauseMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
    latest = await cluster.discover({ refresh: true, signal });
  }
}

/**
 * Why a kind that discovery does not list may still have objects: its API may be down, or serve no version.
 * Undefined if it has gone.
 */
export async function doubtAboutKind(
  cluster: Cluster,
  kind: Pick<ApiType, "group" | "plural">,
  { served, signal }: { readonly served: Served; readonly signal?: AbortSignal },
): Promise<string | undefined> {
  if (served.unavailable.some(({ group }) => group === kind.group))
    return `the API group ${kind.group} does not answer`;
  const crd = crdRef(kind);
  const exists = await unlessForbidden(
    cluster.get(targetOf({ type: CRDS, ref: crd }), { signal }).then(Boolean),
  );
  if (exists === undefined) return "its kind is not served, and reading its CRD is forbidden";
  return exists ? `the CRD ${crd.name} exists but serves no version` : undefined;
}

/**
 * Anyone's CRD may change between discovery and a read. Undefined if it has gone. A 404 for a kind that is
 * still listed becomes API_UNAVAILABLE, which `despiteDiscoveryLag` tries again.
 */
export async function unlessKindGone<T>(
  cluster: Cluster,
  type: ApiType,
  reading: Promise<T>,
  signal?: AbortSignal,
): Promise<T | undefined> {
  try {
    return await reading;
  } catch (cause) {
    if (!(cause instanceof DavitError) || !isCustomKind(type) || signal?.aborted) throw cause;
    const served = await cluster.discover({ refresh: true, signal });
    const isListed = typeLookup(served)(type) !== undefined;
    if (!isListed && !(await doubtAboutKind(cluster, type, { served, signal }))) return undefined;
    // A next try would not look for a kind that discovery has dropped, so the doubt is no reason for one.
    if (!isListed || refusalOf(cause)?.status !== 404) throw cause;
    throw new DavitError({ code: "API_UNAVAILABLE", message: cause.message }, { cause });
  }
}

const API_SERVICES = clusterType("apiregistration.k8s.io", "APIService");

/** Whether it is proven that a group has no kinds but those that discovery lists. */
export async function isFullyListed(
  cluster: Cluster,
  { group, version }: { group: string; version: string },
  { served, signal }: { readonly served: Served; readonly signal?: AbortSignal },
): Promise<boolean> {
  if (served.unavailable.some((silent) => silent.group === group)) return false;
  const listed = served.types.filter((type) => type.group === group);
  const crds = await unlessForbidden(cluster.list(CRDS, { metadataOnly: true, signal }));
  const isUnlisted = ({ metadata: { name } }: Resource) =>
    name.slice(name.indexOf(".") + 1) === group && !listed.some((type) => crdRef(type).name === name);
  if (!crds || crds.items.some(isUnlisted)) return false;
  if (listed.length > 0) return true;
  const service = cluster.get({ type: API_SERVICES, namespace: "", name: `${version}.${group}` }, { signal });
  return (await unlessForbidden(service.then(Boolean))) === false;
}
