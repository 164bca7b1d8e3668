import { acquireLock, readRevision } from "@davit/inventory/internal";
import type { AppId, Plan } from "@davit/plan";
import { allOrStop, type Session } from "../run.ts";

/** Locks the group, then its apps. Returns whether another run had any of them first. */
export async function lockAll(session: Session, { group, apps }: Plan): Promise<boolean> {
  const {
    cluster,
    control,
    options: { leaseSeconds },
    emit,
  } = session;
  let waited = false;
  const take = async (id: AppId, of: "app" | "group") => {
    const onWait = (holder: string) => emit({ type: "locked-out", name: id.name, holder });
    const lock = await acquireLock(cluster, id, { of, leaseSeconds, onWait, signal: control.stop });
    control.watchLock(lock);
    waited ||= lock.waited;
  };
  if (group) await take(group, "group");
  // Together, so that the locks of a run that died expire together. Only a group's run takes several, and it is alone.
  await allOrStop(
    session,
    apps.filter(({ record }) => !record.unstored).map(({ record }) => take(record.app, "app")),
  );
  return waited;
}

/** The first app whose record is no longer the one that the plan was made from. */
export async function staleApp(
  { cluster, control, heads }: Session,
  { apps }: Plan,
): Promise<AppId | undefined> {
  const revisions = await Promise.all(
    apps.map(async ({ record }) =>
      record.unstored ? record.revision : readRevision(cluster, record.app, { heads, signal: control.stop }),
    ),
  );
  return apps.find(({ record }, index) => record.revision !== revisions[index])?.record.app;
}
