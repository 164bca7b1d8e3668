import type { JsonObject, Resource } from "@davit/core";
import { changesBetween, type FieldChange } from "./changes.ts";
import { mask } from "./mask.ts";
import { type MaskRule, sensitivePaths } from "./sensitive.ts";

/** Plain data, masked and free of the server's bookkeeping: safe to print or to serialise. */
export interface Diff {
  /** Empty exactly when nothing changes. A create or a delete is one change, at the root. */
  readonly fields: readonly FieldChange[];
  readonly before?: JsonObject;
  readonly after?: JsonObject;
}

export interface DiffOptions {
  /** What to mask besides a Secret's values. A rule that matches either object applies to both. */
  readonly maskRules?: readonly MaskRule[];
}

/** Compares a live object with the server's dry run of its update, or with nothing for a create or a delete. */
export function diff(
  before: Resource | undefined,
  after: Resource | undefined,
  { maskRules = [] }: DiffOptions = {},
): Diff {
  const [left, right] = [before && contentOf(before), after && contentOf(after)];
  const [leftPaths, rightPaths] = sensitivePaths(left, right, maskRules);
  // Masking preserves equality and inequality, so whatever follows never needs to see a secret.
  const [old, next] = mask({ value: left, paths: leftPaths }, { value: right, paths: rightPaths }) as [
    JsonObject | undefined,
    JsonObject | undefined,
  ];
  return { fields: changesBetween(old, next), ...(old && { before: old }), ...(next && { after: next }) };
}

/** The server counts a DaemonSet's templates in this annotation. */
const TEMPLATE_GENERATION = "deprecated.daemonset.template.generation";

/**
 * Status goes even where it is no subresource: manifests are applied without one, so a difference there is a
 * controller's write between the read and the dry run.
 */
function contentOf({ status: _status, ...resource }: Resource): Resource {
  const {
    managedFields: _managedFields,
    resourceVersion: _resourceVersion,
    generation: _generation,
    uid: _uid,
    creationTimestamp: _creationTimestamp,
    selfLink: _selfLink,
    ...metadata
  } = resource.metadata;
  if (metadata.annotations?.[TEMPLATE_GENERATION] === undefined) return { ...resource, metadata };
  const { annotations: { [TEMPLATE_GENERATION]: _count, ...annotations } = {}, ...rest } = metadata;
  return { ...resource, metadata: Object.keys(annotations).length > 0 ? { ...rest, annotations } : rest };
}
