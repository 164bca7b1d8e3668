import { joinPolicies } from "@davit/config";
import {
  equalJson,
  type FieldPath,
  formatPath,
  formatRef,
  invalidOption,
  isSecret,
  kindKey,
  type Manifest,
  type Problem,
  type Resource,
  type Served,
  throwIfAny,
  valueAt,
  withValue,
} from "@davit/core";
import type { MaskRule } from "@davit/diff";
import { selectorOf } from "../guard/allow-delete.ts";
import type { AppInput, ChartInput } from "../input/wanted.ts";
import { JOB } from "../model/kinds.ts";
import type { Port } from "../model/port.ts";
import type { AppRecord, Snapshot } from "../model/record.ts";
import { checksumKeeper, checksumsIn } from "./checksums.ts";
import { choose } from "./choose.ts";
import { maskOf } from "./copies.ts";
import { isReordered, sameField } from "./fields.ts";
import { fill, type Generated, Patterns, valuesIn } from "./pattern.ts";
import type { Place } from "./refusals.ts";
import { readRendered, type Rendered } from "./rendered.ts";

interface Known {
  readonly chart: ChartInput;
  readonly record: AppRecord;
  readonly previous: Snapshot | undefined;
  readonly served: Served;
  readonly approximate?: boolean;
}

/** The input with each value that its chart generates as that is live. */
export async function withKeptValues(input: AppInput, known: Known, port: Port): Promise<AppInput> {
  const { chart, previous } = known;
  const { second, asInstalled, regenerate = false } = chart;
  if (!second && !asInstalled && !regenerate) return input;
  const patterns = new Patterns();
  const objects = await readRendered(input, { ...known, patterns }, port);
  patterns.settle();
  throwIfAny(objects.filter(({ isErratic }) => isErratic).map(erratic));
  const all = objects.flatMap((object) =>
    object.fields.flatMap(({ path, pattern }) => (pattern ? { object, path, pattern } : [])),
  );
  const inSecrets = new Set(
    all.flatMap(({ object, pattern }) => (isSecret(object.manifest.resource) ? valuesIn(pattern) : [])),
  );
  const checksums = new Map(objects.map((object) => [object, unstableChecksums(object, inSecrets)]));
  const places = all.filter(
    ({ object, path }) => !checksums.get(object)?.some((other) => equalJson(other, path)),
  );

  const selectors = typeof regenerate === "boolean" ? [] : regenerate;
  const idle = selectors.find((text) => !places.some(({ object }) => selectorOf(text)(object.ref)));
  if (idle)
    throw invalidOption(
      `--regenerate=${idle} names no object with a generated value.`,
      "The plan lists those that have one.",
    );
  const isSameInput =
    previous?.chart?.version === chart.info.version && equalJson(previous.chart.values, chart.values);
  const choices = await choose(places, {
    objects,
    regenerates: (ref) => regenerate === true || selectors.some((text) => selectorOf(text)(ref)),
    values: [chart.values, chart.defaults ?? {}],
    isSameInput,
    nowMs: Date.now(),
  });
  const valueOf = (value: Generated) => choices.get(value)?.text ?? value.first;
  for (const { pattern } of places.filter((place) => needsNewName(place, valueOf)))
    for (const value of valuesIn(pattern))
      choices.set(value, {
        text: valueOf(value) === value.first ? value.second : value.first,
        outcome: "regenerated",
      });

  const finals = new Map(objects.map((object) => [object, filled(object, valueOf, isSameInput)]));
  const withChecksums = checksumKeeper(finals);
  const replaced = new Map(
    objects.map((object, index) => [
      chart.manifests[index]?.resource,
      withChecksums(object, checksums.get(object) ?? []),
    ]),
  );
  const swap = (manifest: Manifest) => ({
    ...manifest,
    resource: replaced.get(manifest.resource) ?? manifest.resource,
  });
  const generated = places.flatMap(({ object, path, pattern }) =>
    [...new Set(valuesIn(pattern).map((value) => choices.get(value)?.outcome ?? "new"))].map((outcome) => ({
      ref: { ...object.ref, name: finals.get(object)?.metadata.name ?? "" },
      field: formatPath(path),
      outcome,
    })),
  );
  return {
    ...input,
    manifests: input.manifests.map(swap),
    leftOut: input.leftOut?.map(swap),
    policy: joinPolicies([input.policy, { maskRules: copiesOfSecrets(places) }]),
    generated,
  };
}

function erratic({ ref, manifest }: Rendered): Problem {
  return {
    code: "GENERATED_VALUE",
    message: `${formatRef(ref)} has other fields each time that the chart is rendered, so no deploy could match it.`,
    hint: "Give the values that the chart chooses at random.",
    source: manifest.source,
    ref,
  };
}

/** Those that are generated and stand nowhere else, and those that differ once `lookup` has something to find. */
function unstableChecksums(object: Rendered, inSecrets: ReadonlySet<Generated>): FieldPath[] {
  const { manifest, asInstalled, fields } = object;
  return checksumsIn(object).filter((path) => {
    const { pattern } = fields.find((field) => equalJson(field.path, path)) ?? {};
    if (!pattern)
      return asInstalled !== undefined && valueAt(asInstalled, path) !== valueAt(manifest.resource, path);
    return !valuesIn(pattern).some((value) => inSecrets.has(value));
  });
}

/** With other input, another order may be just what is asked for. */
function filled(
  { manifest: { resource }, fields, live }: Rendered,
  valueOf: (value: Generated) => string,
  keepsOrder = true,
): Resource {
  return fields.reduce((result, { path, pattern }) => {
    const [own, present] = [valueAt(resource, path), sameField(resource, path, live)];
    if (!pattern) return keepsOrder && isReordered(own, present) ? withValue(result, path, present) : result;
    const text = fill(pattern, valueOf);
    return withValue(result, path, typeof own === "number" ? Number(text) : text);
  }, resource);
}

/** A chart gives a Job a random name since a Job cannot be changed. */
function needsNewName({ object, path }: Place, valueOf: (value: Generated) => string): boolean {
  const { ref, isHook, previous } = object;
  if (path.join() !== "metadata,name" || isHook || !previous || ![JOB, "Pod"].includes(kindKey(ref)))
    return false;
  return !equalJson(filled(object, valueOf).spec, previous.spec);
}

/** A value that is in a Secret is secret wherever else it stands. */
function copiesOfSecrets(places: readonly Place[]): MaskRule[] {
  const isInSecret = ({ object, path }: Place) => isSecret(object.manifest.resource) && path[0] === "data";
  const secret = new Set(places.filter(isInSecret).flatMap(({ pattern }) => valuesIn(pattern)));
  return places
    .filter((place) => !isInSecret(place) && valuesIn(place.pattern).some((value) => secret.has(value)))
    .map(({ object, path }) => maskOf(object.ref, path));
}
