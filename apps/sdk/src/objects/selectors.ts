import { type Resource, stringAt, type StringMap } from "@davit/core";

/** A test, or pairs of which any one must be a label or an annotation. Values compare without case. */
export type ObjectSelector = StringMap | ((resource: Resource) => boolean);

/** Whether a selector picks any of these views of one object. */
export function selects(
  selector: ObjectSelector | boolean | undefined,
  ...views: readonly (Resource | undefined)[]
): boolean {
  if (typeof selector === "boolean" || !selector) return selector ?? false;
  const picks = typeof selector === "function" ? selector : (view: Resource) => hasAnyOf(selector, view);
  return views.some((view) => view && picks(view));
}

function hasAnyOf(pairs: StringMap, { metadata: { labels, annotations } }: Resource): boolean {
  return Object.entries(pairs).some(
    ([key, value]) =>
      value !== "" &&
      [labels, annotations].some((map) => stringAt(map, [key])?.toLowerCase() === value.toLowerCase()),
  );
}
