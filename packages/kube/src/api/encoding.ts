import { isObject, type Json, type Resource, stringifyJson } from "@davit/core";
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
