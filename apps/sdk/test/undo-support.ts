import { samples } from "@davit/testkit";
import { expect } from "vitest";
import { deployGroup, history, planRollback, planUndo, rollback, undo } from "../src/index.ts";
import { annotated } from "./guard-support.ts";
import { failureOf, setUp } from "./support.ts";

const { configMap, deployment, job } = samples;

export const anchor = configMap("anchor");
export const valued = (name, value) => configMap(name, { value });
export const settings = (value) => valued("settings", value);

// The Job controller ends these at once, without starting a pod.
export const failingJob = (name) => job(name, { spec: { activeDeadlineSeconds: 0 } });
export const succeedingJob = (name, spec) => job(name, { spec: { completions: 0, ...spec } });

export const broken = failingJob("broken");
export const earlier = failingJob("earlier");
export const hook = (name, when) => annotated(succeedingJob(name), { "helm.sh/hook": when });
export const inWave = (wave, manifest) =>
  annotated(manifest, { "argocd.argoproj.io/sync-wave": String(wave) });
/** Fails a run once all that has no wave is written and ready. */
export const brokenLast = inWave(1, broken);
export const reader = deployment(
  { name: "web", annotations: { "davit.dev/restart-on-config-change": "true" } },
  { spec: { replicas: 0 }, pod: { volumes: [{ name: "db", secret: { secretName: "db" } }] } },
);
export const migration = (behaviour, ttlSecondsAfterFinished) =>
  job("migrate", { behaviour, spec: { ttlSecondsAfterFinished } });
export const ATOMIC = { atomic: true };
export const ROLLED_BACK = [{ code: "ROLLED_BACK" }];

export async function stage({ onTestFinished }, options) {
  const app = await setUp({ ...options, onTestFinished });
  const members = (apps) => Object.entries(apps).map(([name, resources]) => ({ name, resources }));
  return {
    ...app,
    /** The same app through a proxy, for the one run that needs it. */
    proxied: () => stage({ onTestFinished }, { namespace: app.namespace, proxy: true }),
    value: async (name = "settings") => (await app.get(configMap(name)))?.data.value,
    edit: (value) => app.admin.api.patch(app.placed(settings()), { data: { value } }),
    group: (apps, options) => deployGroup(app.cluster, { group: "all", members: members(apps), ...options }),
    undo: (options) => undo(app.cluster, { app: "shop", timeoutMs: 60_000, ...options }),
    planUndo: (options) => planUndo(app.cluster, { app: "shop", ...options }),
    rollback: (options) => rollback(app.cluster, { app: "shop", timeoutMs: 60_000, ...options }),
    planRollback: (options) => planRollback(app.cluster, { app: "shop", ...options }),
    /** Notes objects as they are. The function that it returns asserts that they are so again. */
    async remember(...manifests) {
      const look = async () => (await Promise.all(manifests.flat().map(app.get))).map(essenceOf);
      const before = await look();
      return async () => expect(await look()).toEqual(before);
    },
    patch: (manifest, patch) => app.admin.api.patch(app.placed(manifest), patch, { manager: "someone" }),
    history: (name = "shop") => history(app.cluster, { app: name }),
    /** All that davit itself keeps in the namespace. */
    async state() {
      const where = { namespace: app.namespace, labelSelector: "davit.dev/role" };
      const lists = ["ConfigMap", "Secret"].map((kind) => app.admin.api.list("v1", kind, where));
      return (await Promise.all(lists)).flat();
    },
    /** What the failure says of its undoing. */
    undone: async (call) => (await failureOf(call)).problems.filter(({ code }) => code !== "NOT_READY"),
  };
}

/** An object without what differs between it and a restored one: uids, versions, times and status. */
export function essenceOf(object) {
  if (!object || object.metadata.deletionTimestamp) return undefined;
  const { status: _status, metadata, ...rest } = object;
  const { name, labels, annotations = {}, finalizers, ownerReferences, managedFields = [] } = metadata;
  const { "deployment.kubernetes.io/revision": _revision, ...notes } = annotations;
  const owners = managedFields
    .filter(({ subresource }) => subresource !== "status")
    .map(({ manager, operation, fieldsV1 }) => [`${manager} ${operation}`, fieldsV1]);
  const owned = ownerReferences?.map((owner) => `${owner.kind}/${owner.name}`);
  return { ...rest, name, labels, notes, finalizers, owned, owners: Object.fromEntries(owners) };
}
