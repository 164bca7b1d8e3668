import { type Constraint, connect, connectOthers, type Graph, sort } from "./graph.ts";

/** An acyclic graph with as much of each constraint added as keeps it acyclic. The strongest come first. */
export function withOptional(base: Graph, constraints: readonly Constraint[]): Graph {
  const binding = constraints.filter(({ earlier, later }) => earlier.length > 0 && later.length > 0);
  const hopeful = base.map((awaited) => [...awaited]);
  for (const constraint of binding) connectOthers(hopeful, constraint);
  if ("order" in sort(hopeful)) return hopeful;

  const graph = base.map((awaited) => [...awaited]);
  for (const constraint of binding) connectWherePossible(graph, constraint);
  return graph;
}

/**
 * Lines up the vertices in an order that the graph allows, `earlier` as early and `later` as late as it can, and
 * keeps the pairs that agree with that line. Edges along one line cannot close a cycle.
 */
function connectWherePossible(graph: Graph, constraint: Constraint): void {
  const earlier = new Set(constraint.earlier);
  const later = new Set(constraint.later);
  const ancestry = lineUp(graph, earlier);
  if (!ancestry.some((vertex) => later.has(vertex))) return connect(graph, constraint);

  // How many of `later` a vertex must wait for, along its worst path. The least delayed go first.
  const delay = new Map<number, number>();
  const delayOf = (vertex: number) => delay.get(vertex) ?? 0;
  for (const vertex of ancestry) {
    const inherited = (graph[vertex] ?? []).reduce((most, other) => Math.max(most, delayOf(other)), 0);
    delay.set(vertex, inherited + Number(later.has(vertex)));
  }
  const line = lineUp(graph, [...constraint.earlier.toSorted((a, b) => delayOf(a) - delayOf(b)), ...later]);

  // Each barrier stands for all of `earlier` so far, which keeps the edges linear.
  let passed: number[] = [];
  for (const vertex of line) {
    if (later.has(vertex)) {
      if (passed.length > 1) passed = [graph.push(passed) - 1];
      graph[vertex]?.push(...passed);
    }
    if (earlier.has(vertex)) passed.push(vertex);
  }
}

/** `sort` for a graph that is known to be acyclic. */
export function lineUp(graph: Graph, roots?: Iterable<number>): number[] {
  const sorted = sort(graph, roots);
  if ("cycle" in sorted) throw new Error("An optional ordering rule closed a cycle.");
  return sorted.order;
}
