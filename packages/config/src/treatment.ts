import type { Resource } from "@davit/core";
import { ANNOTATIONS } from "./annotation-table.ts";
import { hasKeyIn, keysAt, textAt } from "./annotations.ts";

/** What happens when an object that exists differs from its manifest. */
export type UpdateStrategy = "in-place" | "recreate-if-immutable" | "recreate" | "never";

/** A `precious` object is held like a claim. Nothing in a `harmless` one is worth a hold. */
export type Deletion = "precious" | "harmless";

export type Occasion = "install" | "upgrade" | "rollback";
export type Phase = "pre" | "with" | "post";

/** What an object's annotations, ours and other tools', ask for. */
export interface Treatment {
  /** The key of the annotation that says never to delete the object. */
  readonly keep?: string;
  readonly deletion?: Deletion;
  readonly update?: UpdateStrategy;
  /** An object that appears under its name just before the create is adopted. */
  readonly adoptsLatecomer?: true;
  /** It is not written. `frozen` counts on the live object too, and an `external` one is awaited. */
  readonly untouched?: "ignored" | "frozen" | "external";
  /** It is no part of the app. */
  readonly leftOut?: true;

  /** Instead of the run's own setting. */
  readonly wait?: boolean;
  readonly timeoutMs?: number;
  readonly minimumAvailable?: string;

  readonly versioned?: true;
  readonly versionsKept?: number;
  readonly keepsOriginal?: true;
  readonly renewAfterMs?: number;
  readonly restartsWithConfig?: true;

  /** When a hook runs. */
  readonly hook?: Readonly<Partial<Record<Occasion, Phase>>>;
  readonly deleteAfter?: readonly ("succeeded" | "failed")[];
  readonly weight?: number;
  readonly wave?: number;
  readonly beforeKinds?: readonly string[];
  readonly builtInOrder?: false;
}

const RANK = new Map([...ANNOTATIONS.keys()].map((key, index) => [key, index]));

/**
 * Never throws: a live object's mistakes are ignored. Where two annotations disagree, create-only wins, since it
 * loses nothing, and otherwise the table's first.
 */
export function treatmentOf(
  resource: Resource,
  { hooks = true }: { readonly hooks?: boolean } = {},
): Treatment {
  // This runs several times for each object, and most have none.
  if (!hasKeyIn(resource, ANNOTATIONS)) return {};
  const found = (["annotations", "labels"] as const).flatMap((place) =>
    keysAt(resource, place).flatMap((key) => {
      const row = ANNOTATIONS.get(key);
      const counts = row?.means && (place === "annotations" || row.alsoLabel) && (hooks || !row.ofHooks);
      const meaning = counts ? row.means?.(textAt(resource, place, key) ?? "", key) : undefined;
      return meaning ? { meaning, rank: RANK.get(key) ?? 0 } : [];
    }),
  );
  const meanings = found.sort((left, right) => right.rank - left.rank).map(({ meaning }) => meaning);
  const createOnly = meanings.find(({ update }) => update === "never") && { update: "never" };
  return Object.assign({}, ...meanings, createOnly) as Treatment;
}
