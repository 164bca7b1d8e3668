import { samples } from "@davit/testkit";
import { deployGroup, history } from "../src/index.ts";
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

export async function stage({ onTestFinished }) {
  const app = await setUp({ onTestFinished });
  const members = (apps) => Object.entries(apps).map(([name, resources]) => ({ name, resources }));
  return {
    ...app,
    value: async () => (await app.get(settings())).data.value,
    edit: (value) => app.admin.api.patch(app.placed(settings()), { data: { value } }),
    group: (apps, options) => deployGroup(app.cluster, { group: "all", members: members(apps), ...options }),
    history: (name = "shop") => history(app.cluster, { app: name }),
    /** What the failure says of its undoing. */
    undone: async (call) => (await failureOf(call)).problems.filter(({ code }) => code !== "NOT_READY"),
  };
}
