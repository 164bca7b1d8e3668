import { type FieldPath, type Resource, stringAt, withValue } from "@davit/core";

export const DEPLOY_WHEN = "mia-platform.eu/deploy";
export const DEPLOY_OPTIONAL = "mia-platform.eu/deploy-optional";
export const AUTOCREATE = "mia-platform.eu/autocreate";
export const DEPLOY_CHECKSUM = "mia-platform.eu/deploy-checksum";
export const DEPENDENCIES_CHECKSUM = "mia-platform.eu/dependencies-checksum";

/** With `within`, the path of a template, it reads the template's annotation. */
export function annotationOf(
  resource: Resource | undefined,
  key: string,
  within: FieldPath = [],
): string | undefined {
  return stringAt(resource, [...within, "metadata", "annotations", key]);
}

/** With no value, the resource stays as it is. */
export function annotated(
  resource: Resource,
  key: string,
  value: string | undefined,
  within: FieldPath = [],
): Resource {
  return value === undefined
    ? resource
    : withValue(resource, [...within, "metadata", "annotations", key], value);
}
