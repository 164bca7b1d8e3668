import { cached, firstFew, formatRef, groupBy, kindKey, type Problem, refKey, refOf } from "@davit/core";
import type { Settings } from "../model/intent.ts";
import { NAMESPACE } from "../model/kinds.ts";
import { hasChanges, type Plan } from "../model/plan.ts";
import type { Port, Store } from "../model/port.ts";
import type { AppId, AppRecord, Entry } from "../model/record.ts";
import type { World } from "../model/world.ts";
import { changedApps } from "../records/history.ts";
import { type Observed, observedIn, touchedBy } from "./copies.ts";
import { keysLost, undoCommandFor, withheldFrom } from "./journal.ts";

/** Whether a run's journal is stored, and the apps that are an exception to that. */
export interface Undoable {
  readonly undoable?: boolean;
  readonly irreversible?: ReadonlySet<string>;
}

/** Plans as if the run can be undone. If it turns out that it cannot, plans again, since the gate then holds more. */
export async function withJournal(
  decide: (undoable: Undoable) => Promise<Plan>,
  { world, historyLimit }: Settings & { readonly world: Pick<World, "live" | "tried"> },
  port: Port,
): Promise<{ plan: Plan; observed: Observed }> {
  const plan = await decide({ undoable: true });
  const observed = observedIn(world);
  if (plan.action === "hooks") return { plan: await decide({ undoable: false }), observed };
  if (plan.apps[0]?.record.unstored || !hasChanges(plan)) return { plan, observed };

  const changed = changedApps(plan);
  const rights = new Map<string, Promise<boolean>>();
  const mayStore = (app: AppId) => cached(rights, app.namespace, () => port.store.mayStoreJournal(app));
  const reasons = await Promise.all(
    changed.map(async ({ record: { app }, options }) => {
      const reason = await reasonAgainst(plan, app, {
        historyLimit: options?.historyLimit ?? historyLimit,
        mayStore,
      });
      return reason ? { app: app.name, ...reason } : [];
    }),
  );
  const obstacles = reasons.flat();
  const undoable = obstacles.length < changed.length;
  const exceptions = new Set(obstacles.map(({ app }) => app));
  const final =
    obstacles.length > 0 ? await decide({ undoable, irreversible: undoable ? exceptions : undefined }) : plan;
  const named = [...groupBy(obstacles, ({ why }) => why).values()].map((same): Problem => {
    const [{ why, hint }] = same;
    const extent = same.length < changed.length ? ` in app ${firstFew(same.map(({ app }) => app))}` : "";
    return { code: "IRREVERSIBLE", message: `This run cannot be undone${extent}, since ${why}.`, hint };
  });
  const warnings = [...final.warnings, ...named, ...(undoable ? uncopiedValues(plan, observed) : [])];
  return { plan: { ...final, warnings }, observed };
}

async function reasonAgainst(
  plan: Plan,
  app: AppId,
  { historyLimit, mayStore }: { historyLimit?: number; mayStore: Store["mayStoreJournal"] },
): Promise<{ why: string; hint?: string } | undefined> {
  if (plan.purge) return { why: "it purges the app" };
  if (historyLimit === 0) return { why: "the history's limit is 0" };
  if (
    plan.changes.some(
      ({ op, ref }) => op === "delete" && ref.name === app.namespace && kindKey(ref) === NAMESPACE,
    )
  ) {
    const hint = "To have it otherwise, keep an app's record in a namespace that the app does not deploy.";
    return { why: `it deletes namespace ${app.namespace}, where its copies would be`, hint };
  }
  // Whoever carries out an approximate plan has other rights.
  if (plan.approximate || (await mayStore(app))) return undefined;
  const hint = "That needs the rights to create, get, list and delete Secrets there.";
  return { why: `it may not store copies in namespace ${app.namespace}`, hint };
}

/** The Secrets in other namespaces that lose values which the journal may not have. */
function uncopiedValues(plan: Plan, observed: Observed): Problem[] {
  const records = new Map(plan.apps.map(({ record }) => [record.app.name, record]));
  const entries = new Map<string, Map<string, Entry>>();
  const entriesOf = ({ app, entries: own }: AppRecord) =>
    cached(entries, app.name, () => new Map(own.map((entry) => [refKey(entry.ref), entry])));
  return touchedBy(plan).flatMap(({ app, ref, change }): Problem[] => {
    const [record, seen] = [records.get(app), observed.get(refKey(ref))];
    if (!record || !seen || ref.kind !== "Secret" || !change || (change.op !== "delete" && !seen.next))
      return [];
    const entry = entriesOf(record).get(refKey(refOf(seen.live)));
    const keys = keysLost(withheldFrom(seen.live, record.app, entry), seen.live, seen.next);
    const message = `The change to ${formatRef(ref)} cannot be undone: davit did not write ${keys}, and so copies it to no other namespace.`;
    return keys ? [{ code: "IRREVERSIBLE", message, ref }] : [];
  });
}

/** The objects that are created from their manifests, although the journal has more of them. */
export function fullerCopies({ apps, changes }: Pick<Plan, "apps" | "changes">): Problem[] {
  return apps.flatMap(({ record: { app, project, history = [] } }) => {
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
      const hint = `To get that back, run: ${undoCommandFor({ app, project }, number, ref)}`;
      return [{ code: "FULLER_COPY", message, hint, ref }];
    });
  });
}
