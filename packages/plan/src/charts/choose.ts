import {
  groupBy,
  isSecret,
  type Json,
  kindKey,
  objectAt,
  type Problem,
  type Ref,
  throwIfAny,
} from "@davit/core";
import { JOB } from "../model/kinds.ts";
import type { GeneratedValue } from "../model/plan.ts";
import { certificateSets, faultOf, isNearItsEnd } from "./certificates.ts";
import { decode64 } from "./encodings.ts";
import { sameField, textOf } from "./fields.ts";
import { liveValuesIn } from "./live-values.ts";
import { hashFor, passwordsIn } from "./password-hashes.ts";
import { BCRYPT, type Generated, PEM, valuesIn } from "./pattern.ts";
import { beginsOtherwise, doubtsAbout, nameOf, type Place, refusal } from "./refusals.ts";
import type { Rendered } from "./rendered.ts";

export interface Choice {
  readonly text: string;
  readonly outcome: GeneratedValue["outcome"];
}

interface Options {
  readonly objects: readonly Rendered[];
  /** The objects whose values are made anew. */
  readonly regenerates: (ref: Ref) => boolean;
  /** The user's values, and the chart's own. */
  readonly values: Json;
  /** Whether the user's values and the chart's version are those of the last revision. */
  readonly isSameInput: boolean;
  readonly nowMs: number;
}

/** What each generated value will be: what is live, unless there is a reason for another. Throws where neither is right. */
export async function choose(places: readonly Place[], options: Options): Promise<Map<Generated, Choice>> {
  const uses = places.flatMap((place) => valuesIn(place.pattern).map((value) => ({ value, place })));
  const placesOf = new Map(
    [...groupBy(uses, ({ value }) => value)].map(([value, some]) => [value, some.map(({ place }) => place)]),
  );
  const values = [...placesOf.keys()];
  const sightings = groupBy(places.flatMap(sightingsAt), ({ value }) => value);
  const best = (value: Generated) => {
    const all = sightings.get(value) ?? [];
    const least = Math.min(...new Set(all.map(({ rank }) => rank)));
    return all.filter(({ rank }) => rank === least);
  };
  const live = new Map(
    values.flatMap((value) =>
      best(value)
        .slice(0, 1)
        .map(({ text }) => [value, text] as const),
    ),
  );

  const sets = certificateSets(values);
  const inSets = new Set(sets.flat());
  const together = [...sets, ...values.filter((value) => !inSets.has(value)).map((value) => [value])];
  const given = sets.length > 0 ? givenCertificates(options.objects, values) : [];
  const staying = uses.flatMap(({ value, place }) =>
    live.has(value) && !options.regenerates(place.object.ref) ? place : [],
  );
  const choices = new Map<Generated, Choice>();
  const problems = together.flatMap((set): Problem[] => {
    const own = set.flatMap((value) => placesOf.get(value) ?? []);
    const isLive = set.some((value) => live.has(value));
    const outcome = own.some(({ object }) => options.regenerates(object.ref))
      ? "regenerated"
      : set.some((value) => isNearItsEnd(value, live.get(value), options.nowMs))
        ? "renewed"
        : isLive
          ? "kept"
          : "new";
    for (const value of set)
      choices.set(value, { outcome, text: (outcome === "kept" && live.get(value)) || value.first });
    if (outcome === "new") return doubtsAbout(set, own, staying).slice(0, 1);
    if (outcome !== "kept") return [];
    const [one, ...others] =
      set
        .map(best)
        .find((all) => all.some(({ text, rank }) => rank === 0 && text.trim() !== all[0]?.text.trim())) ?? [];
    const other = others.find(({ text }) => text !== one?.text);
    if (one && other)
      return [refusal(one.place, `it must equal ${nameOf(other.place)}, and the two differ in the cluster`)];
    const fault = sets.includes(set)
      ? faultOf(set, live, given)
      : set.some((value) => beginsOtherwise(value, live.get(value))) &&
        "the live value begins otherwise than the chart now wants";
    return fault && own[0]
      ? [refusal(own.find(({ object }) => object.ref.kind === "Secret") ?? own[0], fault)]
      : [];
  });
  throwIfAny(problems);

  const hashes = values.filter(({ first }) => BCRYPT.test(first));
  const passwords =
    hashes.length > 0 ? passwordsIn(choices, options.values, secretTexts(options.objects)) : [];
  for (const value of hashes) {
    const { text: old, outcome } = choices.get(value) ?? {};
    const kept = outcome === "kept" ? old : undefined;
    // Of a password that davit cannot find, only a new hash is sure to be right.
    const text = (await hashFor(value, kept, passwords)) ?? ((options.isSameInput && kept) || value.first);
    choices.set(value, { text, outcome: text === kept ? "kept" : live.has(value) ? "regenerated" : "new" });
  }
  return choices;
}

/** A hook may be left from long ago, and the last revision only counts for what is no longer live. */
function sightingsAt(place: Place) {
  const { manifest, live, previous, isHook, ref } = place.object;
  const isName = place.path.join() === "metadata,name" && ref.name !== manifest.resource.metadata.name;
  const texts = [live, previous].map((other) =>
    isName ? ref.name : textOf(sameField(manifest.resource, place.path, other)),
  );
  const isPast = isHook || kindKey(ref) === JOB;
  return texts.flatMap((whole, index) =>
    (whole ? liveValuesIn(place.pattern, whole) : []).map(([value, text]) => ({
      value,
      text,
      place,
      rank: 2 * index + Number(isPast),
    })),
  );
}

function secretTexts(objects: readonly Rendered[]): string[] {
  return objects
    .filter(({ manifest }) => isSecret(manifest.resource))
    .flatMap(({ manifest }) => Object.values(objectAt(manifest.resource, ["data"])))
    .flatMap((value) => (typeof value === "string" ? decode64(value) : []));
}

function givenCertificates(objects: readonly Rendered[], values: readonly Generated[]): string[] {
  const blocks = secretTexts(objects).flatMap((text) => text.match(new RegExp(PEM, "g")) ?? []);
  return blocks.filter(
    (block) => block.includes("CERTIFICATE") && !values.some(({ first }) => first === block),
  );
}
