import { acquireLock } from "@davit/inventory";
import type { Cluster } from "@davit/kube";
import type { AppId, Plan } from "@davit/plan";
import { allOrStop, type Session } from "../run.ts";

/** Locks the group, then its apps. Returns whether another run had any of them first. */
export async function lockAll(cluster: Cluster, session: Session, { group, apps }: Plan): Promise<boolean> {
  const { control, options, emit } = session;
  const { leaseSeconds } = options;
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
