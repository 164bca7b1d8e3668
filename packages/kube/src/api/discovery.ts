import { DavitError, type Json, stringAt } from "@davit/core";
import { abortable } from "../abort.ts";
import type { Cluster, Discovery } from "../cluster.ts";
import type { Client } from "../requests/client.ts";
import {
  aggregatedVersions,
  combine,
  type GroupVersion,
  legacyTypes,
  legacyVersions,
  type ServedVersion,
} from "./discovery-documents.ts";
import { versionPath } from "./paths.ts";

/** In order: Kubernetes 1.30 and later, 1.27 to 1.29, and any other. */
const ACCEPT = [
  "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList",
  "application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList",
  "application/json",
].join(",");

/**
 * One read runs at a time. It may have missed a CRD that the caller has just created, so refreshes that are asked
 * for meanwhile wait for it to end, and then share one new read.
 */
export function discoverer(client: Client): Cluster["discover"] {
  const roots = ["/api", "/apis"].map((path) => rootReader(client, path));
  let latest: Discovery | undefined;
  let running: Promise<Discovery> | undefined;
  let next: Promise<Discovery> | undefined;

  async function readAfter(previous: Promise<unknown> | undefined): Promise<Discovery> {
    await previous?.catch(() => {});
    [running, next] = [next, undefined];
    try {
      latest = combine((await Promise.all(roots.map((read) => read()))).flat());
      return latest;
    } finally {
      running = undefined;
    }
  }

  return async ({ refresh, signal } = {}) => {
    signal?.throwIfAborted();
    if (!refresh && latest) return latest;
    if (!refresh && running) return abortable(running, signal);
    next ??= readAfter(running);
    return abortable(next, signal);
  };
}

function rootReader(client: Client, path: string): () => Promise<readonly ServedVersion[]> {
  let cached: { etag: string; versions: readonly ServedVersion[] } | undefined;
  return async () => {
    const known = cached;
    const headers = { accept: ACCEPT, ...(known && { "if-none-match": known.etag }) };
    const answer = await client.request({ method: "GET", path, headers, unlimited: true });
    if (known && answer.status === 304) return known.versions;
    if (stringAt(answer.json, ["kind"]) !== "APIGroupDiscoveryList") return readLegacy(client, answer.json);
    const versions = aggregatedVersions(answer.json);
    cached = answer.headers.etag ? { etag: answer.headers.etag, versions } : undefined;
    return versions;
  };
}

function readLegacy(client: Client, root: Json | undefined): Promise<ServedVersion[]> {
  return Promise.all(legacyVersions(root).map((version) => readLegacyVersion(client, version)));
}

async function readLegacyVersion(client: Client, version: GroupVersion): Promise<ServedVersion> {
  try {
    const { json } = await client.request({ method: "GET", path: versionPath(version) });
    return { ...version, types: legacyTypes(json, version) };
  } catch (error) {
    // One broken group must not hide the others. The core group is the server itself.
    const isGroupFault =
      error instanceof DavitError && /^(API_ERROR|FORBIDDEN|UNREACHABLE)$/.test(error.code);
    if (isGroupFault && version.group !== "") return version;
    throw error;
  }
}
