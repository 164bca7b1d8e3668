import type { Policy } from "@davit/config";
import {
  equalJson,
  formatPath,
  type Json,
  MASK,
  type Resource,
  stringifyJson,
  valueAt,
  withValue,
} from "@davit/core";
import { diff, type FieldChange } from "@davit/diff";
import type { Change, Update } from "../model/change.ts";
import { seenClosely } from "../model/live.ts";
import { markOn } from "../model/mark.ts";
import { withoutBookkeeping } from "./decide.ts";
import { additionsTo } from "./dropped.ts";
import { mergeLocally } from "./merge.ts";
import { REPLICAS } from "./shared.ts";

/**
 * The fields of an object that have changed since a plan was made, if they bear on what was reviewed. For an update,
 * those that it writes or would now write do, and those that a person has added. For a delete or a recreate, all do.
 * A count of replicas that the input leaves open never does. `rebased` is an update's manifest, rebased on `live`.
 */
export function staleness(
  change: Change,
  live: Resource,
  { policy, rebased }: { policy: Policy; rebased?: Resource },
) {
  const seen = "seen" in change ? change.seen : undefined;
  if (seenClosely(live).content === seen?.content) return undefined;
  if (change.op === "import")
    return markOn(live) === seen?.mark ? undefined : { fields: ["metadata.labels"] };
  const paths =
    (change.op === "update" || change.op === "adopt") && rebased && !change.restore
      ? overwritten(change, live, { policy, rebased })
      : changedAnywhere(change, live, policy);
  return paths?.length === 0 ? undefined : { fields: [...new Set(paths)] };
}

/** A plan does not hold a masked value, so it cannot tell that one is still the same. */
const isMasked = (value: Json | undefined) => value !== undefined && stringifyJson(value).includes(MASK);

function overwritten(
  change: Update,
  live: Resource,
  { policy, rebased }: { policy: Policy; rebased: Resource },
): string[] {
  const reviewed = change.diff;
  const next = mergeLocally(rebased, live, change);
  const now = diff(withoutBookkeeping(live), next, policy);
  const isAsReviewed = ({ path, before }: FieldChange) =>
    !isMasked(before) &&
    // A local merge lacks the server's defaults, and so shows changes that the reviewed result does not have.
    (equalJson(valueAt(reviewed.after, path), before) ||
      reviewed.fields.some((field) => equalJson(field.path, path) && equalJson(field.before, before)));
  const hasMoved = ({ path }: FieldChange) =>
    !equalJson(valueAt(reviewed.before, path), valueAt(now.before, path));
  const written = [
    ...now.fields.filter((field) => !isAsReviewed(field)),
    ...reviewed.fields.filter(hasMoved),
  ];
  const mentioned = (change.left ?? []).flatMap(({ fields }) => fields);
  const byHand = additionsTo({ ...change, rebased, live }, next)
    .flatMap(({ fields }) => fields)
    .filter((field) => !mentioned.includes(field) && !/^(?:metadata\.|spec\.replicas$)/.test(field));
  return [...written.map(({ path }) => formatPath(path)), ...byHand];
}

/** Undefined if the plan cannot tell. */
function changedAnywhere(change: Change, live: Resource, policy: Policy): string[] | undefined {
  const shown = "diff" in change ? change.diff.before : "seen" in change ? change.seen?.shown : undefined;
  const now = diff("diff" in change ? withoutBookkeeping(live) : live, undefined, policy).before;
  if (!shown || !now) return undefined;
  const isOpen = !("desired" in change) || valueAt(change.desired, REPLICAS) === undefined;
  const [left, right] = [shown, now].map(
    (object) => (isOpen ? withValue(object, REPLICAS, undefined) : object) as Resource,
  );
  const paths = diff(left, right)
    .fields.filter(({ before, after }) => !isMasked(before) || !isMasked(after))
    .map(({ path }) => formatPath(path));
  return paths.length === 0 && isMasked(now) ? undefined : paths;
}
