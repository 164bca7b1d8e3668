import { isObject, refOf } from "@davit/core";
import { formatYaml } from "@davit/diff";
import { readiness } from "@davit/status";
import type { Action } from "../context.ts";
import { resourceFilter } from "../filters.ts";
import type { CONFIG_MAPS, INSPECT } from "../flags/reading.ts";
import { asTree, type Member, membersOf } from "../members.ts";
import { IDENTITY, identityCells, STATES } from "../output/changes.ts";
import { byName, rawYaml, resourcesTable } from "../output/resources.ts";
import { ageCell, type Row, sortedBy } from "../output/table.ts";

export const inspectApp: Action<typeof INSPECT> = async (context) => {
  const { flags, ui } = context;
  const filter = resourceFilter(flags);
  const members = (await membersOf(context, flags))
    .filter(({ live }) => filter?.(live) ?? true)
    .sort((left, right) => byName(left.live, right.live));
  if (flags.raw) {
    for (const { live } of members) ui.block(rawYaml(live, { managedFields: flags["managed-fields"] }));
  } else if (flags.status) {
    const rows = members.map(({ live }) => ({
      ...identityCells(refOf(live)),
      status: isObject(live.status) ? formatYaml(live.status).trimEnd() : "",
    }));
    ui.table({ content: "resources", columns: { ...IDENTITY, status: "Status" }, rows, transposed: true });
  } else ui.table(resourcesTable((flags.tree ? asTree(members) : members).map(rowOf)));
};

function rowOf(member: Member & { depth?: number }): Row {
  const { live, isOwned, depth = 0 } = member;
  const { state, message } = member.readiness ?? readiness(live);
  return {
    ...identityCells(refOf(live)),
    name: (depth > 0 ? ` L${"..".repeat(depth - 1)} ` : "") + live.metadata.name,
    owner: isOwned ? "kapp" : "cluster",
    reconcile_state: STATES[state],
    reconcile_info: state === "ready" ? "" : message,
    age: ageCell(live.metadata.creationTimestamp),
  };
}

export const listConfigMaps: Action<typeof CONFIG_MAPS> = async (context) => {
  const rows = (await membersOf(context)).flatMap(({ live }) => {
    if (live.apiVersion !== "v1" || live.kind !== "ConfigMap") return [];
    const data = Object.entries(isObject(live.data) ? live.data : {});
    return (data.length > 0 ? data : [["", ""] as const]).map(([key, value]) => ({
      ...identityCells(refOf(live)),
      key,
      value: typeof value === "string" ? value : "",
    }));
  });
  context.ui.table({
    content: "config map items",
    columns: { namespace: "Namespace", name: "Name", key: "Key", value: "Value" },
    hidden: context.flags.values ? [] : ["value"],
    rows: sortedBy(rows, "namespace", "name", "key"),
  });
};
