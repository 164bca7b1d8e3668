import { type Resource, refKey, type Source } from "@davit/core";
import {
  type AppId,
  isUpsert,
  isWrite,
  type LiveObjects,
  otherTool,
  type Plan,
  uidOf,
} from "@davit/plan/internal";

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

export function takenBy({ action, apps, changes }: Plan, objects: LiveObjects): Taken[] {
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
