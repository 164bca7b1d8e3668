import { APP_LABEL, markOf } from "@davit/plan";
import { problemLines } from "../../output/problems.ts";
import { existingApp, isLabelApp, type KnownApp, knownApps, labelOf, targetOf } from "../apps.ts";
import type { Action } from "../context.ts";
import { ageTest } from "../filters.ts";
import type { LIST, ONE_APP } from "../flags/reading.ts";
import { changeOf } from "../output/metadata.ts";
import { ageCell, type Row, sortedBy } from "../output/table.ts";

export const list: Action<typeof LIST> = async ({ flags, io, ui, connect }) => {
  const hasAge = ageTest(flags["filter-age"]);
  const cluster = await connect();
  const namespace = flags["all-namespaces"] ? undefined : cluster.namespace;
  const apps = (await knownApps(cluster, { namespace, signal: io.signal })).filter(
    (app) =>
      !isLabelApp(app) &&
      hasAge(app.createdAt) &&
      flags["filter-labels"].every(([key, value]) => recordLabels(app).get(key) === value),
  );
  ui.log.lines(
    ...problemLines(
      apps.flatMap(({ problem }) => problem ?? []),
      "warning",
      ui.log,
    ),
  );
  ui.table({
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

export const label: Action<typeof ONE_APP> = async ({ flags, io, ui, connect }) => {
  const cluster = await connect();
  const target = targetOf(cluster, flags);
  ui.block(ui.out.text(target.selector ?? selectorOf(await existingApp(cluster, target, io.signal))));
};

/** An app that only the native CLI has deployed has no label but its mark. */
function selectorOf(app: KnownApp): string {
  return labelOf(app) ?? `${APP_LABEL}=${markOf(app)}`;
}

/** Those that kapp's record of the app would have. */
function recordLabels({ labels, group }: KnownApp): Map<string, string | undefined> {
  return new Map(Object.entries({ ...labels, "kapp.k14s.io/is-app": "", "kapp.k14s.io/app-group": group }));
}

function rowOf(app: KnownApp): Row {
  const last = app.latest && changeOf(app.latest);
  return {
    namespace: app.namespace,
    name: app.name,
    label: selectorOf(app),
    namespaces: last?.namespaces.join(",") ?? "",
    last_change_successful: String(last?.successful ?? ""),
    last_change_age: ageCell(last?.startedAt),
  };
}
