import {
  arrayAt,
  equalJson,
  type FieldPath,
  formatRef,
  isObject,
  type Json,
  type JsonObject,
  kindKey,
  objectAt,
  type Problem,
  type Resource,
  stringAt,
  stringifyJson,
  valueAt,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Plan } from "@davit/plan";
import { CRDS } from "../api-types.ts";
import { targetOf } from "../requests.ts";
import { writtenBy } from "./written.ts";

interface Hazard {
  /** A clause about the CRD. */
  readonly what: string;
  readonly hint: string;
  readonly field: FieldPath;
}

/** Whether the plan's CRDs still fit the objects that are stored under the live ones. */
export async function checkCrdUpgrades(
  cluster: Cluster,
  plan: Plan,
  { signal }: { signal?: AbortSignal },
): Promise<Problem[]> {
  const upgrades = writtenBy(plan).filter(({ ref, isNew }) => !isNew && kindKey(ref) === kindKey(CRDS));
  const problems = await Promise.all(
    upgrades.map(async ({ ref, desired, source }) => {
      const live = await cluster.get(targetOf({ type: CRDS, ref }), { signal });
      return (live ? hazardsOf(live, desired) : []).map(({ what, hint, field }): Problem => {
        const message = `${formatRef(ref)} ${withoutControls(what)}.`;
        return { code: "PREFLIGHT", message, hint, ref, source, field };
      });
    }),
  );
  return problems.flat();
}

const SCOPE = ["spec", "scope"];
const VERSIONS = ["spec", "versions"];
const SCHEMA = ["schema", "openAPIV3Schema"];

export function hazardsOf(live: Resource, desired: Resource): Hazard[] {
  return [...scopeChange(live, desired), ...droppedVersions(live, desired), ...schemaChanges(live, desired)];
}

function scopeChange(live: Resource, desired: Resource): Hazard[] {
  const [before, after] = [stringAt(live, SCOPE), stringAt(desired, SCOPE)];
  if (before === after) return [];
  const hint = "Keep the scope, or define a new kind and move the objects to it.";
  return [{ what: `changes its scope from ${before} to ${after}`, hint, field: SCOPE }];
}

function droppedVersions(live: Resource, desired: Resource): Hazard[] {
  const kept = new Set(arrayAt(desired, VERSIONS).map((version) => stringAt(version, ["name"])));
  return arrayAt(live, ["status", "storedVersions"])
    .filter((name) => typeof name === "string")
    .filter((name) => !kept.has(name))
    .map((name) => ({
      what: `drops version ${name}, in which objects may be stored`,
      hint: "Keep it until its objects are migrated and it is out of status.storedVersions.",
      field: VERSIONS,
    }));
}

function schemaChanges(live: Resource, desired: Resource): Hazard[] {
  const old = new Map(
    arrayAt(live, VERSIONS).map((version) => [stringAt(version, ["name"]), valueAt(version, SCHEMA)]),
  );
  return arrayAt(desired, VERSIONS).flatMap((version, index) => {
    const name = stringAt(version, ["name"]);
    return narrowings(old.get(name), valueAt(version, SCHEMA)).map(({ what, path }) => ({
      what: `${what} in version ${name}`,
      hint: "Stored objects may no longer fit. Make the change in a new version, or deploy without this check.",
      field: [...VERSIONS, index, ...SCHEMA, ...path],
    }));
  });
}

interface Narrowing {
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
function narrowings(before: Json | undefined, after: Json | undefined, field = ROOT): Narrowing[] {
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
