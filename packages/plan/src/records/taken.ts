import { type Problem, refKey, type Resource, type Source, throwIfAny, uidOf } from "@davit/core";
import { isUpsert, isWrite } from "../model/change.ts";
import type { Settings } from "../model/intent.ts";
import type { LiveObjects } from "../model/live.ts";
import type { Plan } from "../model/plan.ts";
import type { Port } from "../model/port.ts";
import type { AppId } from "../model/record.ts";
import type { World } from "../model/world.ts";
import { otherTool } from "./ownership.ts";

/** An object that exists, and that a plan makes an app's. */
export interface Taken {
  readonly app: AppId;
  readonly live: Resource;
  /** The other tools whose marks it has. */
  readonly tools: readonly string[];
  /** The tool whose record the plan retires, if it is imported from that. */
  readonly from?: string;
  readonly desired?: Resource;
  readonly source?: Source;
}

/** What davit takes must be out of the old tool's reach. Resolves to what an approximate plan could not check. */
export async function checkTaken(
  plan: Plan,
  { live }: World,
  { approximate }: Settings,
  port: Port,
): Promise<Problem[]> {
  const retiring = plan.apps.flatMap(({ record }) => record.retiring ?? []);
  const unknown = await port.store.checkOutOfReach(takenBy(plan, live), retiring);
  if (!approximate) throwIfAny(unknown);
  return unknown;
}

function takenBy({ action, apps, changes }: Plan, objects: LiveObjects): Taken[] {
  const records = new Map(
    apps
      // A caller that keeps its own list has objects marked only to delete them.
      .filter(({ record }) => action !== "delete" || !record.unstored)
      .map(({ record: { app, entries, retiring = [] } }) => {
        const imports = new Map(entries.filter(({ from }) => from).map((entry) => [entry.uid, entry]));
        return [app.name, { app, imports, retires: retiring.length > 0 }] as const;
      }),
  );
  return changes.flatMap((change): Taken[] => {
    const record = records.get(change.app);
    const takes = change.op === "adopt" || change.op === "recreate";
    if (!record || change.op === "delete" || change.op === "release" || (!takes && record.imports.size === 0))
      return [];
    const live = objects.get(refKey(change.ref));
    const entry = live && record.imports.get(uidOf(live));
    if (!live || (!takes && !entry)) return [];
    return [
      {
        app: record.app,
        live,
        tools: otherTool(live)?.tools ?? [],
        from: record.retires ? entry?.from : undefined,
        desired: isWrite(change) ? change.desired : undefined,
        source: isUpsert(change) ? change.source : undefined,
      },
    ];
  });
}
