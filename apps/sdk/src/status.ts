import type { Ref } from "@davit/core";
import { readRecord } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import { queriesFor, readObjects } from "@davit/observe";
import { type AppId, isRecordedAs, liveAt, markOf, markOn } from "@davit/plan";
import { readiness } from "@davit/status";
import { appIdOf, notFound } from "./app-id.ts";
import type { AppOptions } from "./options.ts";

export interface ObjectStatus {
  readonly ref: Ref;
  readonly state: "ready" | "progressing" | "failed" | "missing";
  readonly message: string;
}

export interface AppStatus extends AppId {
  readonly group?: string;
  readonly ready: boolean;
  readonly objects: readonly ObjectStatus[];
}

/** The readiness of each recorded object, by the built-in rules. */
export async function status(cluster: Cluster, options: AppOptions): Promise<AppStatus> {
  const { signal } = options;
  const app = appIdOf(cluster, options);
  const [served, record] = await Promise.all([
    cluster.discover({ refresh: true, signal }),
    readRecord(cluster, app, { signal }),
  ]);
  if (record.revision === undefined) throw notFound(app);
  const mark = markOf(app);
  const live = await readObjects(cluster, queriesFor(record.entries), {
    served,
    marks: [mark],
    signal,
  });

  const objects = record.entries.map((entry): ObjectStatus => {
    const { ref } = entry;
    const object = liveAt(live, ref);
    if (!object && entry.completed)
      return { ref, state: "ready", message: "succeeded, and was removed by its TTL" };
    if (!object)
      return { ref, state: "missing", message: entry.uid ? "deleted outside davit" : "not created yet" };
    if (!isRecordedAs(object, entry, app))
      return { ref, state: "missing", message: "someone else's object has its name" };
    if ((markOn(object) ?? mark) !== mark)
      return { ref, state: "missing", message: "another app has taken it" };
    const { state, message } = readiness(object);
    return { ref, state, message };
  });
  return { ...app, group: record.group, ready: objects.every(({ state }) => state === "ready"), objects };
}
