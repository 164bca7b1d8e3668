import {
  equalJson,
  isObject,
  type Json,
  type JsonObject,
  type Resource,
  valueAt,
  withValue,
} from "@davit/core";
import { isOurs } from "../model/mark.ts";
import { formatMember, type Member, shapeOf } from "../writes/field-set.ts";
import { contentOf, withContent } from "./content.ts";
import type { Copy } from "./journal.ts";
import { itemsOf, reordered } from "./lists.ts";

// A three-way merge: what differs between `before` and `after` is the run's doing, and all else in `live` stays.

export interface Reverted {
  readonly object: Resource;
  /** The fields that the run changed, and someone else has since. They are only put back by force. */
  readonly clashes: readonly string[];
}

/** The same place in each form of the object. */
interface Sides {
  readonly before: Json | undefined;
  readonly after: Json | undefined;
  readonly live: Json | undefined;
}

/**
 * The live object without what a run changed in it. With no `after`, the run deleted it and it has been made anew, so
 * it gets what it lacks.
 */
export function revert(
  copy: Pick<Copy, "after" | "withheld"> & { readonly before: Resource },
  live: Resource,
  { force = false } = {},
): Reverted {
  const [before, after] = [withLiveValues(copy.before, copy, live), copy.after];
  const merge = new Merge({ before, after, live }, force);
  const content = merge.at([], {
    before: contentOf(before),
    after: after && contentOf(withLiveValues(after, copy, live)),
    live: contentOf(live),
  }) as Resource;
  return { object: withContent(live, content), clashes: merge.clashes.map(formatMember) };
}

/** A value that was not copied counts as unchanged. */
export function withLiveValues(side: Resource, { withheld = [] }: Pick<Copy, "withheld">, live: Resource) {
  return withheld.reduce((result, path) => withValue(result, path, valueAt(live, path)), side);
}

class Merge {
  readonly clashes: Member[] = [];
  readonly #forms: { before: Resource; after?: Resource; live: Resource };
  readonly #force: boolean;
  /** Every form's fields, which shows where the server merges and by which keys. */
  readonly #shape: JsonObject;

  constructor(forms: { before: Resource; after?: Resource; live: Resource }, force: boolean) {
    this.#forms = forms;
    this.#force = force;
    const entries = [forms.before, forms.after, forms.live].flatMap((form) => ownersOf(form, []));
    this.#shape = shapeOf(entries);
  }

  at(member: Member, sides: Sides, isInAdded = false): Json | undefined {
    const { before, after, live } = sides;
    // The server's defaults for something that the run added go with that.
    if (isInAdded && after === undefined && !this.#isOwned("live", member)) return undefined;
    if (equalJson(before, after) || equalJson(before, live)) return live;
    if (!this.#forms.after) return this.#fill(member, sides);
    const isItem = member.at(-1)?.startsWith("f:") === false;
    const clashesBefore = this.clashes.length;
    const merged = live !== undefined && !(isItem && after === undefined) && this.#inside(member, sides);
    if (!merged) return this.#isRuns(member, sides) ? before : this.#clash(member, sides);
    if (!isItem || before !== undefined || merged.value === undefined) return merged.value;
    // Half of a list's item is no item.
    this.clashes.length = clashesBefore;
    return this.#clash(member, sides);
  }

  #fill(member: Member, sides: Sides): Json | undefined {
    // Of what the server gave it, only a node port can change in place.
    if (member.at(-1) === "f:nodePort" && !this.#isOwned("live", member)) return sides.before ?? sides.live;
    if (member.length > 1 && !this.#isOwned("before", member)) return sides.live;
    if (sides.live === undefined || sides.live === "") return sides.before;
    return this.#inside(member, sides)?.value ?? this.#clash(member, sides);
  }

  #clash(member: Member, { before, live }: Sides): Json | undefined {
    this.clashes.push(member);
    return this.#force ? before : live;
  }

  /** Undefined for what can only be taken whole. */
  #inside(member: Member, sides: Sides): { value: Json | undefined } | undefined {
    const { before, after, live } = sides;
    const shape = valueAt(this.#shape, member);
    if (member.length > 0 && equalJson(shape, {})) return undefined;
    const forms = [before, after, live];
    const isMap = forms.every((form) => form === undefined || isObject(form));
    const parts = isMap ? forms.map(fieldsOf) : itemsOf(forms, shape);
    const [was, became, is] = parts ?? [];
    if (!was || !became || !is) return undefined;
    const merged = new Map<string, Json>();
    for (const step of new Set([...is.keys(), ...was.keys()])) {
      const inner = { before: was.get(step), after: became.get(step), live: is.get(step) };
      const value = this.at([...member, step], inner, before === undefined);
      if (value !== undefined) merged.set(step, value);
    }
    if (merged.size === 0 && before === undefined) return { value: undefined };
    if (!isMap) return { value: reordered(merged, { before: was, after: became, live: is }) };
    return { value: Object.fromEntries([...merged].map(([step, value]) => [step.slice(2), value])) };
  }

  /** Whether the live value is the run's, or what the server made of that. */
  #isRuns(member: Member, { after, live }: Sides): boolean {
    if (!equalJson(live, after)) return live !== undefined && !this.#isOwned("live", member);
    if (live === undefined) return true;
    // The write may never have happened, and someone else have had the same idea.
    const owners = ownersOf(this.#forms.live, member);
    const expected = ownersOf(this.#forms.after, member).map(({ manager }) => manager);
    return owners.length === 0 || owners.some((entry) => isOurs(entry) || expected.includes(entry.manager));
  }

  /** Of an object without managedFields, anything may be someone's. */
  #isOwned(form: "before" | "live", member: Member): boolean {
    const object = this.#forms[form];
    return !object.metadata.managedFields?.length || ownersOf(object, member).length > 0;
  }
}

function ownersOf(object: Resource | undefined, member: Member) {
  return (object?.metadata.managedFields ?? []).filter(({ fieldsV1 }) => valueAt(fieldsV1, member));
}

function fieldsOf(map: Json | undefined): Map<string, Json> {
  const fields = Object.entries(isObject(map) ? map : {});
  return new Map(
    fields.flatMap(([key, value]) => (value === undefined ? [] : [[`f:${key}`, value] as const])),
  );
}
