import { cached, groupBy } from "./collections.ts";

/** Up to here, a search for each text is quicker than an index. */
const FEW = 100;

/** Makes a function that gives the items whose text is a part of a string, in the order of `items`. */
export function searchFor<T>(items: readonly T[], textOf: (item: T) => string): (whole: string) => T[] {
  const all = items.map((item, rank) => ({ item, rank, text: textOf(item) }));
  if (all.length <= FEW)
    return (whole) => all.filter(({ text }) => whole.includes(text)).map(({ item }) => item);

  const byText = groupBy(all, ({ text }) => text);
  const shortest = all.reduce((least, { text }) => Math.min(least, text.length), Number.POSITIVE_INFINITY);
  const lengthsByStart = new Map<string, Set<number>>();
  for (const text of byText.keys())
    cached(lengthsByStart, text.slice(0, shortest), () => new Set<number>()).add(text.length);
  return (whole) => {
    const parts = new Set<string>();
    for (let at = 0; at + shortest <= whole.length; at++)
      for (const length of lengthsByStart.get(whole.slice(at, at + shortest)) ?? [])
        parts.add(whole.slice(at, at + length));
    return [...parts]
      .flatMap((part) => byText.get(part) ?? [])
      .sort((left, right) => left.rank - right.rank)
      .map(({ item }) => item);
  };
}
