import { setTimeout as sleep } from "node:timers/promises";

/** Polls until `check` gives something truthy, and returns it. */
export async function until<T>(
  what: string,
  check: () => Promise<T | false | undefined>,
  { timeoutMs = 60_000 } = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`Waited ${timeoutMs / 1000} s for ${what}.`);
    await sleep(50);
  }
}
