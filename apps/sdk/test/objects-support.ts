import { applyObjects, deleteObjects, diffObjects, waitUntilGone, waitUntilReady } from "../src/index.ts";
import { setUp } from "./support.ts";

/** As `setUp`, with the calls for an owner that has no record. */
export async function setUpOwner({ onTestFinished }, options = {}) {
  const app = await setUp({ onTestFinished, ...options });
  const owner = { name: "shop", namespace: app.namespace };
  const bound = (call, defaults) => (objects, more) =>
    call(app.cluster, objects, { owner, ...defaults, ...more });
  return {
    ...app,
    owner,
    api: app.admin.api,
    apply: bound(applyObjects),
    diff: bound(diffObjects),
    remove: bound(deleteObjects),
    ready: bound(waitUntilReady, { intervalMs: 200 }),
    gone: bound(waitUntilGone, { intervalMs: 200 }),
  };
}

/** By name, each action, or the reason for a skip. */
export const actionsOf = (changeSet) =>
  Object.fromEntries(changeSet.map(({ ref, action, reason }) => [ref.name, reason ?? action]));
