import {
  cached,
  type FieldPath,
  formatPath,
  formatRef,
  type Problem,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import type { Upsert } from "../model/change.ts";
import { typeKey } from "../model/live.ts";
import type { Tried } from "./decide.ts";
import { unknownFieldsIn } from "./rejection.ts";

// With `validate: "warn"`, a field that the server does not know is left out and named.

export function withoutUnknown(manifest: Resource, unknown: readonly FieldPath[] = []): Resource {
  return unknown.reduce((rest, path) => withValue(rest, path, undefined), manifest);
}

export function unknownFieldsWarning({
  ref,
  source,
  unknown = [],
}: Pick<Upsert, "ref" | "source" | "unknown">): Problem {
  const fields = `field${unknown.length === 1 ? "" : "s"} ${unknown.map(formatPath).join(", ")}`;
  return {
    code: "UNKNOWN_FIELD",
    message: `${formatRef(ref)} is deployed without the unknown ${fields}.`,
    source,
    ref,
  };
}

/**
 * Tries objects until the server knows all their fields. The first dry run of a kind goes alone, to spare the others theirs.
 * `isRedefined` says that the run first changes an object's CRD, which may give it the field.
 */
export function lenient(isRedefined: (object: Wanted) => Promise<boolean>) {
  const kinds = new Map<string, { unknown: Map<string, FieldPath>; isAsked: Promise<boolean> }>();
  return async (object: Wanted, attempt: (object: Wanted) => Promise<Tried>): Promise<Tried> => {
    const kind = cached(kinds, typeKey(object.type), () => ({
      unknown: new Map<string, FieldPath>(),
      isAsked: Promise.resolve(false),
    }));
    async function untilKnown(): Promise<Tried> {
      const unknown = [...kind.unknown.values()].filter(
        (path) => valueAt(object.desired, path) !== undefined,
      );
      const tried = await attempt(unknown.length > 0 ? { ...object, unknown } : object);
      const refusal = tried.dryRun && "refusal" in tried.dryRun ? tried.dryRun.refusal : undefined;
      const more = refusal ? unknownFieldsIn(withoutUnknown(object.desired, unknown), refusal) : [];
      if (more.length === 0 || (await isRedefined(object))) return tried;
      for (const path of more) kind.unknown.set(formatPath(path), path);
      return untilKnown();
    }
    const first = kind.isAsked.then((isAsked) => (isAsked ? undefined : untilKnown()));
    kind.isAsked = first.then(
      (tried) => tried === undefined || tried.dryRun !== undefined,
      () => true,
    );
    return (await first) ?? untilKnown();
  };
}
