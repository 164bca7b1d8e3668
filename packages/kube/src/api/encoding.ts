import {
  type ApiType,
  isArray,
  isObject,
  type Json,
  kindKey,
  type Resource,
  redactSecrets,
  stringifyJson,
  valueAt,
} from "@davit/core";
import { unexpectedAnswer } from "../requests/sender.ts";

/** JSON allows these raw. The server's YAML parser refuses some, and takes others for line breaks. */
const UNSAFE_IN_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** JSON that means the same when read as YAML. Emoji stay raw, since that parser refuses surrogate escapes. */
export function encodeForApply(resource: Resource): string {
  return stringifyJson(resource).replace(
    UNSAFE_IN_YAML,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function asResource(json: Json | undefined): Resource {
  if (isObject(json) && isObject(json.metadata)) return json as Resource;
  throw unexpectedAnswer("a Kubernetes object");
}

/** A function that masks this body's Secret values in the server's reply. The body is an object or a patch. */
export function redactorFor(type: ApiType, body: Json): ((text: string) => string) | undefined {
  if (kindKey(type) !== "Secret") return undefined;
  return (text) => {
    const parts = isArray(body)
      ? body.map((operation) => valueAt(operation, ["value"]))
      : [valueAt(body, ["data"]), valueAt(body, ["stringData"])];
    const data = Object.fromEntries(parts.flatMap(leaves).entries());
    return redactSecrets(text, [{ apiVersion: "v1", kind: "Secret", metadata: { name: "" }, data }]);
  };
}

function leaves(value: Json | undefined): Json[] {
  if (value == null) return [];
  if (typeof value !== "object") return [value];
  return Object.values<Json | undefined>(value).flatMap(leaves);
}
