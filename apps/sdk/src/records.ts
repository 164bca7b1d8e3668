import { randomInt } from "node:crypto";
import { newLabelling } from "@davit/config/internal";
import { equalJson, stringAt, throwIfAny } from "@davit/core";
import { findPredecessor, listOwnedForDeletion, type TakeoverSource } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type AppId, type AppRecord, markOf, type Predecessor, withMembers } from "@davit/plan/internal";
import type { PlanningOptions } from "./options.ts";

type Options = PlanningOptions & { readonly signal?: AbortSignal };

/** Those of the sources that have an app to hand over. */
export async function predecessorsOf(
  cluster: Cluster,
  { app, revision }: AppRecord,
  { takeOver = [], signal }: Options,
): Promise<Predecessor[]> {
  const named = takeOver.map((source) => ({
    ...source,
    name: source.name ?? app.name,
    namespace: source.namespace ?? app.namespace,
  }));
  const isItself = (source: TakeoverSource & AppId) =>
    source.tool === "davit" && markOf(source) === markOf(app);
  // A member is deleted once no folder has its name, so only the very same app may be made one.
  const withoutStrayGroup = (source: AppId, found: Predecessor | undefined) =>
    found && (revision !== undefined || markOf(source) !== markOf(app))
      ? { ...found, group: undefined }
      : found;
  const found = await Promise.all(
    named
      .filter((source) => !isItself(source))
      .map(async (source) => withoutStrayGroup(source, await findPredecessor(cluster, source, { signal }))),
  );
  return found.filter((predecessor) => predecessor !== undefined);
}

/** The record with what the options say of the app itself. */
export function withSettings(
  record: AppRecord,
  { labelling: asked, appLabels: added = {} }: Options,
): AppRecord {
  const changed = Object.entries(added).filter(
    ([key, value]) => (stringAt(record.labels, [key]) ?? value) !== value,
  );
  throwIfAny(
    changed.map(([key]) => ({
      code: "INVALID_OPTION",
      message: `App ${record.app.name} has the label ${key} with another value.`,
      hint: "A label of an app cannot be changed. Give it the same value, or leave it out.",
    })),
  );
  const labels = Object.keys(added).length > 0 ? { ...record.labels, ...added } : record.labels;
  const known = asked && (record.labelling ?? newLabelling(Date.now(), randomInt(1e6)));
  const labelling = known
    ? {
        key: asked.key ?? known.key,
        value: asked.value ?? known.value,
        scopesSelectors: asked.scopesSelectors ?? known.scopesSelectors,
      }
    : record.labelling;
  const isSame = equalJson(labels, record.labels) && equalJson({ ...labelling }, { ...record.labelling });
  return isSame ? record : { ...record, labels, labelling, amended: true };
}

/** The record of an app that is being deleted, with what its workloads made and annotated to go with it. */
export async function withOwnedForDeletion(
  cluster: Cluster,
  record: AppRecord,
  { signal }: Options,
): Promise<AppRecord> {
  if (!record.labelling) return record;
  const namespaces = [record.app.namespace, ...record.entries.flatMap(({ ref }) => ref.namespace || [])];
  const members = await listOwnedForDeletion(cluster, record.labelling, {
    namespaces: [...new Set(namespaces)],
    mark: markOf(record.app),
    signal,
  });
  return members.length > 0
    ? withMembers(
        record,
        members.map((member) => ({ ...member, inherited: true })),
      )
    : record;
}
