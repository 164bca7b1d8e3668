import {
  arrayAt,
  equalJson,
  type FieldPath,
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  stringifyJson,
  valueAt,
} from "@davit/core";

export interface Narrowing {
  /** `removes spec.size`. */
  readonly what: string;
  /** In the schema. */
  readonly path: FieldPath;
}

/** Compares one field's two schemas, without those of the fields in it. */
type Rule = (before: JsonObject, after: JsonObject, field: string) => string[];

const child = (field: string, name: string) => (field === ROOT ? name : `${field}.${name}`);
const ROOT = "the object";

const isNumber = (value: Json | undefined) => typeof value === "number" || typeof value === "bigint";

function bound(keyword: string, side: "lower" | "upper"): Rule {
  return (before, after, field) => {
    const [was, is] = [
      before[keyword] ?? (keyword === "minimum" || side === "upper" ? undefined : 0),
      after[keyword],
    ];
    if (!isNumber(is)) return [];
    if (!isNumber(was)) return [`gives ${field} a ${keyword} of ${is}`];
    if (side === "lower" ? is <= was : is >= was) return [];
    return [`${side === "lower" ? "raises" : "lowers"} the ${keyword} of ${field} from ${was} to ${is}`];
  };
}

const RULES: readonly Rule[] = [
  (before, after, field) =>
    Object.keys(objectAt(before, ["properties"]))
      .filter((name) => !Object.hasOwn(objectAt(after, ["properties"]), name) && !keepsUnknown(after))
      .map((name) => `removes ${child(field, name)}`),
  (before, after, field) =>
    keepsUnknown(before) && !keepsUnknown(after) ? [`drops the undeclared fields of ${field}`] : [],
  (before, after, field) =>
    arrayAt(after, ["required"])
      .filter((name) => typeof name === "string")
      .filter((name) => !arrayAt(before, ["required"]).includes(name))
      .map((name) => `makes ${child(field, name)} required`),
  (before, after, field) => {
    const [was, is] = [arrayAt(before, ["enum"]), arrayAt(after, ["enum"])];
    if (is.length === 0) return [];
    if (was.length === 0) return [`limits ${field} to a list of values`];
    const gone = was.filter((value) => !is.some((kept) => equalJson(kept, value)));
    return gone.length === 0
      ? []
      : [`no longer allows ${gone.map((value) => stringifyJson(value)).join(", ")} for ${field}`];
  },
  // Stored objects get defaults as they are read, so this changes what they mean.
  (before, after, field) =>
    equalJson(before.default ?? null, after.default ?? null) ? [] : [`changes the default of ${field}`],
  ...["minimum", "minLength", "minItems", "minProperties"].map((keyword) => bound(keyword, "lower")),
  ...["maximum", "maxLength", "maxItems", "maxProperties"].map((keyword) => bound(keyword, "upper")),
];

function keepsUnknown(schema: JsonObject): boolean {
  return schema["x-kubernetes-preserve-unknown-fields"] === true || Boolean(schema.additionalProperties);
}

/** The changes to a schema after which an object that fitted it may be refused, lose a field or read differently. */
export function narrowings(before: Json | undefined, after: Json | undefined, field = ROOT): Narrowing[] {
  if (!isObject(before) || !isObject(after)) return [];
  const [was = "anything", is] = [before.type, after.type].map((type) =>
    typeof type === "string" ? type : undefined,
  );
  if (is !== undefined && is !== was && !(was === "integer" && is === "number")) {
    return [{ what: `changes the type of ${field} from ${was} to ${is}`, path: ["type"] }];
  }
  const inner: [FieldPath, string][] = [
    ...Object.keys(objectAt(before, ["properties"])).map((name): [FieldPath, string] => [
      ["properties", name],
      child(field, name),
    ]),
    [["items"], `${field}[]`],
    [["additionalProperties"], child(field, "*")],
  ];
  return [
    ...RULES.flatMap((rule) => rule(before, after, field)).map((what) => ({ what, path: [] })),
    ...inner.flatMap(([steps, name]) =>
      narrowings(valueAt(before, steps), valueAt(after, steps), name).map(({ what, path }) => ({
        what,
        path: [...steps, ...path],
      })),
    ),
  ];
}
