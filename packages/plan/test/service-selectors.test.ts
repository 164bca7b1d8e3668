import { describe, expect, test } from "vitest";
import { desiredIn, installed, withKapp } from "./annotated-support.ts";
import { planFrom } from "./port-support.ts";
import { object } from "./support.ts";

const APP = "kapp.k14s.io/app";
const labelling = { value: "7" };
const pods = {
  selector: { matchLabels: { app: "web" } },
  template: { metadata: { labels: { app: "web" } } },
};
const [web, canary] = ["web", "canary"].map((name) => object(`Deployment ${name}`, { spec: pods }));
const service = (app = "web", more) => object("Service web", { spec: { selector: { app }, ...more } });
const selectorFor = async (table) => desiredIn(await planFrom(table), "Service web").spec.selector;

describe("a Service does not ask for the app's label", () => {
  test("if a workload outside the run lacks it", async () => {
    const intent = { labelling, selection: { prune: false } };
    expect(await selectorFor({ has: await installed([web]), input: [service()], intent })).toEqual({
      app: "web",
    });
  });

  test("if only some of its workloads have it", async () => {
    const table = { has: await installed([web]), input: [web, canary, service()], intent: { labelling } };
    expect(await selectorFor(table)).toEqual({ app: "web" });
  });

  test("unless it has done so beside the same workloads until now", async () => {
    const optOuts = {
      "disable-default-ownership-label-rules": "",
      "disable-default-label-scoping-rules": "",
    };
    const report = withKapp("Deployment report", optOuts, { spec: pods });
    const has = [
      ...(await installed([web, service()], { labelling })),
      ...(await installed([report], { labelling })),
    ];
    const input = [web, service("web", { type: "NodePort" }), report];
    expect(await selectorFor({ has, input, intent: { labelling } })).toEqual({ app: "web", [APP]: "7" });
  });
});
