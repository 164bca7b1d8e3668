import { gunzipSync } from "node:zlib";
import { needsNoName } from "@davit/config";
import {
  type ApiType,
  arrayAt,
  groupBy,
  isArray,
  type Json,
  objectAt,
  type Ref,
  type Resource,
  splitApiVersion,
  stringAt,
  valueAt,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { parseManifests } from "@davit/parse";
import type { AppId, HelmRelease } from "@davit/plan/internal";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { damaged, type Found, jsonIn, pairSelector } from "./found.ts";

const LARGEST_UNPACKED_BYTES = 256 * 1024 * 1024;

/** What one revision of a release made. */
interface Release {
  /** Where it was installed. Flux can store it in another namespace. */
  readonly namespace: string;
  readonly objects: readonly Ref[];
  readonly hooks: readonly Ref[];
}

/** A release holds Secrets' values, so this gives only identities, and no parser's error. */
export async function decodeRelease(stored: Resource): Promise<Release> {
  const fail = (why: string) => damaged(stored, { tool: "Helm", why });
  const release = unpack(stored);
  if (stringAt(release, ["name"]) === undefined) throw fail("it holds no readable release");
  const installedIn = stringAt(release, ["namespace"]) || (stored.metadata.namespace ?? "");
  const refsIn = async (holder: Json | undefined) => {
    const documents = await readDocuments(stringAt(holder, ["manifest"]) ?? "");
    if (!documents) throw fail("its manifest is not YAML");
    return documents.flatMap(itemsOf).map((item) => {
      const [apiVersion, kind] = [stringAt(item, ["apiVersion"]), stringAt(item, ["kind"])];
      if (!apiVersion || !kind) throw fail("its manifest has a document that is no object");
      const namespace = stringAt(item, ["metadata", "namespace"]) || installedIn;
      return {
        group: splitApiVersion(apiVersion).group,
        kind,
        namespace,
        name: stringAt(item, ["metadata", "name"]) ?? "",
      };
    });
  };
  const [objects = [], ...hooks] = await Promise.all([release, ...arrayAt(release, ["hooks"])].map(refsIn));
  // Helm cannot find an object with a generated name again either.
  const isNamed = ({ name }: Ref) => name !== "";
  return { namespace: installedIn, objects: objects.filter(isNamed), hooks: hooks.flat().filter(isNamed) };
}

/** What a release that is deployed has, Secrets' values and all. */
export function contentOf(stored: Resource): HelmRelease {
  const release = unpack(stored);
  const [name = "", version = "", appVersion] = ["name", "version", "appVersion"].map((key) =>
    stringAt(release, ["chart", "metadata", key]),
  );
  const texts = [release, ...arrayAt(release, ["hooks"])].map((holder) => stringAt(holder, ["manifest"]));
  return {
    namespace: stringAt(release, ["namespace"]) || (stored.metadata.namespace ?? ""),
    revision: Number(valueAt(release, ["version"])) || 1,
    info: { name, version, appVersion },
    values: objectAt(release, ["config"]),
    read: () =>
      parseManifests(texts.join("\n---\n"), {
        file: stored.metadata.name,
        repeatedKeys: "last",
        nameless: needsNoName,
      }),
  };
}

function unpack(stored: Resource): Json | undefined {
  const value = stringAt(stored, ["data", "release"]) ?? "";
  const bytes = Buffer.from(
    stored.kind === "Secret" ? Buffer.from(value, "base64").toString() : value,
    "base64",
  );
  try {
    const isPacked = bytes[0] === 0x1f && bytes[1] === 0x8b;
    return jsonIn(
      (isPacked ? gunzipSync(bytes, { maxOutputLength: LARGEST_UNPACKED_BYTES }) : bytes).toString(),
    );
  } catch {
    return undefined;
  }
}

/** Helm installs much that davit refuses as input, such as a repeated key, so this reads more leniently. */
async function readDocuments(text: string): Promise<Json[] | undefined> {
  // The package is CommonJS, which in a bundle has nothing but a default export.
  const { parseAllDocuments } = (await import("yaml")).default;
  try {
    return parseAllDocuments(text, {
      schema: "failsafe",
      customTags: ["null"],
      merge: true,
      uniqueKeys: false,
      logLevel: "error",
    })
      .map((document) => document.toJS({ maxAliasCount: 10_000 }) as Json)
      .filter((document) => document !== null);
  } catch {
    return undefined;
  }
}

function itemsOf(document: Json): Json[] {
  const items = valueAt(document, ["items"]);
  return stringAt(document, ["kind"])?.endsWith("List") && isArray(items)
    ? items.flatMap(itemsOf)
    : [document];
}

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
