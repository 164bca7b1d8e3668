import { acquireLock, readRevision } from "@davit/inventory/internal";
import type { AppId, Plan } from "@davit/plan";
import type { Session } from "./run.ts";

/** Locks the group, then each app in the plan's order. Returns whether another run had any of them first. */
export async function lockAll(
  { cluster, control, options: { leaseSeconds }, emit }: Session,
  { group, apps }: Plan,
): Promise<boolean> {
  let waited = false;
  const take = async (id: AppId, of: "app" | "group") => {
    const onWait = (holder: string) => emit({ type: "locked-out", name: id.name, holder });
    const lock = await acquireLock(cluster, id, { of, leaseSeconds, onWait, signal: control.stop });
    control.watchLock(lock);
    waited ||= lock.waited;
  };
  if (group) await take(group, "group");
  for (const { record } of apps) if (!record.unstored) await take(record.app, "app");
  return waited;
}

/** The first app whose record is no longer the one that the plan was made from. */
export async function staleApp({ cluster, control }: Session, { apps }: Plan): Promise<AppId | undefined> {
  const revisions = await Promise.all(
    apps.map(async ({ record }) =>
      record.unstored ? record.revision : readRevision(cluster, record.app, { signal: control.stop }),
    ),
  );
  return apps.find(({ record }, index) => record.revision !== revisions[index])?.record.app;
}
