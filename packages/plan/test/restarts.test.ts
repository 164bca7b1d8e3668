import { afterEach, describe, expect, test, vi } from "vitest";
import { desiredIn, installed } from "./annotated-support.ts";
import { actionsIn, planFrom } from "./port-support.ts";
import { object } from "./support.ts";

const volumes = [
  { name: "a", configMap: { name: "settings" } },
  { name: "b", secret: { secretName: "login" } },
];
const spec = { template: { spec: { volumes } } };
const input = ({ key = "1", password = "hunter2", other = "1" } = {}) => [
  object("Deployment web", {
    metadata: { annotations: { "davit.dev/restart-on-config-change": "true" } },
    spec,
  }),
  object("Deployment calm", { spec }),
  object("ConfigMap settings", { data: { key } }),
  object("Secret login", { stringData: { password } }),
  object("ConfigMap other", { data: { other } }),
];

afterEach(() => vi.useRealTimers());

describe("davit.dev/restart-on-config-change", () => {
  test.for([
    ["nothing", {}, []],
    ["what the pods do not use", { other: "2" }, ["update ConfigMap other"]],
    ["their ConfigMap", { key: "2" }, ["update ConfigMap settings", "update Deployment web"]],
    ["their Secret", { password: "swordfish" }, ["update Deployment web", "update Secret login"]],
  ])("with a change to %s", async ([, change, expected]) => {
    vi.setSystemTime("2025-01-01");
    const has = await installed(input());
    vi.setSystemTime("2025-01-02");
    expect(actionsIn(await planFrom({ input: input(change), has })).sort()).toEqual(expected);
  });

  test("puts nothing on the workload that follows from a Secret's value", async () => {
    async function stampsOn(day, password) {
      vi.setSystemTime(day);
      const plan = await planFrom({ input: input({ password }) });
      return desiredIn(plan, "Deployment web").spec.template.metadata.annotations;
    }
    const first = await stampsOn("2025-01-01", "hunter2");
    expect(await stampsOn("2025-01-02", "hunter2")).not.toEqual(first);
    expect(await stampsOn("2025-01-01", "swordfish")).toEqual(first);
  });
});
