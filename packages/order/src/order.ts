import { DavitError, formatRef, type Ref } from "@davit/core";
import { indexApp } from "./app.ts";
import { ADVISORY_RULES, ESSENTIAL_RULES } from "./built-in-rules.ts";
import {
  builtInConstraints,
  dependencyConstraints,
  reverse,
  stageConstraints,
  userConstraints,
} from "./constraints.ts";
import { lineUp, withOptional } from "./give-way.ts";
import { connectOthers, emptyGraph, sort } from "./graph.ts";
import type { OrderNode } from "./node.ts";

/** A step starts when all of `after` are applied and ready. */
export interface Step {
  /** An object's `refKey`, or a barrier, which starts with `#` and is done as soon as it starts. */
  readonly id: string;
  readonly after: readonly string[];
}

/**
 * The steps of a deploy, each after those that it waits for, and the same for any order of the nodes. Throws
 * ORDER_CYCLE if the rules that must hold contradict each other.
 */
export function orderApplies(nodes: readonly OrderNode[]): Step[] {
  const app = indexApp(nodes);
  const { required, optional } = userConstraints(app, "apply");
  const base = emptyGraph(app.members.length);
  for (const constraint of [...required, ...dependencyConstraints(app)]) connectOthers(base, constraint);
  const sorted = sort(base);
  if ("cycle" in sorted) throw cycleError(sorted.cycle.flatMap((vertex) => app.members[vertex]?.ref ?? []));

  const graph = withOptional(base, [
    ...builtInConstraints(app, "apply", ESSENTIAL_RULES),
    ...stageConstraints(app),
    ...optional,
    ...builtInConstraints(app, "apply", ADVISORY_RULES),
  ]);
  const ids = graph.map((_, vertex) => app.members[vertex]?.id ?? `#${vertex - app.members.length + 1}`);
  const idOf = (vertex: number) => ids[vertex] ?? "";
  return lineUp(graph).map((vertex) => ({ id: idOf(vertex), after: [...new Set(graph[vertex])].map(idOf) }));
}

/**
 * The `refKey`s in waves, each gone before the next starts. Here every rule gives way rather than close a cycle:
 * the annotations of live objects must never make an app undeletable.
 */
export function orderDeletes(nodes: readonly OrderNode[]): string[][] {
  const app = indexApp(nodes);
  const deletes = userConstraints(app, "delete");
  const applies = userConstraints(app, "apply");
  const graph = withOptional(emptyGraph(app.members.length), [
    ...deletes.required,
    ...dependencyConstraints(app).map(reverse),
    ...builtInConstraints(app, "delete", ESSENTIAL_RULES),
    ...stageConstraints(app).map(reverse),
    ...deletes.optional,
    ...builtInConstraints(app, "delete", ADVISORY_RULES),
    // Their author said nothing about deleting, so these are the weakest.
    ...[...applies.required, ...applies.optional].map(reverse),
  ]);

  // The number of waves after which a vertex is done. A barrier takes none of its own.
  const doneAfter = new Uint32Array(graph.length);
  for (const vertex of lineUp(graph)) {
    const start = (graph[vertex] ?? []).reduce((latest, other) => Math.max(latest, doneAfter[other] ?? 0), 0);
    doneAfter[vertex] = start + Number(vertex < app.members.length);
  }
  const waves: string[][] = [];
  for (const { vertex, id } of app.members) (waves[(doneAfter[vertex] ?? 1) - 1] ??= []).push(id);
  return waves;
}

function cycleError(cycle: readonly Ref[]): DavitError {
  const path = [...cycle, ...cycle.slice(0, 1)].map(formatRef).join(" -> ");
  return new DavitError({
    code: "ORDER_CYCLE",
    message: `These objects wait for each other: ${path}.`,
    hint: "Remove one of the ordering rules or dependencies along this path.",
    ref: cycle[0],
  });
}
