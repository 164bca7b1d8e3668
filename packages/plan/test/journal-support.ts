import { defaultPolicy } from "@davit/config";
import { refOf } from "@davit/core";
import { planFrom, revision } from "./port-support.ts";
import { appId, entry, object } from "./support.ts";

export const settings = (value) => object("ConfigMap settings", { data: { value } });

const copyOf = (op, live, more) => ({ ref: refOf(live), plural: entry(live).plural, op, ...more });
const listed = (live) => ({ listed: { app: "web", entry: entry(live) } });

// What a journal has of an object.
export const created = (live) => copyOf("create", live);
export const updated = (before, after) => copyOf("update", before, { before, after, ...listed(before) });
export const unreached = (live) => copyOf("none", live, listed(live));

/** The plan with which `--atomic` takes back a failed run. `stored` are the manifests of the good revision before it. */
export function planAtomic({ copies, allowDelete = [], changes = [], ...table }) {
  const journal = { record: { entries: [] }, policy: defaultPolicy, copies };
  const failed = { plan: { allowDelete, changes, apps: [] }, runs: [{ app: appId(), revision: 2, journal }] };
  const history = [revision(1, { manifests: ["a"] }), revision(2, { outcome: "failed" })];
  return planFrom({ ...table, history, intent: { action: "undo", failed } });
}
