import { refOf } from "./identity.ts";
import { isArray, isObject, type Json } from "./json.ts";
import { isCustomKind } from "./kinds.ts";
import { arrayAt, type FieldPath, type PlainStep, valueAt } from "./path.ts";
import type { Resource } from "./resource.ts";

/** A test on a resource, as plain data. */
export type Matcher =
  /** Every field that is given must be equal, so one with no field matches everything. */
  | {
      readonly type: "is";
      readonly group?: string;
      readonly apiVersion?: string;
      readonly kind?: string;
      readonly namespace?: string;
      readonly name?: string;
    }
  | { readonly type: "any" | "all"; readonly of: readonly Matcher[] }
  | { readonly type: "not"; readonly of: Matcher }
  | { readonly type: "annotated"; readonly keys: readonly string[] }
  /** The field is missing, null, `[]` or `{}`. */
  | { readonly type: "empty"; readonly path: readonly PlainStep[] }
  | { readonly type: "custom" };

export function matches(matcher: Matcher, resource: Resource): boolean {
  switch (matcher.type) {
    case "is": {
      // Most rules are for another kind, and each is tried on every object.
      if (matcher.kind !== undefined && matcher.kind !== resource.kind) return false;
      const actual = { apiVersion: resource.apiVersion, ...refOf(resource) };
      return IDENTITY_FIELDS.every(
        (field) => matcher[field] === undefined || matcher[field] === actual[field],
      );
    }
    case "any":
      return matcher.of.some((inner) => matches(inner, resource));
    case "all":
      return matcher.of.every((inner) => matches(inner, resource));
    case "not":
      return !matches(matcher.of, resource);
    case "annotated":
      return matcher.keys.every((key) => valueAt(resource, ["metadata", "annotations", key]) !== undefined);
    case "empty":
      return matcher.path
        .reduce<readonly (Json | undefined)[]>(
          (values, step) => values.flatMap((value) => follow(value, step)),
          [resource],
        )
        .every(isEmpty);
    case "custom":
      return isCustomKind(refOf(resource));
  }
}

const IDENTITY_FIELDS = ["kind", "group", "apiVersion", "namespace", "name"] as const;

/** Whether a list item is the one that a `where` step picks. */
export function hasFields(
  item: Json | undefined,
  fields: Readonly<Record<string, Json | undefined>>,
): boolean {
  return isObject(item) && Object.entries(fields).every(([key, value]) => valueAt(item, [key]) === value);
}

/** The fields that a pattern addresses. A list item must exist to be picked; a map's key need not. */
export function pathsMatching(root: Json, pattern: readonly PlainStep[]): FieldPath[] {
  return pattern.reduce<FieldPath[]>(
    (paths, step) =>
      paths.flatMap((path): FieldPath[] => {
        if (typeof step === "string") return [[...path, step]];
        const isPicked = (item: Json, index: number) =>
          "index" in step ? index === step.index : !("where" in step) || hasFields(item, step.where);
        return arrayAt(root, path).flatMap((item, index) =>
          isPicked(item, index) ? [[...path, index]] : [],
        );
      }),
    [[]],
  );
}

function follow(value: Json | undefined, step: PlainStep): readonly (Json | undefined)[] {
  if (typeof step === "string") return [valueAt(value, [step])];
  if (!isArray(value)) return [];
  if ("index" in step) return [value[step.index]];
  return "where" in step ? value.filter((item) => hasFields(item, step.where)) : value;
}

function isEmpty(value: Json | undefined): boolean {
  return value == null || (typeof value === "object" && Object.keys(value).length === 0);
}
