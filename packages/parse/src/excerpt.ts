import { MASK } from "@davit/core";
import { count } from "./scan.ts";

const SECRET_SIGN = /\bSecret(?:List)?\b|stringData|\bkind\W{1,20}secret/;
const KIND = /\bkind["']?:[ \t]*["']?[A-Z]/;
const NAMED_GROUP = /\bapiVersion["']?:[ \t]*["']?[a-z][\w.-]{0,252}\/v\d/;
const CORE_KIND =
  /\bkind["']?:[ \t]*["']?(?:ConfigMap|Endpoints|LimitRange|Namespace|PersistentVolume|Pod|Replication|Resource|Service)/;
const CONFIG_MAP = /\bkind["']?:[ \t]*["']?ConfigMap\b/g;
const DATA = /\bdata["']?[ \t]*(?::|$)/gm;

/**
 * Looks at the text, since a broken document cannot be parsed. It is harmless only if its kind cannot be a
 * misspelt Secret, it never mentions Secret, and every `data` key belongs to a ConfigMap.
 */
export function mayHoldSecret(text: string): boolean {
  const isOtherType = CORE_KIND.test(text) || (NAMED_GROUP.test(text) && KIND.test(text));
  return !isOtherType || SECRET_SIGN.test(text) || count(text, DATA) > count(text, CONFIG_MAP);
}

const FIELDS =
  "apiVersion|kind|metadata|name|generateName|namespace|labels|annotations|type|data|stringData|items";
const FIELD = new RegExp(`^(?:${FIELDS})$`);
// Any other key could be a line from the middle of a value that is itself YAML.
const HARMLESS_START = new RegExp(`^[ \\t]*(?:- +)?(?:"?(?:${FIELDS})"?:[ \\t]*)?`);

/** An object's own type. Indented, the same line could be part of a value. */
const TYPE_LINE =
  /^(?:apiVersion: +(?:[a-z][a-z\d.]*\/)?v\d+(?:(?:alpha|beta)\d+)?|kind: +[A-Z][A-Za-z]*) *$/;

/** Whether a key is one of those that make up a Secret, as opposed to its content. */
export function isStructuralKey(key: string): boolean {
  return FIELD.test(key);
}

const WIDTH = 120;

/** A line of the input, safe to print: bounded, without control characters, and masked if it may be secret. */
export function excerptOf(line: string, { column, secret }: { column: number; secret: boolean }): string {
  if (secret && !TYPE_LINE.test(line)) {
    const start = HARMLESS_START.exec(line.slice(0, WIDTH))?.[0] ?? "";
    return start === line ? line : start + MASK;
  }
  const from = column <= WIDTH ? 0 : column - WIDTH / 2;
  const to = from + WIDTH;
  return `${from > 0 ? "…" : ""}${printable(line.slice(from, to))}${to < line.length ? "…" : ""}`;
}

export function printable(text: string): string {
  return text.replace(/(?!\t)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, "\uFFFD");
}
