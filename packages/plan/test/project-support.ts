import { defaultPolicy } from "@davit/config";
import { refKey, refOf } from "@davit/core";
import { createPlan } from "../src/index.ts";
import { mergeLocally } from "../src/writes/merge.ts";
import { appId, entry, inputOf, ours, served, surroundingsOf, theirs } from "./support.ts";

export const PROD = { namespace: "shop", name: "shop", environment: "prod" };

/**
 * Plans for a cluster that has these apps of `PROD`, by name:
 * - `has`: the titles of its objects
 * - `history`, with `stored` as the snapshot of every revision
 */
export async function planAmong(deployed, intent) {
  const apps = Object.entries(deployed).map(([name, { has = [], history }]) => {
    const objects = has.map((title) => ours(title, { app: name }));
    const entries = objects.map((live) => entry(live));
    return { objects, record: { app: appId(name), project: PROD, entries, history, revision: "1" } };
  });
  const records = apps.map(({ record }) => record);
  const cluster = [theirs("Namespace shop"), ...apps.flatMap(({ objects }) => objects)];
  const liveAt = (ref) => cluster.find((live) => refKey(refOf(live)) === refKey(ref)) ?? null;
  const recordsIn = (namespace) => records.filter(({ app }) => app.namespace === namespace);
  const isProd = ({ name, environment }) => name === PROD.name && environment === PROD.environment;
  const port = {
    server: "https://cluster.test",
    discover: async () => served,
    read: async (queries) => new Map(queries.map(({ ref }) => [refKey(ref), liveAt(ref)])),
    dryRun: async ({ ref, body }) => (liveAt(ref) ? mergeLocally(body, liveAt(ref)) : body),
    related: async ({ dependents }) => surroundingsOf(cluster, {}, dependents),
    store: {
      record: async (app) =>
        recordsIn(app.namespace).find((one) => one.app.name === app.name) ?? { app, entries: [] },
      revision: async () => "1",
      members: async (group, { namespace }) => (isProd(group) ? recordsIn(namespace) : []),
      project: async (group) => ({ apps: isProd(group) ? records.map(({ app }) => app) : [] }),
      manifests: async ({ name }) => ({ resources: [], policy: defaultPolicy, ...deployed[name].stored }),
      predecessor: async () => undefined,
      formerMembers: async () => [],
      mayStoreJournal: async () => true,
      inherited: async () => [],
      checkOutOfReach: async () => [],
    },
  };
  return (await createPlan(intent, port)).plan;
}

/** The deploy of a project's file. An app is its manifests, or has them as `input` beside its `needs` and other input. */
export function deployOf(file, { selected, ...more } = {}) {
  const apps = Object.entries(file).map(([name, app]) => {
    const { input, needs = [], ...rest } = Array.isArray(app) ? { input: app } : app;
    return { needs, input: inputOf(input, { name, ...rest }) };
  });
  const inputs = apps.map(({ input }) => input);
  const isSelected = ({ app }) => selected?.includes(app.name) ?? true;
  return {
    action: "deploy",
    group: PROD,
    declared: apps.map(({ input, needs }) => ({ app: input.app, needs })),
    selected,
    inputs: inputs.filter(isSelected),
    readOthers: selected && (async () => inputs.filter((input) => !isSelected(input))),
    ...more,
  };
}
