import {
  formatRef,
  type Problem,
  type Ref,
  refOf,
  refusalOf,
  throwIfAny,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Taken } from "@davit/plan";
import { currentGroup } from "./kinds.ts";
import { type Claim, declaredMarks, type Lookup, TOOLS } from "./reach-tools.ts";

/**
 * Rejects if another tool could still delete one of these objects. It reads only for those that such a tool has marked
 * or written. Resolves to what could not be checked.
 */
export async function checkOutOfReach(
  cluster: Cluster,
  objects: readonly Taken[],
  options: { readonly retiring: readonly { readonly uid: string }[]; readonly signal?: AbortSignal },
): Promise<Problem[]> {
  const retiring = new Set(options.retiring.map(({ uid }) => uid));
  const lookup: Lookup = { cluster, signal: options.signal, answers: new Map() };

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
        if (refusalOf(error)?.status !== 403) throw error;
        const why = `may still be listed by ${name}, which could delete it: reading that record is forbidden`;
        unknown = about({ why, hint: `Take it with the right to ${rights}.` });
      }
    }
    const claim = claims.find(({ uid }) => uid === undefined || !retiring.has(uid));
    return claim ? { refused: about(claim) } : { unknown };
  }

  const results = await Promise.all(objects.map(check));
  throwIfAny(results.flatMap((result) => result.refused ?? []));
  return results.flatMap((result) => result.unknown ?? []);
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
