import { type KappApp, listKappApps } from "@davit/sdk";
import { appOf, isLabelApp } from "../apps.ts";
import type { Action } from "../context.ts";
import { ageTest } from "../filters.ts";
import type { LIST, ONE_APP } from "../flags/read.ts";
import { changeOf } from "../output/metadata.ts";
import { ageCell, type Row, sortedBy } from "../output/table.ts";

export const list: Action<typeof LIST> = async ({ flags, io, ui, connect }) => {
  const hasAge = ageTest(flags["filter-age"]);
  const cluster = await connect();
  const all = await listKappApps(cluster, {
    allNamespaces: flags["all-namespaces"],
    signal: io.signal,
  });
  const apps = all.filter(
    (app) =>
      !isLabelApp(app) &&
      hasAge(app.createdAt) &&
      flags["filter-labels"].every(([key, value]) => recordLabels(app).get(key) === value),
  );
  ui.warnOf(apps.flatMap(({ problem }) => problem ?? []));
  ui.table({
    title: flags["all-namespaces"] ? "Apps in all namespaces" : `Apps in namespace '${cluster.namespace}'`,
    content: "apps",
    columns: {
      namespace: "Namespace",
      name: "Name",
      label: "Label",
      namespaces: "Namespaces",
      last_change_successful: "Lcs",
      last_change_age: "Lca",
    },
    hidden: flags["all-namespaces"] ? ["label"] : ["label", "namespace"],
    rows: sortedBy(apps.map(rowOf), "namespace", "name"),
    notes: ["Lcs: Last Change Successful", "Lca: Last Change Age"],
  });
};

export const label: Action<typeof ONE_APP> = async (context) => {
  const app = await appOf(context);
  context.ui.block(context.ui.out.text("selector" in app ? app.selector : app.label));
};

/** The labels that kapp's record of the app would have. */
function recordLabels({ labels, group }: KappApp): Map<string, string | undefined> {
  return new Map(Object.entries({ ...labels, "kapp.k14s.io/is-app": "", "kapp.k14s.io/app-group": group }));
}

function rowOf(app: KappApp): Row {
  const last = app.latest && changeOf(app.latest);
  return {
    namespace: app.namespace,
    name: app.name,
    label: app.label,
    namespaces: last?.namespaces.join(",") ?? "",
    last_change_successful: String(last?.successful ?? ""),
    last_change_age: ageCell(last?.startedAt),
  };
}
