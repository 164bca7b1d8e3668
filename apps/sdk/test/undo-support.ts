import { samples } from "@davit/testkit";
import { expect } from "vitest";
import { deployGroup, history, undo } from "../src/index.ts";
import { annotated } from "./guard-support.ts";
import { failureOf, setUp } from "./support.ts";

const { configMap, deployment, job } = samples;

export const anchor = configMap("anchor");
export const settings = (value) => configMap("settings", { value });
export const broken = job("broken", { behaviour: "failing" });
export const hook = (name, when) => annotated(job(name), { "helm.sh/hook": when });
export const inWave = (wave, manifest) =>
  annotated(manifest, { "argocd.argoproj.io/sync-wave": String(wave) });
export const earlier = job("earlier", { behaviour: "failing" });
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
    value: async () => (await app.get(settings())).data.value,
    edit: (value) => app.admin.api.patch(app.placed(settings()), { data: { value } }),
    group: (apps, options) => deployGroup(app.cluster, { group: "all", members: members(apps), ...options }),
    undo: (options) => undo(app.cluster, { app: "shop", timeoutMs: 60_000, ...options }),
    /** Notes objects as they are. The function that it returns asserts that they are so again. */
    async remember(...manifests) {
      const look = async () => (await Promise.all(manifests.flat().map(app.get))).map(essenceOf);
      const before = await look();
      return async () => expect(await look()).toEqual(before);
    },
    patch: (manifest, patch) => app.admin.api.patch(app.placed(manifest), patch, { manager: "someone" }),
    history: (name = "shop") => history(app.cluster, { app: name }),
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
