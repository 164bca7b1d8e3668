import { isArray, isObject, type Json, type JsonObject } from "@davit/core";
import {
  type AliasEvent,
  COLLECTION_STYLE,
  EVENT_ID,
  type Event,
  type MappingEvent,
  SCALAR_STYLE,
  type ScalarEvent,
} from "js-yaml/browser";
import { scalarText, startOf, tagOf } from "./events.ts";
import { FINDINGS } from "./findings.ts";
import { type Budget, LimitExceeded } from "./limits.ts";
import { placeholderAt } from "./scan.ts";
import type { Report } from "./report.ts";
import { keyOf, resolvePlain, type Scalar, TAGS } from "./scalar.ts";
import { isSuspicious } from "./suspicious.ts";
import type { Places, Tree } from "./tree.ts";

interface Context {
  readonly text: string;
  readonly budget: Budget;
  readonly report: Report;
  /** Those of the earlier items, if this is a piece of a List. New ones are added. */
  readonly anchors?: Anchors | undefined;
  readonly repeatedKeys?: "last" | undefined;
}

/** Builds the value that kubectl would from one document's events, and notes where each part was written. */
export function compose(events: readonly Event[], context: Context): Tree {
  return new Composer(events, context).document();
}

/** An anchored value, with what it would cost to write it out again. */
interface Anchor {
  readonly value: Json;
  readonly values: number;
  readonly characters: number;
  readonly height: number;
}

export type Anchors = Map<string, Anchor>;

type NodeEvent = Exclude<Event, { type: typeof EVENT_ID.DOCUMENT | typeof EVENT_ID.POP }>;

