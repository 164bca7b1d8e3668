import { randomInt } from "node:crypto";
import { newLabelling } from "@davit/config/internal";
import { DavitError, equalJson, formatRef, type Problem, stringAt, throwIfAny } from "@davit/core";
import { findPredecessor, listOwnedForDeletion, type TakeoverSource } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import {
  type AppId,
  type AppRecord,
  exists,
  expiryOf,
  firstFew,
  markOf,
  type Predecessor,
  withMembers,
} from "@davit/plan/internal";
import type { PlanningOptions } from "./options.ts";

type Options = PlanningOptions & { readonly signal?: AbortSignal };

/** Those of the sources that have an app to hand over. A record whose objects were not found is not retired. */
export async function predecessorsOf(
  cluster: Cluster,
  stored: AppRecord,
  options: Options,
  action: "adopt" | "deploy" | "delete",
): Promise<{ predecessors: Predecessor[]; warnings: Problem[] }> {
  const predecessors: Predecessor[] = [];
  const warnings: Problem[] = [];
  for (const found of await readPredecessors(cluster, stored, options)) {
    const problem = reasonToLeave(found, stored, action);
    if (!problem) {
      predecessors.push(found);
      continue;
    }
    if (action === "adopt") throw new DavitError([problem, ...found.warnings]);
    // With nothing to gain from it, every later deploy would be a takeover again.
    if (found.members.length > 0 || !exists(stored)) predecessors.push({ ...found, records: [] });
    else warnings.push(...found.warnings);
    warnings.push(problem);
  }
  return { predecessors, warnings };
}

function reasonToLeave(
  { description, missing, records }: Predecessor,
  { retiring = [] }: AppRecord,
  action: "adopt" | "deploy" | "delete",
): Problem | undefined {
  const head = records.at(-1);
  // A run that was cut short found the objects, and may have removed the marks by which it did.
  if (!missing || !head || retiring.some(({ uid }) => uid === head.uid)) return undefined;
  // The objects are gone, and the user asks for the app to go.
  if (missing === "all" && action === "delete") return undefined;
  const { ref } = head;
  const parts = firstFew(records.toReversed().map((part) => formatRef(part.ref)));
  return missing === "all"
    ? {
        code: "APP_NOT_FOUND",
        message: `None of the objects of ${description} was found, so its record is left.`,
        hint: `Check that it is the right owner, in the right cluster. If its objects are really gone, delete ${parts}.`,
        ref,
      }
    : {
        code: "OWNED_ELSEWHERE",
        message: `Some objects of ${description} could not be looked for, so its record is left.`,
        hint: `Make them readable, and take it over again. To leave them behind, delete ${parts}, and deploy with --take-ownership.`,
        ref,
      };
}

async function readPredecessors(
  cluster: Cluster,
  record: AppRecord,
  { takeOver = [], signal }: Options,
): Promise<Predecessor[]> {
  const { app } = record;
  const named = takeOver.map((source) => ({
    ...source,
    name: source.name ?? app.name,
    namespace: source.namespace ?? app.namespace,
  }));
  const isItself = (source: TakeoverSource & AppId) =>
    source.tool === "davit" && markOf(source) === markOf(app);
  // A member is deleted once no folder has its name, so only the very same app may be made one.
  const withoutStrayGroup = (source: AppId, found: Predecessor | undefined) =>
    found && (exists(record) || markOf(source) !== markOf(app)) ? { ...found, group: undefined } : found;
  const found = await Promise.all(
    named
      .filter((source) => !isItself(source))
      .map(async (source) => withoutStrayGroup(source, await findPredecessor(cluster, source, { signal }))),
  );
  return found.filter((predecessor) => predecessor !== undefined);
}

/** A deploy under the name of a deleted app is a fresh install. Only its history goes on, until that has expired. */
export function asNew(record: AppRecord): AppRecord {
  const expiry = expiryOf(record);
  if (expiry === undefined) return record;
  const { app, revision, history } = record;
  return { app, revision, entries: [], history: expiry < Date.now() ? [] : history, amended: true };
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
