import { randomInt } from "node:crypto";
import { newLabelling } from "@davit/config/internal";
import { compareText, equalJson, gather, stringAt, throwIfAny } from "@davit/core";
import { withPast } from "../charts/chart.ts";
import { deleteHooksOf } from "../lifecycle/stored-hooks.ts";
import type { DeleteIntent, DeployIntent, FormerOwner } from "../model/intent.ts";
import type { Port, Store } from "../model/port.ts";
import { type AppId, type AppRecord, asNew, exists } from "../model/record.ts";
import type { Command } from "../model/request.ts";
import { withMembers } from "../records/takeover.ts";
import { listedBy, listedForDelete } from "./inventory.ts";
import { appsOf, helmSnapshots, takeOver } from "./takeover.ts";

export async function deployCommand(intent: DeployIntent, port: Port): Promise<Command> {
  const { inputs, group, inventory, takeOver: owners = [] } = intent;
  const read = () =>
    group
      ? groupRecords(group, intent, port.store)
      : Promise.all(inputs.map(({ app }) => port.store.record(app)));
  const [served, stored] = await Promise.all([port.discover(), inventory ? [] : read()]);
  const found = await Promise.all(
    (inventory ? listedBy(inventory, inputs, served) : stored).map(async (record) => {
      if (!inputs.some(({ app }) => app.name === record.app.name))
        return toDelete(record, { owners }, port.store);
      const app = await takeOver(asNew(record), owners, intent.preview ? "preview" : "deploy", port.store);
      return { ...app, record: withSettings(app.record, intent) };
    }),
  );
  const apps = appsOf(found.flat());
  const fromHelm = await helmSnapshots(apps, owners, served, port.store);
  const settled = await gather(
    apps.records.map(async (record) => {
      const input = inputs.find(({ app }) => app.name === record.app.name);
      const known = {
        record,
        served,
        approximate: intent.approximate,
        fromHelm: fromHelm.get(record.app.name),
      };
      return input ? [await withPast(input, known, port)] : deleteHooksOf(record, [], port.store);
    }),
  );
  return { request: () => ({ ...intent, ...apps, inputs: settled.flat(), fromHelm, served }) };
}

export async function deleteCommand(intent: DeleteIntent, port: Port): Promise<Command> {
  const { store } = port;
  const { takeOver: owners = [], purge } = intent;
  const [served, stored] = await Promise.all([
    port.discover(),
    intent.group
      ? groupRecords(intent.group, { ...intent, inputs: [] }, store)
      : intent.inventory
        ? []
        : store.record(intent.app),
  ]);
  const records =
    intent.inventory && !intent.group ? [await listedForDelete(intent, served, port)] : [stored].flat();
  const found = await Promise.all(records.map((record) => toDelete(record, { owners, purge }, store)));
  const apps = await Promise.all(
    found.flat().map(async (app) => {
      const members = (await store.inherited(app.record)).map(
        (entry) => ({ ...entry, inherited: true }) as const,
      );
      return members.length > 0 ? { ...app, record: withMembers(app.record, members) } : app;
    }),
  );
  const hasHooks = intent.hooks !== false && !intent.selection?.filter;
  const hooks = await Promise.all(
    (hasHooks ? apps : []).map(({ record }) => deleteHooksOf(record, intent.deletionRules, store)),
  );
  return {
    request: () => ({ ...intent, ...appsOf(apps), inputs: hooks.flat(), served, purge: purge || undefined }),
  };
}

/** An app with no record and no predecessor is left out of the plan. */
async function toDelete(
  stored: AppRecord,
  { owners, purge }: { owners: readonly FormerOwner[]; purge?: boolean },
  store: Store,
) {
  const app = await takeOver(stored, owners, "delete", store);
  const isThere = purge ? stored.revision !== undefined : exists(stored);
  return isThere || stored.unstored || app.predecessors.length > 0 ? [app] : [];
}

/** The records of a group's members in their order: those that it has, those that join, and those that are taken over. */
async function groupRecords(
  group: AppId,
  { inputs, writes, takeOver: owners = [] }: Pick<DeployIntent, "inputs" | "writes" | "takeOver">,
  store: Store,
): Promise<AppRecord[]> {
  const members = await store.members(group, { deleted: inputs.length === 0 });
  const records = new Map(members.map((record) => [record.app.name, record]));
  const readNew = (apps: readonly AppId[]) =>
    Promise.all(apps.filter(({ name }) => !records.has(name)).map((app) => store.record(app)));

  const joining = await readNew(inputs.map(({ app }) => app));
  const strangers = joining.filter((record) => record.entries.length > 0 && record.group !== group.name);
  throwIfAny(
    (writes?.takeOwnership ? [] : strangers).map(({ app, group: other }) => ({
      code: "OWNED_ELSEWHERE",
      message: `App ${app.name} exists, ${other === undefined ? "outside any group" : `in group ${other}`}.`,
      hint: "Pass --take-ownership to make it a member, or rename its folder.",
    })),
  );
  for (const record of joining) records.set(record.app.name, record);
  // Another tool's member whose folder is gone is taken over too, and so pruned through the gate.
  for (const record of await readNew(await store.formerMembers(group, owners)))
    if (!exists(record)) records.set(record.app.name, record);
  return [...records.values()].sort((left, right) => compareText(left.app.name, right.app.name));
}

/** The record with what the intent says of the app itself. */
function withSettings(
  record: AppRecord,
  { labelling: asked, appLabels: added = {} }: DeployIntent,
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
