import { gunzipSync } from "node:zlib";
import {
  arrayAt,
  isArray,
  type Json,
  type Ref,
  type Resource,
  splitApiVersion,
  stringAt,
  valueAt,
} from "@davit/core";
import { damaged, jsonIn } from "./found.ts";

const LARGEST_UNPACKED_BYTES = 256 * 1024 * 1024;

/** What one revision of a release made. */
export interface Release {
  /** Where it was installed. Flux can store it in another namespace. */
  readonly namespace: string;
  readonly objects: readonly Ref[];
  readonly hooks: readonly Ref[];
}

/** A release holds Secrets' values, so only identities leave this module, and no parser's error does. */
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
