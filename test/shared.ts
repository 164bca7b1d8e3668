import { afterAll } from "vitest";

/**
 * A set-up for all the tests of a file or `describe`, which runs when the first of them asks for it. `prepare` gets
 * what stands in for a test's context, and is cleaned up after the last test.
 */
export function shared(prepare) {
  const cleanUps = [];
  let prepared;
  afterAll(async () => {
    for (const cleanUp of cleanUps.toReversed()) await cleanUp();
  });
  return () => (prepared ??= prepare({ onTestFinished: (cleanUp) => cleanUps.push(cleanUp) }));
}
