import { refKey } from "@davit/core";
import { type Change, kappReadiness, kappWaitsFor, reasonsOf, type Resource } from "@davit/sdk";
import { IDENTITY, identityCells, objectCells, stateCells } from "./cells.ts";
import { type Row, sortedBy, type Table } from "./table.ts";

/** What the rows need besides the changes. */
export interface Scene {
  /** By `refKey`. */
  readonly live: ReadonlyMap<string, Resource>;
  readonly wait: boolean;
  /** `--apply-default-update-strategy`. */
  readonly updateStrategy: string;
}

export function changesTable(rows: readonly Row[]): Table {
  const { ops, waits } = totalsOf(rows);
  return {
    title: "Changes",
    content: "",
    columns: {
      ...IDENTITY,
      version: "Version",
      age: "Age",
      op: "Op",
      op_strategy: "Op st.",
      wait_to: "Wait to",
      reconcile_state: "Rs",
      reconcile_info: "Ri",
    },
    hidden: ["version"],
    rows: sortedBy(rows, "namespace", "name", "kind"),
    notes: [`Op:      ${ops}`, `Wait to: ${waits}`],
  };
}

/** A deploy's line in `app-change list`. */
export function descriptionOf(rows: readonly Row[], action = "update"): string {
  const { ops, waits } = totalsOf(rows);
  return `${action}: Op: ${ops} / Wait to: ${waits}`;
}

function totalsOf(rows: readonly Row[]) {
  const totals = (key: string, words: readonly string[]) =>
    words.map((word) => `${rows.filter((row) => (row[key] || "noop") === word).length} ${word}`).join(", ");
  return {
    ops: totals("op", ["create", "delete", "update", "noop", "exists"]),
    waits: totals("wait_to", ["reconcile", "delete", "noop"]),
  };
}

export function changeRows(changes: readonly Change[], scene: Scene): Row[] {
  return changes.map((change) => rowOf(change, scene)).filter((row) => row !== undefined);
}

/** For an object that goes with a deleted one. */
export function dependentRow(live: Resource): Row {
  return { ...objectCells(live), ...stateCells(live, kappReadiness(live)), wait_to: "delete" };
}

export function rowOf(change: Change, scene: Scene): Row | undefined {
  // A terminating object may still have the name of one that is created.
  const live = change.op === "create" ? undefined : scene.live.get(refKey(change.ref));
  const cells = cellsOf(change, live, scene);
  if (!cells) return undefined;
  return {
    ...identityCells(change.ref),
    ...(live && objectCells(live)),
    ...(live && stateCells(live, "readiness" in change ? change.readiness : kappReadiness(live))),
    ...("desired" in change && { version: change.desired.apiVersion }),
    ...cells,
  };
}

function cellsOf(change: Change, live: Resource | undefined, scene: Scene): Row | undefined {
  const subject = "desired" in change ? change.desired : live;
  const isAwaited = subject ? kappWaitsFor(subject, scene.wait) : scene.wait;
  const awaited = (what: string) => (isAwaited ? what : "");
  const strategy = (of: "create" | "update", fallback = "") =>
    (subject?.metadata.annotations?.[`kapp.k14s.io/${of}-strategy`] ?? fallback).replaceAll("-", " ");
  switch (change.op) {
    case "create":
      return { op: "create", op_strategy: strategy("create"), wait_to: awaited("reconcile") };
    case "update":
    case "adopt":
      return {
        op: "update",
        op_strategy: strategy("update", scene.updateStrategy),
        wait_to: awaited("reconcile"),
      };
    case "recreate": {
      // Another tool's annotation may have asked for it.
      const implied = change.immutable.length > 0 ? "fallback on replace" : "always replace";
      const op_strategy = strategy("update", scene.updateStrategy) || implied;
      return { op: "update", op_strategy, wait_to: awaited("reconcile") };
    }
    case "import":
      return { op: "update" };
    case "delete":
      return { op: "delete", wait_to: awaited("delete") };
    case "release":
      return { op: "delete", op_strategy: "orphan", wait_to: awaited("delete") };
    case "hold":
      return { reconcile_info: `Held: ${reasonsOf(change)}` };
    case "retain":
      return undefined;
    case "skip":
    case "unchanged": {
      if (change.readiness.state === "ready") return undefined;
      const isExternal = change.op === "skip" && change.reason === "external";
      if (isExternal && !change.seen) return { op: "exists", wait_to: awaited("reconcile") };
      return isAwaited && (change.op === "unchanged" || isExternal) ? { wait_to: "reconcile" } : undefined;
    }
  }
}
