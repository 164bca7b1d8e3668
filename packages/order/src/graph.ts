/** Each of `earlier` comes before each of `later`. */
export interface Constraint {
  readonly earlier: readonly number[];
  readonly later: readonly number[];
}

/** For each vertex, those that it waits for. The objects come first; vertices added after them are barriers. */
export type Graph = number[][];

export function emptyGraph(size: number): Graph {
  return Array.from({ length: size }, () => []);
}

/** Many-to-many goes through a barrier, so that the edges are a sum and not a product. */
export function connect(graph: Graph, { earlier, later }: Constraint): void {
  if (earlier.length === 0) return;
  const awaited = earlier.length > 1 && later.length > 1 ? [graph.push([...earlier]) - 1] : earlier;
  for (const vertex of later) {
    for (const other of awaited) graph[vertex]?.push(other);
  }
}

/** As `connect`, for a constraint that may have a vertex on both sides: no object waits for itself. */
export function connectOthers(graph: Graph, constraint: Constraint): void {
  const earlier = new Set(constraint.earlier);
  const [shared, another] = constraint.later.filter((vertex) => earlier.has(vertex));
  if (shared === undefined) return connect(graph, constraint);
  const others = (vertices: readonly number[]) => vertices.filter((vertex) => vertex !== shared);
  connect(graph, { earlier: [shared], later: others(constraint.later) });
  // Two such objects wait for each other, and that is the cycle to report.
  if (another !== undefined) connect(graph, { earlier: [another], later: [shared] });
  else connect(graph, { earlier: others(constraint.earlier), later: constraint.later });
}

export type Sorted = { readonly order: number[] } | { readonly cycle: number[] };

/**
 * The roots and all that they wait for, each vertex after those that it waits for; or else a cycle, each vertex
 * waiting for the next. Depth first, on a stack of its own, since a chain may be as long as the app.
 */
export function sort(graph: Graph, roots: Iterable<number> = graph.keys()): Sorted {
  const order: number[] = [];
  const finished = new Uint8Array(graph.length);
  const entered = new Uint8Array(graph.length);
  const path: { vertex: number; next: number }[] = [];
  for (const root of roots) {
    if (!entered[root]) path.push({ vertex: root, next: 0 });
    for (let top = path.at(-1); top; top = path.at(-1)) {
      entered[top.vertex] = 1;
      const awaited = graph[top.vertex]?.[top.next++];
      if (awaited === undefined) {
        finished[top.vertex] = 1;
        order.push(top.vertex);
        path.pop();
      } else if (!entered[awaited]) {
        path.push({ vertex: awaited, next: 0 });
      } else if (!finished[awaited]) {
        const vertices = path.map(({ vertex }) => vertex);
        return { cycle: vertices.slice(vertices.indexOf(awaited)) };
      }
    }
  }
  return { order };
}
