import { type ApiType, groupBy } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { AppId } from "@davit/plan";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { damaged, type Found, pairSelector } from "./found.ts";

/** `HELM_DRIVER` can choose ConfigMaps. */
export const STORAGE_TYPES = [SECRETS, CONFIG_MAPS];

/** The Secrets or ConfigMaps of one release, without their content. `namespace` is theirs. */
export interface StoredRelease extends AppId {
  readonly parts: readonly Found[];
}

/** One revision's Secret or ConfigMap, without its content. */
export interface Stored extends Found {
  readonly number: number;
  readonly status: string;
}

/** Without a name, those of any name. Without a namespace, those of the whole cluster. */
export async function listReleases(
  cluster: Cluster,
  type: ApiType,
  { name, namespace, signal }: Partial<AppId> & { readonly signal?: AbortSignal },
): Promise<StoredRelease[]> {
  const named = name === undefined ? "name" : pairSelector("name", name);
  if (!named) return [];
  const labelSelector = `owner=helm,${named}`;
  const { items } = await cluster.list(type, { namespace, labelSelector, metadataOnly: true, signal });
  const releases = groupBy(
    items.filter(({ metadata }) => metadata.name.startsWith(`sh.helm.release.v1.${metadata.labels?.name}.v`)),
    ({ metadata }) => `${metadata.namespace}/${metadata.labels?.name}`,
  );
  return [...releases.values()].map((parts) => ({
    name: parts[0].metadata.labels?.name ?? "",
    namespace: parts[0].metadata.namespace ?? "",
    parts: parts.map((live) => ({ type, live })),
  }));
}

/** Oldest first. */
export function revisionsOf({ parts }: StoredRelease): Stored[] {
  return parts
    .map(({ type, live }) => {
      const { version = "", status } = live.metadata.labels ?? {};
      if (!/^\d+$/.test(version) || !status)
        throw damaged(live, { tool: "Helm", why: "it has no version or status" });
      return { type, live, number: Number(version), status };
    })
    .sort((left, right) => left.number - right.number);
}

/** Every revision since the last that was deployed may have made objects. */
export function currentRevisions(revisions: readonly Stored[]): Stored[] {
  const base =
    revisions.findLast(({ status }) => status === "deployed") ??
    revisions.findLast(({ status }) => status !== "failed" && !status.startsWith("pending-"));
  return revisions.filter(({ number }) => number >= (base?.number ?? 0));
}
