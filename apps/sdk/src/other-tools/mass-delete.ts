import { DavitError } from "@davit/core";
import { massDeleteProblem, type Plan } from "@davit/plan/internal";

/** Throws the `MASS_DELETE` with which a run would refuse this plan, so that a preview can fail in the same way. */
export function refuseMassDelete({ massDelete }: Plan): void {
  if (massDelete) throw new DavitError(massDeleteProblem(massDelete));
}
