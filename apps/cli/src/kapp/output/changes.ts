import {
  type Cluster,
  type Diff,
  formatDiff,
  formatRef,
  formatYaml,
  type Plan,
  reasonsOf,
  type Ref,
} from "@davit/sdk";
import { planLines } from "../../output/plan.ts";
import type { Context } from "../context.ts";
import type { WRITE_FLAGS } from "../flags/write.ts";
import { changesTable, rowOf, type Scene } from "./change-rows.ts";
import type { Row } from "./table.ts";
import type { Ui } from "./ui.ts";

interface Compared {
  readonly row: Row;
  readonly ref: Ref;
  readonly diff?: Diff;
}

/** As in `configmap/a (v1) namespace: shop`. */
function nameOf({ row, ref: { kind, name, namespace } }: Compared): string {
  return `${kind.toLowerCase()}/${name} (${row.version ?? ""}) ${namespace ? `namespace: ${namespace}` : "cluster"}`;
}

/** A diff is masked already, so both forms are safe to print. */
export function showDiffs(
  ui: Ui,
  changes: readonly Compared[],
  { lines, yaml, context }: { lines: boolean; yaml: boolean; context: number },
): void {
  const options = { color: ui.out.color, context: context < 0 ? Number.POSITIVE_INFINITY : context };
  const acting = changes.filter(({ row }) => row.op);
  for (const change of yaml ? acting : []) {
    const { op, op_strategy: strategy } = change.row;
    const note = strategy ? ` (strategy: ${strategy.replaceAll(" ", "-")})` : "";
    const body = change.diff?.after ? formatYaml(change.diff.after) : "";
    ui.block(`---\n${ui.out.text(`# ${op}: ${nameOf(change)}${note}`)}\n${body}`);
  }
  for (const change of lines ? acting : []) {
    ui.status(ui.out.text(`@@ ${change.row.op} ${nameOf(change)} @@`));
    if (change.diff?.fields.length) ui.block(`${formatDiff(change.diff, options)}\n`);
  }
}

/** `more` are the rows of objects that the plan does not have. */
export function showPlan(
  { flags, io, ui }: Context<typeof WRITE_FLAGS>,
  plan: Plan,
  { cluster, scene, more }: { cluster: Cluster; scene: Scene; more: readonly Row[] },
): void {
  ui.warnOf(plan.warnings);
  const compared = plan.changes.flatMap((change) => {
    const row = rowOf(change, scene);
    return row ? { row, ref: change.ref, diff: "diff" in change ? change.diff : undefined } : [];
  });
  const { "diff-changes": lines, "diff-changes-yaml": yaml, "diff-context": context } = flags;
  showDiffs(ui, compared, { lines, yaml, context });

  const table = changesTable([...compared.map(({ row }) => row), ...more]);
  if (flags["diff-summary"] && ui.isDecorated && flags.column.length === 0) {
    // kapp shows an object's content only when it is asked to.
    ui.out.lines("", ...planLines(plan, ui.out, { diffs: false, context: cluster.context }));
    // A person needs no second list, but a script may read kapp's from a pipe.
    return io.stdout.isTTY ? ui.out.lines("", ...(table.notes ?? [])) : ui.table(table);
  }
  if (plan.approximate) ui.warn("The plan is approximate: rights were missing for a dry run or a read.");
  for (const owner of plan.apps.flatMap(({ takeovers }) => takeovers))
    ui.status(ui.out.text(`Taking over ${owner}`));
  if (flags["diff-summary"]) ui.table(table);
  for (const change of plan.changes) {
    if (change.op === "hold")
      ui.warn(`${formatRef(change.ref)} is held: ${reasonsOf(change)}. ${change.hint}`);
    if ("despite" in change && change.despite?.length)
      ui.warn(`${formatRef(change.ref)} goes ahead, although ${reasonsOf({ holds: change.despite })}.`);
  }
}
