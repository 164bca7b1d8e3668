import { isDeployerManager } from "@davit/config/internal";
import {
  type FieldPath,
  hasFields,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  matchesSelector,
  objectAt,
  parseJson,
  parseSelector,
  type Problem,
  refOf,
  type Resource,
  splitApiVersion,
  throwIfAny,
  valueAt,
} from "@davit/core";
import { FIELD_MANAGER, type Handover, type ObjectOptions } from "@davit/plan";

/** Fields that are set when an object is created, and from then on left as the cluster has them. */
export interface DriftRule {
  /** JSON pointers, such as `/spec/replicas`. */
  readonly paths: readonly string[];
  /** All that is given must match. Without it, the rule is for every object. */
  readonly target?: { readonly [Part in (typeof PARTS)[number]]?: string | RegExp } & {
    /** As kubectl's `-l` takes it. */
    readonly labelSelector?: string;
    readonly annotationSelector?: string;
  };
}

const PARTS = ["group", "version", "kind", "namespace", "name"] as const;
const POINTER = /^(\/([^/~]|~[01])*)+$/;

type Rules = NonNullable<ObjectOptions["rebaseRules"]>;
type Ignorer = (desired: Resource, live: Resource, handover?: Handover) => Rules;

/** Checks the rules, and returns what turns them into one object's rebase rules. */
export function driftIgnorer(rules: readonly DriftRule[]): Ignorer {
  throwIfAny(
    rules
      .flatMap(({ paths }) => paths.filter((path) => !POINTER.test(path)))
      .map(
        (path): Problem => ({
          code: "INVALID_OPTION",
          message: `${JSON.stringify(path)} is not a JSON pointer to a field.`,
          hint: "Write it as /spec/replicas, with ~1 for a slash and ~0 for a tilde in a key.",
        }),
      ),
  );
  const read = rules.map(({ paths, target = {} }) => ({ paths, isFor: matcherOf(target) }));
  return (desired, live, handover) => {
    const pointers = new Set(read.flatMap(({ paths, isFor }) => (isFor(desired, live) ? paths : [])));
    const paths = [...pointers].map((pointer) => pathOf(pointer, [desired, live]));
    const isOmitted = (path: FieldPath) =>
      valueAt(live, path) === undefined || isLeftToOthers(live, path, handover);
    // Removing a list item moves those after it, so the last goes first.
    const index = (path: FieldPath) => path.findLast((step) => typeof step === "number") ?? 0;
    const omitted = paths.filter(isOmitted).sort((left, right) => index(right) - index(left));
    const subject = (path: FieldPath) => ({
      match: { type: "is" } as const,
      path: path.map((step) => (typeof step === "number" ? { index: step } : step)),
    });
    return [
      ...paths
        .filter((path) => !omitted.includes(path))
        .map((path): Rules[number] => ({ type: "copy", sources: ["live"], ...subject(path) })),
      ...omitted.map((path): Rules[number] => ({ type: "remove", ...subject(path) })),
    ];
  };
}

function matcherOf(target: NonNullable<DriftRule["target"]>) {
  const tests = PARTS.flatMap((part) => {
    const wanted = target[part];
    if (wanted === undefined) return [];
    if (typeof wanted === "string") return { part, passes: (value: string) => value === wanted };
    const whole = new RegExp(`^(?:${wanted.source})$`, wanted.flags.replace(/[gy]/g, ""));
    return { part, passes: (value: string) => whole.test(value) };
  });
  const selectors = [
    ["labels", parseSelector(target.labelSelector ?? "")],
    ["annotations", parseSelector(target.annotationSelector ?? "")],
  ] as const;
  return (desired: Resource, live: Resource) => {
    const identity = { ...refOf(desired), ...splitApiVersion(desired.apiVersion) };
    return (
      tests.every(({ part, passes }) => passes(identity[part])) &&
      selectors.every(([place, selector]) =>
        matchesSelector(selector, { ...live.metadata[place], ...desired.metadata[place] }),
      )
    );
  };
}

/** Only the objects can tell whether `0` is an index or a key. */
function pathOf(pointer: string, objects: readonly Resource[]): FieldPath {
  return pointer
    .split("/")
    .slice(1)
    .reduce<FieldPath>((path, token) => {
      const isIndex = /^\d+$/.test(token) && objects.some((object) => isArray(valueAt(object, path)));
      return [...path, isIndex ? Number(token) : token.replaceAll("~1", "/").replaceAll("~0", "~")];
    }, []);
}

/**
 * Sending the live value would share the field with its owner, whose next apply would then conflict. Omitting it is
 * only safe if no part of it is ours or about to be, since the server would remove that part.
 */
function isLeftToOthers(live: Resource, path: FieldPath, handover?: Handover): boolean {
  const owners = (live.metadata.managedFields ?? []).filter(({ fieldsV1 = {} }) =>
    holds(fieldsV1, live, path),
  );
  return (
    typeof path.at(-1) === "string" &&
    owners.length > 0 &&
    owners.every(
      ({ manager = "", subresource }) =>
        subresource ||
        !(manager === FIELD_MANAGER || isDeployerManager(manager) || handover?.managers.includes(manager)),
    )
  );
}

/** Whether a managedFields set has the field, or something in it. */
function holds(fields: JsonObject, value: Json | undefined, [step, ...rest]: FieldPath): boolean {
  if (step === undefined) return true;
  const item = valueAt(value, [step]);
  const key = Object.keys(fields).find((candidate) => {
    if (typeof step === "string") return candidate === `f:${step}`;
    const keys = candidate.startsWith("k:") && parseJson(candidate.slice(2));
    return isObject(keys) && hasFields(item, keys);
  });
  return key !== undefined && holds(objectAt(fields, [key]), item, rest);
}
