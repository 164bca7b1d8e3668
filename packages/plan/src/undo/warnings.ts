import { formatRef, type Problem, refKey, refOf } from "@davit/core";
import { selectorFor } from "../guard/allow-delete.ts";
import type { Plan } from "../plan.ts";
import { type Observed, touchedBy } from "./copies.ts";
import { keysLost, withheldFrom } from "./journal.ts";

export function irreversible(why: string, hint?: string): Problem {
  return { code: "IRREVERSIBLE", message: `This run cannot be undone, since ${why}.`, hint };
}

/** The Secrets in other namespaces that lose values which the journal may not have. */
export function uncopiedValues(plan: Plan, observed: Observed): Problem[] {
  const records = new Map(plan.apps.map(({ record }) => [record.app.name, record]));
  return touchedBy(plan).flatMap(({ app, ref, change }): Problem[] => {
    const [record, seen] = [records.get(app), observed.get(refKey(ref))];
    if (!record || !seen || ref.kind !== "Secret" || !change || (change.op !== "delete" && !seen.next))
      return [];
    const entry = record.entries.find((one) => refKey(one.ref) === refKey(refOf(seen.live)));
    const keys = keysLost(withheldFrom(seen.live, record.app, entry), seen.live, seen.next);
    const message = `The change to ${formatRef(ref)} cannot be undone: davit did not write ${keys}, and so copies it to no other namespace.`;
    return keys ? [{ code: "IRREVERSIBLE", message, ref }] : [];
  });
}

/** The objects that are created from their manifests, although the journal has more of them. */
export function fullerCopies({ apps, changes }: Pick<Plan, "apps" | "changes">): Problem[] {
  return apps.flatMap(({ record: { app, history = [] } }) => {
    const copies = new Map(
      history.flatMap(({ number, journal, fuller = [] }) =>
        journal ? fuller.map((key) => [key, number] as const) : [],
      ),
    );
    return (copies.size > 0 ? changes : []).flatMap((change): Problem[] => {
      const { ref } = change;
      const number = change.op === "create" && !change.restore && copies.get(refKey(ref));
      if (!number) return [];
      const message = `${formatRef(ref)} is created from its manifest. Revision ${number} deleted one that had more, and has a copy of it.`;
      const hint = `To get that back, run: davit undo -a ${app.name} -n ${app.namespace} --revision ${number} ${selectorFor(ref)}`;
      return [{ code: "FULLER_COPY", message, hint, ref }];
    });
  });
}
