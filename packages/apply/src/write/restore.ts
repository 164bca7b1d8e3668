import {
  clusterType,
  firstFew,
  formatRef,
  type Ref,
  refKey,
  type Resource,
  stringAt,
  uidOf,
  withValue,
} from "@davit/core";
import { ApiError } from "@davit/kube";
import {
  creatable,
  hasOwners,
  mayComeWithNamespace,
  isUpsert,
  markOn,
  type Restore,
  restoredOwners,
  revert,
  UNDO_MANAGER,
  type Upsert,
  type Write,
  writeWhole,
} from "@davit/plan/internal";
import { checkUpdate } from "../prune/recheck.ts";
import { eachInSlot, getLive, type Run } from "../run.ts";
import { recreate } from "./recreate.ts";
import { changedSincePlan, senderFor, sendEdit, untilFresh } from "./send.ts";
import { reread } from "./update.ts";

/** Puts an object back from its copy: first its values, then whose they are. */
export async function restore(run: Run, change: Write, how: Restore): Promise<Resource> {
  const { copy } = how;
  if (how.volume) await freeVolume(run, how.volume, change.ref);
  const written =
    change.op === "create"
      ? await createAgain(run, change, how, change.desired)
      : change.op === "recreate"
        ? await recreate(run, change, {
            bodyOf: (live) => creatable(revert(copy, live, how).object),
            create: (body) => createAgain(run, change, how, body),
          })
        : await untilFresh(change.ref, async () => {
            const live = await reread(run, change);
            const { object, clashes } = revert(copy, live, how);
            const planned = revert(copy, change.desired, how).clashes;
            const late = how.force ? [] : clashes.filter((field) => !planned.includes(field));
            if (late.length > 0)
              notUndone(run, change.ref, `changed since, and left as it is: ${firstFew(late)}`);
            await checkUpdate(run, change, live, object);
            await run.journal.before(run, change, { live, next: object });
            return putValues(run, change, how, { object, live });
          });
  return untilFresh(change.ref, async (isRetry) => {
    const live = isRetry ? await getLive(run, change) : written;
    if (!live || uidOf(live) !== uidOf(written)) throw changedSincePlan(change.ref, "was deleted");
    const owners = restoredOwners(copy, live);
    // An empty list would leave them as they are.
    const value = owners.length > 0 ? owners : [{}];
    return hasOwners(live, owners) ? live : patchMetadata(run, change, live, { managedFields: value });
  });
}

async function createAgain(run: Run, change: Write, how: Restore, object: Resource): Promise<Resource> {
  await run.journal.before(run, change);
  try {
    return await putValues(run, change, how, { object });
  } catch (error) {
    if (!(error instanceof ApiError) || error.refusal.reason !== "AlreadyExists") throw error;
  }
  // It may be our own, whose answer was lost, or one that a new Namespace has got from its controller.
  return untilFresh(change.ref, async () => {
    const live = await getLive(run, change);
    const isOwn = live?.metadata.managedFields?.some(({ manager }) => manager === UNDO_MANAGER);
    if (live && isOwn) return live;
    if (!live || !mayComeWithNamespace(change.ref) || markOn(live) !== undefined)
      throw changedSincePlan(change.ref, "was created by someone else");
    return putValues(run, change, how, { object: revert(how.copy, live).object, live });
  });
}

async function putValues(
  run: Run,
  change: Write,
  { copy: { before } }: Restore,
  { object, live }: { object: Resource; live?: Resource },
): Promise<Resource> {
  const { result, taken } = await writeWhole(senderFor(run, change), change, { object, live, before });
  if (taken.length > 0) notUndone(run, change.ref, `not all is undone: ${firstFew(taken)} is no longer free`);
  return result;
}

function notUndone({ emit }: Run, ref: Ref, clause: string): void {
  emit({ type: "warning", problem: { code: "NOT_UNDONE", message: `${formatRef(ref)}: ${clause}.`, ref } });
}

function patchMetadata(run: Run, change: Upsert, live: Resource, fields: object): Promise<Resource> {
  return sendEdit(
    run,
    change,
    { live, next: { ...live, metadata: { ...live.metadata, ...fields } } },
    UNDO_MANAGER,
  );
}

/** The name that stays in `claimRef` keeps the volume from every other claim. */
function freeVolume(run: Run, name: string, claim: Ref): Promise<void> {
  const type = clusterType("", "PersistentVolume");
  const subject = { type, ref: { ...type, namespace: "", name } };
  return untilFresh(claim, async () => {
    const volume = await getLive(run, subject);
    const reserved = (field: string) => stringAt(volume, ["spec", "claimRef", field]);
    if (!volume || reserved("name") !== claim.name || reserved("namespace") !== claim.namespace)
      throw changedSincePlan(claim, "has lost its volume");
    const next = ["uid", "resourceVersion"].reduce(
      (rest, key) => withValue(rest, ["spec", "claimRef", key], undefined),
      volume,
    );
    await sendEdit(run, subject, { live: volume, next }, UNDO_MANAGER);
  });
}

/** Gives objects their owners' new uids. Waiting for an owner before its dependent exists could take for ever. */
export function relink(run: Run): Promise<void> {
  const uids = new Map(run.records.tracked().map(({ entry }) => [refKey(entry.ref), entry.uid]));
  const dependents = run.plan.changes.filter(isUpsert).filter((change) => change.restore?.owners);
  return eachInSlot(run, dependents, (change) =>
    untilFresh(change.ref, async () => {
      const live = await getLive(run, change);
      if (!live || uidOf(live) !== uids.get(refKey(change.ref))) return;
      const { ownerReferences: present = [], managedFields } = live.metadata;
      const added = (change.restore?.owners ?? []).flatMap(({ ref, reference }) => {
        const uid = uids.get(refKey(ref));
        return uid && !present.some((owner) => owner.uid === uid) ? { ...reference, uid } : [];
      });
      const linked = await patchMetadata(run, change, live, { ownerReferences: [...present, ...added] });
      await patchMetadata(run, change, linked, { managedFields });
    }),
  );
}
