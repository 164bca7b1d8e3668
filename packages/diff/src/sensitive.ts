import {
  cached,
  type FieldPath,
  groupBy,
  hasFields,
  isArray,
  isObject,
  type Json,
  type Matcher,
  matches,
  type PlainStep,
  type Resource,
  secretPaths,
  valueAt,
} from "@davit/core";

/** Masks each value of the map at `path`, or whatever else stands there as a whole. */
export interface MaskRule {
  readonly match: Matcher;
  readonly path: readonly PlainStep[];
}

/** A chart may bring a rule for each of its objects. */
const BY_NAME = new WeakMap<readonly MaskRule[], Map<string | undefined, MaskRule[]>>();
const nameIn = ({ match }: MaskRule) => (match.type === "is" && match.name) || undefined;

/** The fields to mask in each of two versions of an object. */
export function sensitivePaths(
  before: Resource | undefined,
  after: Resource | undefined,
  maskRules: readonly MaskRule[],
): [FieldPath[], FieldPath[]] {
  const byName = cached(BY_NAME, maskRules, () => groupBy(maskRules, nameIn));
  const names = new Set([undefined, before?.metadata.name, after?.metadata.name]);
  const rules = [...names]
    .flatMap((name) => byName.get(name) ?? [])
    .filter(({ match }) => [before, after].some((side) => side && matches(match, side)));
  const pathsOf = (resource: Resource | undefined): FieldPath[] => {
    if (!resource) return [];
    const ruled = rules.flatMap(({ path }) => expand(resource, path, []));
    return [...secretPaths(resource), ...ruled, ...(rules.length > 0 ? manifestCopies(resource) : [])];
  };
  return [pathsOf(before), pathsOf(after)];
}

/** A copy of the manifest would give away what a rule masks, just as it does on a Secret. */
function manifestCopies({ metadata }: Resource): FieldPath[] {
  return secretPaths({ apiVersion: "v1", kind: "Secret", metadata });
}

function expand(
  value: Json | undefined,
  [step, ...rest]: readonly PlainStep[],
  path: FieldPath,
): FieldPath[] {
  if (value === undefined) return [];
  if (step === undefined) return isObject(value) ? Object.keys(value).map((key) => [...path, key]) : [path];
  return select(value, step).flatMap((key) => expand(valueAt(value, [key]), rest, [...path, key]));
}

function select(value: Json, step: PlainStep): (string | number)[] {
  if (typeof step === "string") return [step];
  if ("index" in step) return [step.index];
  if (!isArray(value)) return [];
  return [...value.keys()].filter((index) => !("where" in step) || hasFields(value[index], step.where));
}
