import { describe, expect, test } from "vitest";
import { inputOfChart } from "../src/charts/release.ts";
import { deployOf, planAmong } from "./project-support.ts";
import { inputOf, object } from "./support.ts";

const versioned = (name) =>
  object(`ConfigMap ${name}`, { metadata: { annotations: { "kapp.k14s.io/versioned": "" } } });
const versions = [1, 2].map((number) => versioned(`conf-ver-${number}`));
const changesIn = ({ changes }) => changes.map(({ op, ref, app }) => `${op} ${ref.name} of ${app}`);
const appIn = ({ apps }, name) => apps.find(({ record }) => record.app.name === name);

describe("an app that is renamed", () => {
  const renamed = deployOf({ site: [versioned("conf")] });

  test("takes its old versions along, which both records list until they are marked", async () => {
    const plan = await planAmong({ web: { has: versions } }, renamed);
    expect(changesIn(plan)).toEqual(["import conf-ver-1 of site", "update conf-ver-2 of site"]);
    const firsts = ["web", "site"].map((name) => appIn(plan, name).record.entries[0]);
    expect(firsts.map(({ ref, from }) => [ref.name, from])).toEqual([
      ["conf-ver-1", undefined],
      ["conf-ver-1", "shop.web"],
    ]);
    expect(appIn(plan, "web").remove).toBe(true);
  });

  test("has each once after a run that was cut short", async () => {
    const plan = await planAmong({ site: { has: versions }, web: { has: versions } }, renamed);
    expect(changesIn(plan)).toEqual(["retain conf-ver-1 of site", "unchanged conf-ver-2 of site"]);
    expect(appIn(plan, "web")).toMatchObject({ remove: true, record: { entries: [] } });
  });

  test("takes along what its chart has found, and so leaves out", async () => {
    const [a, once] = ["ConfigMap a", "Secret once"];
    const info = { name: "db", version: "1.0.0" };
    const lookedUp = [{ group: "", kind: "Secret", namespace: "shop", name: "once" }];
    const rendered = { info, values: {}, manifests: inputOf([a]).manifests, crds: [], lookedUp };
    const { chart } = inputOfChart(rendered, { revision: 1 }, {});
    const history = [{ number: 1, action: "deploy", outcome: "succeeded", manifests: ["a"], chart: info }];
    const plan = await planAmong(
      { db: { has: [a, once], history } },
      deployOf({ store: { input: [a], chart } }),
    );
    expect(changesIn(plan).sort()).toEqual(["import once of store", "update a of store"]);
    expect(appIn(plan, "db").remove).toBe(true);
  });
});

test("a move that was cut short after the marks can be taken back", async () => {
  const back = deployOf({ web: [versioned("conf")] });
  const plan = await planAmong({ site: { has: versions }, web: { has: versions } }, back);
  expect(changesIn(plan)).toEqual(["import conf-ver-1 of web", "update conf-ver-2 of web"]);
});

test("old versions that arrive do not hide that an app loses all of its own", async () => {
  const plan = await planAmong(
    { web: { has: [...versions, "ConfigMap stays"] }, site: { has: ["ConfigMap lost"] } },
    deployOf({ web: ["ConfigMap stays"], site: [versioned("conf")] }),
  );
  expect(plan.massDelete).toMatchObject({ apps: ["site"] });
});
