import { formatRef, type Problem, type Ref, refOf, throwIfAny } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { hasStatus } from "@davit/kube/internal";
import { type LiveObjects, type Plan, withoutControls } from "@davit/plan/internal";
import { currentGroup } from "./kinds.ts";
import { type Claim, declaredMarks, type Lookup, TOOLS } from "./reach-tools.ts";
import { type Taken, takenBy } from "./taken.ts";

interface Options {
  /** The plan is only for reading, so a record that may not be read need not stop it. */
  readonly approximate?: boolean;
  readonly signal?: AbortSignal;
}

/**
 * Rejects if another tool could still delete an object that the plan takes. It reads only for objects that such a tool
 * has marked or written. Resolves to what an approximate plan could not check.
 */
export async function checkOutOfReach(
  cluster: Cluster,
  plan: Plan,
  objects: LiveObjects,
  { approximate, signal }: Options,
): Promise<Problem[]> {
  const retiring = new Set(plan.apps.flatMap(({ record }) => record.retiring ?? []).map(({ uid }) => uid));
  const lookup: Lookup = { cluster, signal, answers: new Map() };

  async function check(taken: Taken): Promise<{ refused?: Problem; unknown?: Problem }> {
    const ref = refOf(taken.live);
    const about = ({ why, hint }: Claim): Problem => ({
      code: "OWNED_ELSEWHERE",
      message: withoutControls(`${formatRef(ref)} ${why}.`),
      hint: withoutControls(hint),
      source: taken.source,
      ref,
    });
    const isAmong = (refs: readonly Ref[]) => refs.some((listed) => isListedAs(ref, listed));
    const claims = declaredMarks(taken);
    let unknown: Problem | undefined;
    for (const { name, claimsOn, rights } of TOOLS) {
      try {
        claims.push(...(await claimsOn(taken, lookup, isAmong)));
      } catch (error) {
        if (!hasStatus(error, 403)) throw error;
        const why = `may still be listed by ${name}, which could delete it: reading that record is forbidden`;
        unknown = about({ why, hint: `Take it with the right to ${rights}.` });
      }
    }
    const claim = claims.find(({ uid }) => uid === undefined || !retiring.has(uid));
    return claim ? { refused: about(claim) } : { unknown };
  }

  const results = await Promise.all(takenBy(plan, objects).map(check));
  const unknown = results.flatMap((result) => result.unknown ?? []);
  throwIfAny([...results.flatMap((result) => result.refused ?? []), ...(approximate ? [] : unknown)]);
  return unknown;
}

/** A record may give a cluster-scoped object a namespace. */
function isListedAs({ group, kind, namespace, name }: Ref, listed: Ref): boolean {
  return (
    name === listed.name &&
    kind === listed.kind &&
    group === currentGroup(listed) &&
    (namespace === "" || namespace === listed.namespace)
  );
}
