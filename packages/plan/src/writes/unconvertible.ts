import { type FieldPath, isArray, isObject, type Json, type Resource } from "@davit/core";

const QUANTITY = /^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;
const QUANTITY_MAPS = new Set<unknown>([
  "limits",
  "requests",
  "hard",
  "capacity",
  "overhead",
  "default",
  "defaultRequest",
  "min",
  "max",
]);

const holdsQuantity = (path: FieldPath) => QUANTITY_MAPS.has(path.at(-2)) || path.at(-1) === "sizeLimit";

/** The server says what kind of value it could not convert, but not where. Each row is its wording and that kind. */
const SUSPECTS: readonly (readonly [RegExp, (value: Json, path: FieldPath) => boolean])[] = [
  [
    /quantit/,
    (value, path) => holdsQuantity(path) && typeof value === "string" && !QUANTITY.test(value.trim()),
  ],
  [
    /float64|unmarshal number/,
    (value, path) => !holdsQuantity(path) && typeof value === "number" && !Number.isInteger(value),
  ],
  [
    /base64/,
    (value, [field]) =>
      /^(data|binaryData)$/.test(String(field)) && typeof value === "string" && !isBase64(value),
  ],
];

function isBase64(text: string): boolean {
  return text.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(text);
}

export function unconvertibleField(manifest: Resource, message: string): FieldPath | undefined {
  const [, isSuspect] = SUSPECTS.find(([wording]) => wording.test(message)) ?? [];
  for (const [value, path] of leaves(manifest, [])) if (isSuspect?.(value, path)) return path;
  return undefined;
}

function* leaves(value: Json | undefined, path: FieldPath): Generator<readonly [Json, FieldPath]> {
  if (isArray(value)) for (const [index, item] of value.entries()) yield* leaves(item, [...path, index]);
  else if (isObject(value))
    for (const [key, item] of Object.entries(value)) yield* leaves(item, [...path, key]);
  else if (value !== undefined) yield [value, path];
}
