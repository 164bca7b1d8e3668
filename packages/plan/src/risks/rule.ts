import { firstFew, groupBy } from "@davit/core";
import { type FieldDescription, formatField } from "@davit/diff";
import type { Write } from "../model/change.ts";

/** Says what is risky about a write, if anything is. `fields` is empty for a create. */
export type WriteRule = (write: Write, fields: readonly FieldDescription[]) => string | undefined;

export function listed(fields: readonly FieldDescription[], most = 4): string | undefined {
  return firstFew((fields.length > most ? unlikeFirst(fields) : fields).map(formatField), most) || undefined;
}

/** One field of each sort comes before a second of any, so that ten variables do not hide a memory limit. */
function unlikeFirst(fields: readonly FieldDescription[]): FieldDescription[] {
  const sorts = groupBy(fields, ({ path }) => path.filter((step) => typeof step === "string").join("."));
  return [...sorts.values()]
    .flatMap((alike) => [...alike.entries()])
    .sort(([left], [right]) => left - right)
    .map(([, field]) => field);
}

export const outsideMetadata = (fields: readonly FieldDescription[]) =>
  fields.filter(({ path }) => path[0] !== "metadata");
