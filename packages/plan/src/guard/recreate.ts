import { objectPolicy } from "@davit/config";
import { formatRef, type Problem, type Resource, withValue } from "@davit/core";
import { markOf, withMark } from "../mark.ts";
import { otherTool } from "../ownership.ts";
import type { Held, Release } from "../plan.ts";
import { uidOf } from "../world.ts";
import type { Rehearsed } from "../writes/decide.ts";
import type { Candidate } from "./gate.ts";

/** The objects to be recreated, as the gate will find them once the app has marked and recorded them. */
export function replacedObjects(rehearsed: readonly Rehearsed[]): Candidate[] {
  return rehearsed.flatMap(({ draft, dryRun }) => {
    if (!draft.live || dryRun?.outcome !== "replaceable") return [];
    const { app, ref, type, live, desired, policy, standing, taken } = draft;
    const adopted = !taken && (standing.is !== "recorded" || standing.entry.adopted) ? true : undefined;
    const entry = { ref, plural: type.plural, uid: uidOf(live), adopted } as const;
    // A keep that arrives together with the change counts too.
    const kept = objectPolicy(desired, policy).keep !== undefined;
    const ours = asTaken(live, markOf(app));
    return [
      {
        app,
        entry,
        live: kept ? withValue(ours, ["metadata", "annotations"], desired.metadata.annotations) : ours,
      },
    ];
  });
}

/** An object with our mark, and no other tool's. */
function asTaken(live: Resource, mark: string): Resource {
  const marks = otherTool(live)?.marks ?? [];
  return marks.reduce((result, path) => withValue(result, path, undefined), withMark(live, mark));
}

/** A recreate that the gate does not pass cannot be skipped as a prune can: the object would stay wrong. */
export function refusalToRecreate(verdict: Held | Release): Problem {
  const { ref } = verdict;
  const why = verdict.op === "hold" ? `it is held: ${reasonsOf(verdict)}` : verdict.message;
  const hint =
    verdict.op === "hold" ? overrideFor(verdict) : "Undo the change, or give the object a new name.";
  return { code: "HELD", message: `${formatRef(ref)} is not recreated, because ${why}.`, hint, ref };
}

export function reasonsOf({ holds }: Pick<Held, "holds">): string {
  return holds.map(({ message }) => message).join("; ");
}

/** The exact flags that let a held object go. */
export function overrideFor({ allowDelete, ref }: Held): string {
  if (allowDelete.length === 0) return `To stop tracking it, run: davit forget ${ref.kind}/${ref.name}`;
  return `To delete it, pass ${allowDelete.map((selector) => `--allow-delete ${selector}`).join(" ")}`;
}