const NUMBER_KEY_COST = 4;
const MERGE_TAGS = new Set(["!", "!!merge"]);
const HASH_AS_VALUE = /[^\s#]{1,256}: +#\S/y;
const OBJECT_KEYS = new Set(["apiVersion", "kind", "metadata"]);

class Composer {
  readonly #events: readonly Event[];
  readonly #text: string;
  readonly #budget: Budget;
  readonly #report: Report;
  /** JSON has no unquoted text, so its numbers are meant as numbers. */
  readonly #isJson: boolean;
  readonly #lastKeyCounts: boolean;
  readonly #anchors: Anchors;
  /** Where the anchors are that may be the start of a text, until an alias shows otherwise. */
  readonly #doubtful = new Map<string, number>();
  readonly #places: Places = new Map();
  /** The first event only opens the document. */
  #index = 1;
  #offset = 0;
  #values = 0;
  #characters = 0;
  #deepest = 0;

  constructor(events: readonly Event[], { text, budget, report, anchors, repeatedKeys }: Context) {
    this.#lastKeyCounts = repeatedKeys === "last";
    this.#anchors = anchors ?? new Map<string, Anchor>();
    this.#events = events;
    this.#text = text;
    this.#budget = budget;
    this.#report = report;
    this.#isJson = /^\{\s*"/.test(text);
  }

  document(): Tree {
    const event = this.#next();
    const start = this.#offset;
    const root = event ? this.#value(event, 0, "") : null;
    for (const [name, offset] of this.#doubtful)
      this.#report.warning(offset, FINDINGS.anchor(this.#report.quote(name)));
    return { root, start, places: this.#places };
  }

  /** The next node of the open collection, or undefined at its end. */
  #next(): NodeEvent | undefined {
    const event = this.#events[this.#index++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    this.#offset = startOf(event) ?? this.#offset;
    return event;
  }

  #value(event: NodeEvent, depth: number, field: string): Json {
    const offset = this.#offset;
    const value = this.#node(event, depth, field);
    this.#values++;
    this.#budget.spend("values", 1, offset);
    if (typeof value === "number" && !Number.isFinite(value))
      this.#report.problem(offset, FINDINGS.notFinite);
    return value;
  }

  #node(event: NodeEvent, depth: number, field: string): Json {
    if (event.type === EVENT_ID.ALIAS) return this.#alias(event, depth);
    if (event.anchorStart < 0) return this.#content(event, depth, field);
    const name = this.#text.slice(event.anchorStart, event.anchorEnd);
    const [values, characters, deepest] = [this.#values, this.#characters, this.#deepest];
    this.#anchors.delete(name);
    this.#deepest = depth;
    const value = this.#content(event, depth, field);
    if (
      event.type === EVENT_ID.SCALAR &&
      event.style === SCALAR_STYLE.PLAIN &&
      (value === null || this.#report.secret)
    )
      this.#doubtful.set(name, event.anchorStart - 1);
    // An anchor of the same name inside this one was written later, and wins.
    if (!this.#anchors.has(name)) {
      const size = { values: this.#values - values, characters: this.#characters - characters };
      this.#anchors.set(name, { value, ...size, height: this.#deepest - depth });
    }
    this.#deepest = Math.max(deepest, this.#deepest);
    return value;
  }

  #content(event: Exclude<NodeEvent, AliasEvent>, depth: number, field: string): Json {
    if (event.type === EVENT_ID.SCALAR) return this.#scalar(event, field);
    this.#reach(depth + 1);
    return event.type === EVENT_ID.MAPPING ? this.#map(event, depth + 1) : this.#list(depth + 1, field);
  }

  #reach(depth: number): void {
    const limit = this.#budget.limits.depth;
    if (depth > limit) throw new LimitExceeded("depth", limit, this.#offset);
    if (depth > this.#deepest) this.#deepest = depth;
  }

  /** The value is shared, not copied. It is charged in full because whoever serializes it will copy it. */
  #alias(event: AliasEvent, depth: number): Json {
    const name = this.#text.slice(event.anchorStart, event.anchorEnd);
    const anchor = this.#anchors.get(name);
    if (!anchor) {
      this.#report.problem(this.#offset, FINDINGS.unknownAlias(this.#report.quote(name)));
      return {};
    }
    if (anchor.value !== null) this.#doubtful.delete(name);
    this.#reach(depth + anchor.height);
    this.#values += anchor.values;
    this.#characters += anchor.characters;
    this.#budget.spend("values", anchor.values, this.#offset);
    this.#budget.spend("repeatedBytes", anchor.characters, this.#offset);
    return anchor.value;
  }

  #scalar(event: ScalarEvent, field: string): Scalar {
    const text = scalarText(this.#text, event);
    this.#characters += text.length;
    if (event.tagStart >= 0) return this.#tagged(event, text);
    if (event.style !== SCALAR_STYLE.PLAIN) return text;
    if (text.startsWith("\u00A0")) this.#report.warning(this.#offset, FINDINGS.noBreakSpace);
    const value = resolvePlain(text);
    if (typeof value !== "string" && !this.#isJson && isSuspicious(text, value, field)) {
      const read = this.#report.secret ? `a ${typeof value === "boolean" ? "boolean" : "number"}` : value;
      this.#report.warning(this.#offset, FINDINGS.surprise(this.#report.quote(text), String(read)));
    }
    return value;
  }

  #tagged(event: ScalarEvent, text: string): Scalar {
    const tag = tagOf(this.#text, event);
    const resolve = TAGS.get(tag);
    const value = resolve?.(text);
    if (value !== undefined) return value;
    if (resolve) this.#report.problem(event.tagStart, FINDINGS.wrongTag(tag));
    else this.#report.warning(event.tagStart, FINDINGS.unknownTag(this.#report.quote(tag)));
    return text;
  }

  #list(depth: number, field: string): Json[] {
    const list: Json[] = [];
    const offsets: number[] = [];
    for (let event = this.#next(); event; event = this.#next()) {
      offsets.push(this.#offset);
      list.push(this.#value(event, depth, field));
    }
    // A pushed-to array keeps room for 16 more, which would triple the memory that manifests hold.
    const trimmed = list.slice();
    if (offsets.length > 0) this.#places.set(trimmed, offsets.slice());
    return trimmed;
  }

  #map(opening: MappingEvent, depth: number): JsonObject {
    const map: Record<string, Json> = {};
    const written = new Map<string, number>();
    let merged: Map<string, number> | undefined;
    let joined = false;
    for (let event = this.#next(); event; event = this.#next()) {
      const offset = this.#offset;
      const isMerge = this.#isMergeKey(event);
      const key = isMerge ? undefined : this.#key(event, opening, depth);
      const first = key === undefined ? undefined : written.get(key);
      const valueEvent = this.#next();
      const value = valueEvent ? this.#value(valueEvent, depth, key ?? "") : null;
      if (value === null && this.#startsWithHash(offset)) this.#report.warning(offset, FINDINGS.comment);
      // After a missing `---` is reported, the other keys that the two objects share are not.
      if (key !== undefined && first !== undefined && !joined) {
        joined = depth === 1 && OBJECT_KEYS.has(key);
        const word = (finding: typeof FINDINGS.duplicateKey) => () =>
          finding(this.#report.quote(key), this.#report.lineOf(first));
        if (joined) this.#report.problem(offset, word(FINDINGS.missingSeparator));
        // Charts often write a label twice, and nothing is lost if both say the same.
        else if (map[key] === value) this.#report.warning(offset, word(FINDINGS.repeatedKey));
        else if (!this.#lastKeyCounts) this.#report.problem(offset, word(FINDINGS.duplicateKey));
      }
      if (isMerge)
        this.#merge(value, { map, written, merged: (merged ??= new Map<string, number>()), offset });
      else if (key !== undefined) {
        setKey(map, key, value);
        written.set(key, offset);
        merged?.delete(key);
      }
    }
    if (merged || written.size > 0)
      this.#places.set(map, merged ? new Map([...written, ...merged]) : written);
    return map;
  }

  #startsWithHash(keyOffset: number): boolean {
    HASH_AS_VALUE.lastIndex = keyOffset;
    return HASH_AS_VALUE.test(this.#text) && this.#report.secret;
  }

  #isMergeKey(event: NodeEvent): boolean {
    if (event.type !== EVENT_ID.SCALAR || event.valueEnd - event.valueStart !== 2) return false;
    if (!this.#text.startsWith("<<", event.valueStart)) return false;
    return event.tagStart < 0 ? event.style === SCALAR_STYLE.PLAIN : MERGE_TAGS.has(tagOf(this.#text, event));
  }

  #key(event: NodeEvent, opening: MappingEvent, depth: number): string | undefined {
    const offset = this.#offset;
    const value = this.#node(event, depth, "");
    if (typeof value === "string") return value;
    if (typeof value !== "object") {
      // Formatting a numeric key as kubectl does is slow, so it counts as several values.
      this.#budget.spend("values", NUMBER_KEY_COST, offset);
      return keyOf(value, event.type === EVENT_ID.SCALAR ? scalarText(this.#text, event) : String(value));
    }
    // YAML reads `{{NAME}}` as a map whose only key is a map.
    const placeholder = opening.style === COLLECTION_STYLE.FLOW && placeholderAt(this.#text, opening.start);
    if (placeholder) this.#report.problem(opening.start, FINDINGS.template(this.#report.quote(placeholder)));
    else this.#report.problem(offset, FINDINGS.badKey);
    return undefined;
  }

  /** As in kubectl, a merge overrides the keys above it, and of several maps the first wins. */
  #merge(value: Json, { map, written, merged, offset }: MergeTarget): void {
    const sources = isArray(value) ? value : [value];
    if (!sources.every(isObject)) return this.#report.problem(offset, FINDINGS.badMerge);
    for (const source of sources.toReversed()) {
      const places = this.#places.get(source);
      for (const [key, item = null] of Object.entries(source)) {
        const own = merged.has(key) ? undefined : written.get(key);
        if (own !== undefined && map[key] !== item) {
          this.#report.warning(own, FINDINGS.overridden(this.#report.quote(key)));
        }
        setKey(map, key, item);
        merged.set(key, (places instanceof Map ? places.get(key) : undefined) ?? offset);
      }
    }
  }
}

interface MergeTarget {
  readonly map: Record<string, Json>;
  readonly written: ReadonlyMap<string, number>;
  readonly merged: Map<string, number>;
  readonly offset: number;
}

function setKey(map: Record<string, Json>, key: string, value: Json): void {
  if (key !== "__proto__") map[key] = value;
  else Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
}
