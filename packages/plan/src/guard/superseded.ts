import { compareText, groupBy, type Ref, refKey, refOf, type Resource } from "@davit/core";
import type { Affected } from "./view.ts";

/** `-ver-3`, or kustomize's `-7g2hk9t4bf`. These only ever tell versions of one object apart. */
const VERSION = /-(ver-\d+|[bcdfghkmt2456789]{10})$/;
/** `-v2`, or any hash of letters and digits. These may also tell twenty different objects apart. */
const MAYBE_VERSION = /[-.](v\d+|[a-f0-9]{7,64}|(?=[a-z]*\d)(?=\d*[a-z])[a-z0-9]{5,64})$/;

function stemOf(ref: Ref): string {
  const suffix = [VERSION, MAYBE_VERSION].find((pattern) => pattern.test(ref.name));
  return refKey(suffix ? { ...ref, name: ref.name.replace(suffix, "") } : ref);
}

/** What does not exist yet is newer than any timestamp. */
const madeAt = (live?: Resource) => (live ? (live.metadata.creationTimestamp ?? "") : "later");

/** Makes a function that gives the wanted objects that may be versions of one. */
export function versionsAmong<T extends Affected>(wanted: readonly T[]): (ref: Ref) => readonly T[] {
  const byStem = groupBy(wanted, ({ ref }) => stemOf(ref));
  return (ref) => byStem.get(stemOf(ref)) ?? [];
}

/** How many of the pruned objects have a newer version among the wanted ones. */
export function countSuperseded(
  pruned: readonly { live: Resource }[],
  versionsOf: (ref: Ref) => readonly Affected[],
): number {
  const objects = pruned.map(({ live }) => live);
  let count = 0;
  for (const olds of groupBy(objects, (live) => stemOf(refOf(live))).values()) {
    const times = versionsOf(refOf(olds[0]))
      .map(({ live }) => madeAt(live))
      .sort(compareText);
    const newest = times.at(-1) ?? "";
    for (const old of olds.sort((left, right) => compareText(madeAt(right), madeAt(left)))) {
      // Where the suffix is doubtful, each newer object excuses only one.
      const isCertain = VERSION.test(old.metadata.name);
      if ((isCertain ? newest : (times.at(-1) ?? "")) <= madeAt(old)) continue;
      if (!isCertain) times.pop();
      count++;
    }
  }
  return count;
}
