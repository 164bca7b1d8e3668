import type { Resource } from "@davit/core";
import { hasKeyIn, keysAt, textAt } from "./keys.ts";
import type { Treatment } from "./settings.ts";
import { ANNOTATIONS } from "./table.ts";

const RANK = new Map([...ANNOTATIONS.keys()].map((key, index) => [key, index]));

/**
 * Never throws: a live object's mistakes are ignored. If two annotations disagree, create-only wins, since it
 * loses nothing. Otherwise the one that comes first in the table wins.
 */
export function treatmentOf(
  resource: Resource,
  { hooks = true }: { readonly hooks?: boolean } = {},
): Treatment {
  // This runs several times for each object, and most have none.
  if (!hasKeyIn(resource, ANNOTATIONS)) return {};
  const found = (["annotations", "labels"] as const).flatMap((place) =>
    keysAt(resource, place).flatMap((key) => {
      const parser = ANNOTATIONS.get(key);
      const counts =
        parser?.means && (place === "annotations" || parser.alsoLabel) && (hooks || !parser.needsHooks);
      const meaning = counts ? parser.means?.(textAt(resource, place, key) ?? "", key) : undefined;
      return meaning ? { meaning, rank: RANK.get(key) ?? 0 } : [];
    }),
  );
  const meanings = found.sort((left, right) => right.rank - left.rank).map(({ meaning }) => meaning);
  const createOnly = meanings.find(({ update }) => update === "never") && { update: "never" };
  return Object.assign({}, ...meanings, createOnly) as Treatment;
}
