import { defaultPolicy } from "@davit/config";
import { refKey, refOf } from "@davit/core";
import { createPlan } from "../src/index.ts";
import { mergeLocally } from "../src/writes/merge.ts";
import { appId, entry, inputOf, print, served, surroundingsOf } from "./support.ts";

export const revision = (number, more = {}) => ({
  number,
  action: "deploy",
  outcome: "succeeded",
  startedAt: `2025-01-0${number}T00:00:00Z`,
  by: "someone",
  counts: { update: 1 },
  changes: [],
  namespaces: [],
  ...more,
});

/**
 * A port that answers from a table, and accepts every write:
 * - `has`: live objects that the app's record lists, and `record`: further entries, or what those have besides
 * - `live`: other objects, and `owned`: those that a custom resource made
 * - `history`, with `copies` as the journal and `stored` as the manifests of every revision
 * - `mayStore`: whether a journal may be stored
 */
function portFrom(table) {
  const {
    has = [],
    live = [],
    owned,
    record = [],
    history,
    copies = [],
    stored = [],
    mayStore = true,
  } = table;
  const cluster = [...has, ...live];
  const objects = new Map(cluster.map((one) => [refKey(refOf(one)), one]));
  const entries = new Map([...has.map((one) => entry(one)), ...record].map((one) => [refKey(one.ref), one]));
  const exists = entries.size > 0 || history;
  return {
    server: "https://cluster.test",
    discover: async () => served,
    read: async (queries) =>
      new Map(queries.map(({ ref }) => [refKey(ref), objects.get(refKey(ref)) ?? null])),
    async dryRun({ verb, ref, body }) {
      const old = objects.get(refKey(ref));
      return verb === "apply" && old ? mergeLocally(body, old) : body;
    },
    dryRunRecreate: async () => ({}),
    related: async ({ dependents }) => ({ ...surroundingsOf(cluster, table, dependents), owned }),
    store: {
      record: async (app) => ({
        app,
        entries: [...entries.values()],
        history,
        revision: exists ? "1" : undefined,
      }),
      manifests: async () => ({ resources: stored, policy: defaultPolicy, partial: false }),
      journal: async () => ({ record: { entries: [] }, policy: defaultPolicy, copies }),
      mayStoreJournal: async () => mayStore,
      inherited: async () => [],
      checkOutOfReach: async () => [],
    },
  };
}

/** The plan for a table. With an `input` it is a deploy, unless the table has an `intent`. */
export async function planFrom({ input, intent, ...table }) {
  const asked = input ? { action: "deploy", inputs: [inputOf(input)] } : { app: appId() };
  return (await createPlan({ ...asked, ...intent }, portFrom(table))).plan;
}

/** What it does, without what it leaves alone. */
export const actionsIn = ({ changes }) =>
  changes.filter(({ op }) => !["unchanged", "retain", "skip"].includes(op)).map(print);
