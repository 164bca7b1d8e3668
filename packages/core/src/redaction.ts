import { DECRYPTED, decryptedPaths } from "./decrypted.ts";
import { stringifyJson } from "./json.ts";
import { type FieldPath, objectAt, valueAt } from "./path.ts";
import type { Resource } from "./resource.ts";

export const MASK = "***";

/** An annotation of an object with secret values: the key of the checksums that workloads have of them. */
export const CHECKSUM_KEY = "davit.dev/checksum-key";

/** Annotations in which other tools keep a whole copy of the manifest. */
const MANIFEST_COPY = /last-applied|\/original|objectset\.rio\.cattle\.io\/applied/;

export function isSecret({ apiVersion, kind }: Resource): boolean {
  return kind === "Secret" && apiVersion === "v1";
}

/** Whether it is a Secret, or has a field that was decrypted. */
export function hasSecrets(resource: Resource): boolean {
  return isSecret(resource) || resource.metadata?.annotations?.[DECRYPTED] !== undefined;
}

/** The fields of a resource that hold secret values. */
export function secretPaths(resource: Resource): FieldPath[] {
  if (!hasSecrets(resource)) return [];
  const values = (isSecret(resource) ? ["data", "stringData"] : []).flatMap((field): FieldPath[] => {
    const value = resource[field];
    if (value == null) return [];
    const keys = Object.keys(objectAt(resource, [field]));
    // A mistyped Secret may have its value where the map belongs.
    return value === objectAt(resource, [field]) ? keys.map((key) => [field, key]) : [[field]];
  });
  const annotations = Object.entries(objectAt(resource, ["metadata", "annotations"]))
    .filter(
      ([key, value]) =>
        key === CHECKSUM_KEY ||
        MANIFEST_COPY.test(key) ||
        /\b(?:data|stringData)"?:/.test(typeof value === "string" ? value : stringifyJson(value)),
    )
    .map(([key]) => ["metadata", "annotations", key]);
  return [...values, ...decryptedPaths(resource), ...annotations];
}

/** Shorter values would mask ordinary words, so they are only masked where the server quotes a value. */
const SHORTEST_MASKED = 4;

const ECHOES: readonly (readonly [RegExp, string])[] = [
  [/valueUnstructured\{.*\}/gs, `valueUnstructured{${MASK}}`],
  [/Invalid value: "\{.*\}"/gs, `Invalid value: "${MASK}"`],
  [/invalid character '.+?'/g, `invalid character '${MASK}'`],
];

/** Removes from a server's message whatever it may echo of these objects' secret values. */
export function redactSecrets(message: string, resources: readonly Resource[]): string {
  const secrets = resources.filter(hasSecrets);
  if (secrets.length === 0) return message;
  const spellings = secrets
    .flatMap((secret) => secretPaths(secret).map((path) => valueAt(secret, path)))
    .flatMap((value) =>
      value == null ? [] : spell(typeof value === "string" ? value : stringifyJson(value)),
    )
    .filter((spelling) => spelling !== "")
    .sort((left, right) => right.length - left.length);
  const masked = spellings.reduce(without, message);
  return ECHOES.reduce((text, [echo, replacement]) => text.replace(echo, replacement), masked);
}

/** The server's own words, by which a refusal is understood. A wholly encrypted Role has `create` among its values. */
const STOCK_PHRASE = new RegExp(
  `(${[
    "failed to create typed patch object",
    "failed to convert new object",
    "strict decoding error",
    "field not declared in schema",
    "unknown field",
    "field is immutable",
    "Invalid value",
    "cannot (?:get|list|watch|create|update|patch|delete) resource",
    "(?:admission|conversion|failed calling) webhook",
  ].join("|")})`,
);

function without(text: string, spelling: string): string {
  if (spelling.length < SHORTEST_MASKED)
    return text.replaceAll(`"${spelling}"`, `"${MASK}"`).replaceAll(`value: ${spelling}:`, `value: ${MASK}:`);
  const parts = /^[a-z]+$/i.test(spelling) ? text.split(STOCK_PHRASE) : [text];
  return parts.map((part, index) => (index % 2 ? part : part.replaceAll(spelling, MASK))).join("");
}

function spell(value: string): string[] {
  const forms = [value, Buffer.from(value).toString("base64"), Buffer.from(value, "base64").toString()];
  return forms.flatMap((form) => [form, form.trim(), form.trim().replace(/\s+/g, " "), ...quotedForms(form)]);
}

const GO_ESCAPES: Readonly<Record<string, string>> = { "\x07": "\\a", "\v": "\\v" };

/** As JSON has it between quotes, as Go's JSON does, and as Go's `%q` does. */
export function quotedForms(text: string): string[] {
  const inJson = (part: string) => JSON.stringify(part).slice(1, -1);
  const escape = (character: string, letter: string, width: number) =>
    `\\${letter}${character.codePointAt(0)?.toString(16).padStart(width, "0")}`;
  const inGo = text.replace(/["\\]|(?! )[\p{C}\p{Z}]/gu, (character) => {
    if (inJson(character).length === 2 && character < "\x80") return inJson(character);
    return (
      GO_ESCAPES[character] ?? (character < "\x80" ? escape(character, "x", 2) : escape(character, "u", 4))
    );
  });
  return [inJson(text), inJson(text).replace(/[<>&\u2028\u2029]/g, (one) => escape(one, "u", 4)), inGo];
}
