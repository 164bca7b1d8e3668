import { equalJson, type FieldPath, type Resource, valueAt, withValue } from "@davit/core";

const ANNOTATIONS = ["metadata", "annotations"];

/** What the server and its own controllers keep, and no run changes. */
export const SERVER_FIELDS: readonly FieldPath[] = [
  ["status"],
  ...[
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "selfLink",
    "managedFields",
  ].map((key) => ["metadata", key]),
  [...ANNOTATIONS, "deployment.kubernetes.io/revision"],
  [...ANNOTATIONS, "deprecated.daemonset.template.generation"],
];

/** An object without what the server keeps. */
export function contentOf(object: Resource): Resource {
  const content = SERVER_FIELDS.reduce((rest, path) => withValue(rest, path, undefined), object);
  return equalJson(content.metadata.annotations, {}) ? withValue(content, ANNOTATIONS, undefined) : content;
}

export function hasSameContent(left: Resource, right: Resource): boolean {
  return equalJson(contentOf(left), contentOf(right));
}

export function withContent(live: Resource, content: Resource): Resource {
  return SERVER_FIELDS.reduce((result, path) => withValue(result, path, valueAt(live, path)), content);
}
