import { type ApiType, apiVersionOf, arrayAt, isArray, type Resource, stringAt, valueAt } from "@davit/core";
import type { ListOptions } from "../cluster.ts";
import { hasStatus } from "../requests/api-error.ts";
import type { Client } from "../requests/client.ts";
import { unexpectedAnswer } from "../requests/sender.ts";
import { asResource } from "./encoding.ts";
import { selectionPath } from "./paths.ts";

/** Pages come one after another, so each costs a round trip. */
const PAGE_SIZE = 2500;
const METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json";

export async function list(client: Client, type: ApiType, options: ListOptions = {}) {
  return readPages(client, type, options).catch((error: unknown) => {
    // The snapshot expired between two pages. Carrying on from a newer one could miss objects.
    if (hasStatus(error, 410)) return readPages(client, type, options);
    throw error;
  });
}

async function readPages(client: Client, type: ApiType, options: ListOptions) {
  const headers = options.metadataOnly ? { accept: METADATA_ONLY } : undefined;
  const typeFields = { apiVersion: apiVersionOf(type), kind: type.kind };
  const items: Resource[] = [];
  let next: string | undefined;
  for (;;) {
    const path = selectionPath(type, options, { limit: PAGE_SIZE, continue: next });
    const { json } = await client.request({ method: "GET", path, headers, signal: options.signal });
    const page = valueAt(json, ["items"]);
    // Kubernetes 1.30 leaves `items` out of some kinds' empty lists.
    const leftOut = page === undefined && stringAt(json, ["kind"]) === `${type.kind}List`;
    if (page !== null && !leftOut && !isArray(page)) throw unexpectedAnswer("a list");
    for (const item of arrayAt(json, ["items"])) items.push(Object.assign(asResource(item), typeFields));
    next = stringAt(json, ["metadata", "continue"]);
    if (!next) return { items, resourceVersion: stringAt(json, ["metadata", "resourceVersion"]) ?? "" };
  }
}
