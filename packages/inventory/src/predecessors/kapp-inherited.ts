import type { Labelling } from "@davit/config";
import { invalidOption, type Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { APP_LABEL, type Entry } from "@davit/plan";
import { membersOf, pairSelector } from "./found.ts";
import { TOOL } from "./kapp.ts";
import { findLabelled } from "./search.ts";
import type { SearchOptions } from "./source.ts";

const ASSOCIATION = "kapp.k14s.io/association";

/** What inherited the app's label, such as a StatefulSet's claim, and asks to be deleted with the app. */
export async function listOwnedForDeletion(
  cluster: Cluster,
  { key, value }: Pick<Labelling, "key" | "value">,
  options: SearchOptions & { readonly mark?: string } = {},
): Promise<Entry[]> {
  const selector = pairSelector(key, value);
  if (!selector) {
    throw invalidOption(
      `${JSON.stringify(`${key}=${value}`)} is not a valid label.`,
      "Give one key and a value that is not empty.",
    );
  }
  const asking = (await findLabelled(cluster, selector, options)).filter(
    ({ live }) => live.metadata.annotations?.["kapp.k14s.io/owned-for-deletion"] !== undefined,
  );
  if (asking.length === 0) return [];

  // A workload that has moved to another app keeps its templates' labels, and so do its claims.
  const associationOf = ({ live }: { live: Resource }) => live.metadata.labels?.[ASSOCIATION];
  const others = options.mark === undefined ? APP_LABEL : `${APP_LABEL},${APP_LABEL}!=${options.mark}`;
  const moved = new Set(
    (await findLabelled(cluster, `${ASSOCIATION},${others}`, options)).map(associationOf),
  );
  return membersOf(
    asking.filter((found) => !moved.has(associationOf(found))),
    TOOL,
  );
}
