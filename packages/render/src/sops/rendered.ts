import {
  cached,
  DavitError,
  type FieldPath,
  groupBy,
  type Json,
  leavesOf,
  type Manifest,
  searchFor,
  stringAt,
} from "@davit/core";
import { isFromCrds } from "../helm/output.ts";
import type { Decrypted } from "./decrypt.ts";
import { formsOf, textOf } from "./forms.ts";
import { marked } from "./mark.ts";

// A template can make anything of a value: a part of a URL, upper case, a checksum. So a field counts as decrypted if it
// has such a value in it, or if it changes when the chart is rendered with false values.

type Disguise = (value: Json) => Json;

interface Renders {
  readonly first: readonly Manifest[];
  /** Another render of the same input, if that differs. */
  readonly second?: readonly Manifest[];
  readonly render: (disguise: Disguise) => Promise<readonly Manifest[]>;
}

/** Gives what names the decrypted fields of each render of a chart. */
export async function markerFor(values: readonly Decrypted[], { first, second = first, render }: Renders) {
  if (values.length === 0) return (manifests: readonly Manifest[]) => manifests;
  const disguises = DISGUISES.filter((disguise) => values.some(({ value }) => disguise(value) !== value));
  const others = await Promise.all(disguises.map((disguise) => render(disguise).catch(unlessRefused)));
  const generated = new Set(changedFields(first, second));
  const derived = new Set(
    others.flatMap((other) => changedFields(first, other)).filter((id) => !generated.has(id)),
  );
  const foundIn = finderOf(values);
  const mark = (manifest: Manifest) =>
    marked(manifest.resource, (path, value) => {
      const found = foundIn(textOf(value));
      return found.length === 0 && (derived.has(idOf(manifest, path)) || isDigest(value)) ? values : found;
    });
  return (manifests: readonly Manifest[]) =>
    manifests.map((one) => (isFromCrds(one.source.file) ? one : { ...one, resource: mark(one) }));
}

/** A chart may check its values. Then only what can be seen of them is found. */
function unlessRefused(error: unknown): Manifest[] {
  if (error instanceof DavitError) return [];
  throw error;
}

/** It may be of a decrypted value, which a chart that refuses false values does not show. */
const isDigest = (value: Json) => /^[\da-f]{32,}$/.test(textOf(value));

/** Booleans switch whole parts of a chart off, which would hide what the other values do there. */
const DISGUISES: readonly Disguise[] = [
  (value) => (typeof value === "string" ? otherText(value) : typeof value === "number" ? value + 1 : value),
  (value) => (typeof value === "boolean" ? !value : value),
];

/** It has the same shape, so that a template can split or decode it, and no letter or digit is the same. */
function otherText(text: string): string {
  return text
    .replace(/[a-z]/g, (letter) => (letter === "b" ? "c" : "b"))
    .replace(/[A-Z]/g, (letter) => (letter === "B" ? "C" : "B"))
    .replace(/\d/g, (digit) => (digit === "1" ? "2" : "1"));
}

/** Names of objects and places in lists may differ between renders, so they are left out. */
function idOf({ resource, source }: Manifest, path: FieldPath): string {
  const steps = path.map((step, depth) =>
    typeof step === "string" ? step : (stringAt(resource, [...path.slice(0, depth + 1), "name"]) ?? ""),
  );
  return JSON.stringify([source.file, resource.kind, ...steps]);
}

/** The fields that both renders have, with other values. A mere change of order is what ranging over `keys` gives. */
function changedFields(one: readonly Manifest[], other: readonly Manifest[]): string[] {
  const fieldsOf = (manifests: readonly Manifest[]) =>
    manifests.flatMap((manifest) =>
      leavesOf(manifest.resource).map(({ path, value }) => ({
        id: idOf(manifest, path),
        text: textOf(value),
      })),
    );
  const sorted = (text: string) => text.split(/\b/).sort().join();
  const byId = groupBy(fieldsOf(other), ({ id }) => id);
  const theirs = new Map([...byId].map(([id, fields]) => [id, new Set(fields.map(({ text }) => text))]));
  const inOrder = new Map<string, Set<string>>();
  return fieldsOf(one)
    .filter(({ id, text }) => {
      const texts = theirs.get(id);
      if (!texts || texts.has(text)) return false;
      return !cached(inOrder, id, () => new Set([...texts].map(sorted))).has(sorted(text));
    })
    .map(({ id }) => id);
}

/** Finds the values that a field has in it, as it is or in base64. A short one must be the whole field. */
function finderOf(values: readonly Decrypted[]): (field: string) => Decrypted[] {
  const sought = values.filter(({ value }) => typeof value !== "boolean" && value !== "");
  const byText = groupBy(sought, ({ value }) => textOf(value).trim());
  const formsIn = searchFor(
    sought.flatMap((source) => formsOf(source.value).map((form) => ({ source, form }))),
    ({ form }) => form,
  );
  return (field) => {
    const texts = /^[\w+/=\s-]+$/.test(field) ? [field, Buffer.from(field, "base64").toString()] : [field];
    return texts.flatMap((text) => [
      ...(byText.get(text.trim()) ?? []),
      ...formsIn(text).map(({ source }) => source),
    ]);
  };
}
