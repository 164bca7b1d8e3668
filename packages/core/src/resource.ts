import type { JsonObject } from "./json.ts";
import type { FieldPath } from "./path.ts";

export type StringMap = Readonly<Record<string, string>>;

/** A Kubernetes object as plain data, from a file or from the server. */
export interface Resource extends JsonObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Metadata;
}

export interface Metadata extends JsonObject {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: StringMap;
  readonly annotations?: StringMap;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly generation?: number;
  readonly creationTimestamp?: string;
  readonly deletionTimestamp?: string;
  readonly finalizers?: readonly string[];
  readonly ownerReferences?: readonly OwnerReference[];
  readonly managedFields?: readonly ManagedFields[];
}

export interface OwnerReference extends JsonObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
}

export interface ManagedFields extends JsonObject {
  readonly manager?: string;
  readonly operation?: string;
  readonly apiVersion?: string;
  readonly subresource?: string;
  readonly fieldsV1?: JsonObject;
}

/** A place in the input. Lines and columns count from 1. */
export interface Source {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

/** A resource with the place where it was written. */
export interface Manifest {
  readonly resource: Resource;
  readonly source: Source;
  /** Finds a field, or else its nearest ancestor. It may parse the document again: keep it for errors. */
  readonly locate?: (path: FieldPath) => Source;
}

export function sourceOf(manifest: Manifest, path: FieldPath): Source {
  return manifest.locate?.(path) ?? manifest.source;
}

export function formatSource({ file, line, column }: Source): string {
  return [file, line, line === undefined ? undefined : column].filter((part) => part !== undefined).join(":");
}
