import { refKey } from "@davit/core";
import { allObjects, objectFailed, type Run } from "../run.ts";
import { upsert } from "./upsert.ts";
import { deferredCreates, validateNow } from "./validate.ts";

/** Writes each wanted object once all that it comes after is ready. Throws if anything failed. */
export async function applySteps(run: Run): Promise<void> {
  const { plan, control, result } = run;
  const changes = new Map(
    plan.changes.filter((change) => "desired" in change).map((change) => [refKey(change.ref), change]),
  );
  for (const { ref } of result.applied) changes.delete(refKey(ref));
  const deferred = deferredCreates(plan);

  /** Whether the dependants of each step may start. */
  const verdicts = new Map<string, Promise<boolean>>();
  const tasks = plan.steps.map(async ({ id, after }) => {
    const before = Promise.all(after.flatMap((other) => verdicts.get(other) ?? []));
    let letGo = (_mayStart: boolean) => {};
    verdicts.set(id, new Promise((resolve) => (letGo = resolve)));
    if ((await before).includes(false) || control.stop.aborted) return letGo(false);
    try {
      const [change, waiting] = [changes.get(id), deferred.get(id)];
      if (change) await upsert(run, change, () => letGo(true));
      if (waiting) await validateNow(run, waiting);
      letGo(true);
    } catch (error) {
      objectFailed(run, error);
      letGo(false);
    }
  });
  await allObjects(run, tasks);
}
