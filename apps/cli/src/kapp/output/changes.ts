import {
  type Change,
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
import { ageCell, namespaceCell, type Row, sortedBy, type Table } from "./table.ts";
import type { Ui } from "./ui.ts";

export const STATES = { ready: "ok", progressing: "ongoing", failed: "fail" };

export const IDENTITY = { namespace: "Namespace", name: "Name", kind: "Kind" };

export function identityCells({ namespace, name, kind }: Ref): Row {
  return { namespace: namespaceCell(namespace), name, kind };
}

export function opCounts(count: (op: string) => number): string {
  return ["create", "delete", "update", "noop", "exists"].map((op) => `${count(op)} ${op}`).join(", ");
}

export function changesTable(rows: readonly Row[]): Table {
  const counter = (key: string) => (word: string) =>
    rows.filter((row) => (row[key] || "noop") === word).length;
  const waits = ["reconcile", "delete", "noop"].map((word) => `${counter("wait_to")(word)} ${word}`);
  return {
    content: "",
    columns: {
      ...IDENTITY,
      age: "Age",
      op: "Op",
      op_strategy: "Op st.",
      wait_to: "Wait to",
      reconcile_state: "Rs",
      reconcile_info: "Ri",
    },
    rows: sortedBy(rows, "namespace", "name", "kind"),
    notes: [`Op:      ${opCounts(counter("op"))}`, `Wait to: ${waits.join(", ")}`],
  };
}

/** A change's cells in kapp's table. `undefined` for one that gets no row. */
function cellsOf(change: Change, wait: boolean): Row | undefined {
  const awaited = (what: string) => (wait ? what : "");
  switch (change.op) {
    case "create":
      return { op: "create", wait_to: awaited("reconcile") };
    case "update":
    case "adopt":
      return { op: "update", wait_to: awaited("reconcile") };
    case "recreate": {
      const op_strategy = change.immutable.length > 0 ? "fallback on replace" : "always replace";
      return { op: "update", op_strategy, wait_to: awaited("reconcile") };
    }
    case "import":
      return { op: "update" };
    case "delete":
      return { op: "delete", wait_to: awaited("delete") };
    case "release":
      return { op: "delete", op_strategy: "orphan" };
    case "hold":
      return { reconcile_info: `Held: ${reasonsOf(change)}` };
    case "retain":
      return undefined;
    case "skip":
    case "unchanged": {
      const { state, message } = change.readiness;
      if (state === "ready") return undefined;
      const cells = {
        wait_to: awaited("reconcile"),
        reconcile_state: STATES[state],
        reconcile_info: message,
      };
      if (change.op === "skip" && change.reason === "external" && !change.seen)
        return { ...cells, op: "exists" };
      return wait && (change.op === "unchanged" || change.reason === "external") ? cells : undefined;
    }
  }
}

export function changeRows({ changes }: Plan, wait: boolean): Row[] {
  return changes.flatMap((change) => {
    const cells = cellsOf(change, wait);
    const age = ageCell("seen" in change ? change.seen?.createdAt : undefined);
    return cells ? [{ ...identityCells(change.ref), age, ...cells }] : [];
  });
}

interface Compared {
  readonly op: string;
  readonly ref: Ref;
  readonly diff?: Diff;
}

/** A diff is masked already, so both forms are safe to print. */
export function showDiffs(
  ui: Ui,
  changes: readonly Compared[],
  { lines, yaml, context }: { lines: boolean; yaml: boolean; context: number },
): void {
  const title = ({ op, ref }: Compared) => ui.out.text(`${op} ${formatRef(ref)}`);
  const options = { color: ui.out.color, context: context < 0 ? Number.POSITIVE_INFINITY : context };
  for (const change of yaml ? changes : []) {
    if (change.diff?.after) ui.block(`---\n# ${title(change)}\n${formatYaml(change.diff.after)}`);
  }
  for (const change of lines ? changes : []) {
    if (!change.diff?.fields.length) continue;
    ui.status(`@@ ${title(change)} @@`);
    ui.block(`${formatDiff(change.diff, options)}\n`);
  }
}

export function showPlan({ flags, ui }: Context<typeof WRITE_FLAGS>, plan: Plan, cluster: Cluster): void {
  ui.warnOf(plan.warnings);
  const { "diff-changes": lines, "diff-changes-yaml": yaml, "diff-context": context } = flags;
  showDiffs(ui, plan.changes, { lines, yaml, context });

  const table = changesTable(changeRows(plan, flags.wait));
  if (flags["diff-summary"] && ui.isDecorated && flags.column.length === 0) {
    // kapp shows an object's content only when it is asked to.
    const summary = planLines(plan, ui.out, { diffs: false, context: cluster.context });
    return ui.out.lines("", ...summary, "", ...(table.notes ?? []));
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
