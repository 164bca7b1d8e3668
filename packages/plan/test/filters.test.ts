import { describe, expect, test } from "vitest";
import { installed, kappConfig, versioned } from "./annotated-support.ts";
import { actionsIn, planFrom } from "./port-support.ts";
import { object, ours } from "./support.ts";

describe("a filter", () => {
  test("leaves the rest as it is, and in the record", async () => {
    const pairs = (key, ...stems) =>
      stems.flatMap((stem) =>
        ["in", "out"].map((side) => object(`ConfigMap ${stem}-${side}`, { data: { key } })),
      );
    const plan = await planFrom({
      has: await installed(pairs("a", "changed", "gone")),
      input: pairs("b", "changed", "new"),
      intent: { selection: { filter: ({ metadata }) => metadata.name.endsWith("in") } },
    });
    expect(actionsIn(plan).sort()).toEqual([
      "create ConfigMap new-in",
      "delete ConfigMap gone-in",
      "update ConfigMap changed-in",
    ]);
    const recorded = plan.apps[0].record.entries.map(({ ref }) => ref.name);
    expect(recorded.filter((name) => name.endsWith("out")).sort()).toEqual(["changed-out", "gone-out"]);
  });

  test("sees the labels that davit adds on manifests, as it does on what it prunes", async () => {
    const [rules, labelling] = [kappConfig({ additionalLabels: { team: "a" } }), { value: "7" }];
    const filter = ({ metadata: { labels } }) => labels?.team === "a" && "kapp.k14s.io/app" in labels;
    const plan = await planFrom({
      has: await installed([rules, "ConfigMap old"], { labelling }),
      input: [rules, "ConfigMap new"],
      intent: { labelling, selection: { filter } },
    });
    expect(actionsIn(plan)).toEqual(["create ConfigMap new", "delete ConfigMap old"]);
  });

  test("keeps the version that a workload outside it names", async () => {
    const template = { spec: { volumes: [{ name: "a", configMap: { name: "env" } }] } };
    const input = (value) => [
      versioned("ConfigMap env", { data: { value } }, { "num-versions": "1" }),
      object("CronJob report", { spec: { jobTemplate: { spec: { template } } } }),
    ];
    const has = await installed(input("1"));
    const selection = { filter: ({ kind }) => kind === "ConfigMap" };
    const filtered = await planFrom({ has, input: input("2"), intent: { selection } });
    expect(actionsIn(filtered).filter((action) => !action.startsWith("hold"))).toEqual([
      "create ConfigMap env-ver-2",
    ]);

    const next = ours(filtered.changes.find(({ op }) => op === "create").desired);
    expect(actionsIn(await planFrom({ has: [...has, next], input: input("2") })).sort()).toEqual([
      "delete ConfigMap env-ver-1",
      "update CronJob report",
    ]);
  });
});
