import { type JsonObject, type Manifest, type Resource, stringAt, withValue } from "@davit/core";
import { isConfigDocument } from "./config-document.ts";
import { treatmentOf } from "./treatment.ts";

const PREFIX = ["metadata", "generateName"];

/** Each run of a hook replaces the last, so the prefix for a generated name can be its name. */
function hookName(document: JsonObject): string | undefined {
  const name = stringAt(document, PREFIX)?.replace(/[-.]+$/, "");
  const { hook, leftOut } = name ? treatmentOf(document as Resource) : {};
  return hook || leftOut ? name : undefined;
}

/** Whether a document may come without a name. */
export function needsNoName(apiVersion: string, kind: string, document: JsonObject): boolean {
  return isConfigDocument(apiVersion, kind) || hookName(document) !== undefined;
}

export function named(manifest: Manifest): Manifest {
  const name = manifest.resource.metadata.name ? undefined : hookName(manifest.resource);
  if (name === undefined) return manifest;
  return {
    ...manifest,
    resource: withValue(withValue(manifest.resource, PREFIX, undefined), ["metadata", "name"], name),
  };
}
