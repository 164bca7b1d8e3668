import { massDeleteProblem } from "@davit/plan/internal";
import { DavitError, type Plan, type RunOptions } from "@davit/sdk";

/** A preview fails where the run would. */
export function refuseMassDelete({ massDelete }: Plan): void {
  if (massDelete) throw new DavitError(massDeleteProblem(massDelete));
}

/** The answer is the count, so that no habit of typing y gives it. */
export function confirmingMassDelete(
  ask: (question: string) => Promise<string>,
): RunOptions["confirmMassDelete"] {
  return async ({ count, recorded }) =>
    (await ask(`This prunes ${count} of ${recorded} objects. If the input is whole, type ${count}: `)) ===
    String(count);
}
