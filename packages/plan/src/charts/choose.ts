import {
  type FieldPath,
  formatPath,
  formatRef,
  groupBy,
  isSecret,
  type Json,
  kindKey,
  objectAt,
  type Problem,
  type Ref,
  throwIfAny,
} from "@davit/core";
import { selectorFor } from "../guard/allow-delete.ts";
import { JOB } from "../model/kinds.ts";
import type { GeneratedValue } from "../model/plan.ts";
import { certificateSets, faultOf, isNearItsEnd } from "./certificates.ts";
import { sameField, textOf } from "./fields.ts";
import { liveValuesIn } from "./live-values.ts";
import { hashFor, passwordsIn } from "./password-hashes.ts";
import { BCRYPT, type Generated, hasAnySign, type Pattern, PEM, valuesIn } from "./pattern.ts";
import type { Rendered } from "./rendered.ts";

/** One field that has generated values. */
export interface Place {
  readonly object: Rendered;
  readonly path: FieldPath;
  readonly pattern: Pattern;
}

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
    return all.filter(({ rank }) => rank === Math.min(...all.map((one) => one.rank)));
  };
  const live = new Map(
    values.flatMap((value) =>
      best(value)
        .slice(0, 1)
        .map(({ text }) => [value, text] as const),
    ),
  );

  const sets = certificateSets(values);
  const together = [
    ...sets,
    ...values.filter((value) => !sets.flat().includes(value)).map((value) => [value]),
  ];
  const given = sets.length > 0 ? givenCertificates(options.objects, values) : [];
  const filesWithLive = new Set(
    uses.flatMap(({ value, place }) =>
      live.has(value) && !options.regenerates(place.object.ref) ? fileOf(place) : [],
    ),
  );
  const isBesideLive = (place: Place) => !place.object.isHook && filesWithLive.has(fileOf(place));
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
    if (outcome === "new") {
      const [unclear, hash] = [own.find(wouldOverwrite), set.some(isHash) && own.find(isBesideLive)];
      if (unclear) return [refusal(unclear, "its live value cannot be told from the text around it")];
      return hash ? [refusal(hash, "it is a new hash, perhaps of a value that stays as it is live")] : [];
    }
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

const fileOf = ({ object }: Place) => object.manifest.source.file;
const isHash = ({ first, second }: Generated) =>
  [first, second].every((text) => /^(?=.*[a-f])[\da-f]{16,}$/.test(text));

/** Both renders have a word that begins alike. Its last two letters may be equal by chance. */
function beginsOtherwise({ first, second }: Generated, live = ""): boolean {
  const length = first.split("").findIndex((letter, index) => letter !== second[index]);
  return /^[A-Za-z]{4}\w*$/.test(first) && length >= 4 && !live.startsWith(first.slice(0, length - 2));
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

/** Whether the live text has a word that would go, and that could be this value as it was generated before. */
function wouldOverwrite({ object: { manifest, live, isHook }, path, pattern }: Place): boolean {
  const isEncoded = isSecret(manifest.resource) && path[0] === "data";
  const [old = "", next = ""] = [live, manifest.resource]
    .map((one) => textOf(sameField(manifest.resource, path, one)) ?? "")
    .map((text) => (isEncoded ? Buffer.from(text, "base64").toString() : text));
  const lengths = valuesIn(pattern).map(({ first }) => first.length);
  const dropped = old
    .split("\n")
    .filter((line) => !next.includes(line))
    .join("\n");
  const couldBe = (word: string) =>
    lengths.includes(word.length) && !next.includes(word) && !sightings.includes(word);
  const sightings = liveValuesIn(pattern, textOf(sameField(manifest.resource, path, live)) ?? "").map(
    ([, text]) => text,
  );
  const words = [...(dropped.match(/[A-Za-z\d]+/g) ?? []), ...dropped.split(/[\s"']+/)];
  const rest = sightings.reduce((text, value) => text.replaceAll(value, ""), dropped).split("\n");
  const hidesOne = valuesIn(pattern).some(
    (value) => hasAnySign(value) && rest.some((line) => line.length >= value.first.length - 8),
  );
  return (
    !isHook &&
    (hidesOne || words.some(couldBe) || (PEM.test(old) && !sightings.some((text) => PEM.test(text))))
  );
}

const nameOf = ({ object, path }: Place) => `${formatRef(object.ref)} ${formatPath(path)}`;

function refusal(place: Place, why: string): Problem {
  const { ref, manifest } = place.object;
  return {
    code: "GENERATED_VALUE",
    message: `${nameOf(place)} is generated by the chart, and cannot be kept: ${why}.`,
    hint: `Give the value yourself, or make it anew with --regenerate=${selectorFor(ref)}.`,
    source: manifest.source,
    ref,
  };
}

function secretTexts(objects: readonly Rendered[]): string[] {
  return objects
    .filter(({ manifest }) => isSecret(manifest.resource))
    .flatMap(({ manifest }) => Object.values(objectAt(manifest.resource, ["data"])))
    .flatMap((value) => (typeof value === "string" ? Buffer.from(value, "base64").toString() : []));
}

function givenCertificates(objects: readonly Rendered[], values: readonly Generated[]): string[] {
  const blocks = secretTexts(objects).flatMap((text) => text.match(new RegExp(PEM, "g")) ?? []);
  return blocks.filter(
    (block) => block.includes("CERTIFICATE") && !values.some(({ first }) => first === block),
  );
}
