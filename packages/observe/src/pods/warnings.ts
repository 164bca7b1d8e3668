import {
  compareText,
  type Diagnosis,
  groupBy,
  numberAt,
  type Ref,
  refKey,
  refOf,
  type Resource,
  stringAt,
  uidOf,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { terminalLine } from "./text.ts";
import { EVENTS } from "./types.ts";

const MOST_EVENTS = 8;
const LONGEST_MESSAGE = 500;

interface Warning {
  readonly ref: Ref;
  readonly event: Resource;
}

/** The warning Events of one object, or none if they cannot be read. */
export async function warningsOf(cluster: Cluster, live: Resource, signal: AbortSignal): Promise<Warning[]> {
  // The Events of a cluster-scoped object are kept in `default`.
  const namespace = live.metadata.namespace ?? "default";
  const fieldSelector = `type=Warning,involvedObject.uid=${uidOf(live)}`;
  const list = await cluster.list(EVENTS, { namespace, fieldSelector, signal }).catch(() => undefined);
  return list?.items.map((event) => ({ ref: refOf(live), event })) ?? [];
}

/** The latest few, oldest first, with repeats counted together. */
export function summarise(warnings: readonly Warning[]): Diagnosis["events"] {
  const latestFirst = warnings
    .toSorted((left, right) => compareText(timeOf(left.event), timeOf(right.event)))
    .reverse()
    .map(({ ref, event }) => ({
      ref,
      reason: terminalLine(stringAt(event, ["reason"]) ?? "", LONGEST_MESSAGE),
      message: terminalLine(stringAt(event, ["message"]) ?? "", LONGEST_MESSAGE),
      count: numberAt(event, ["series", "count"]) ?? numberAt(event, ["count"]) ?? 1,
    }));
  // A controller that cannot create pods names another one in each attempt.
  const repeats = groupBy(latestFirst, ({ ref, reason, message }) =>
    [refKey(ref), reason, message.replace(/\bpods "[^"]*"/, "")].join("\n"),
  );
  return [...repeats.values()]
    .slice(0, MOST_EVENTS)
    .map((same) => ({ ...same[0], count: same.reduce((sum, { count }) => sum + count, 0) }))
    .reverse();
}

/** The old and the new Events API keep it in different fields. */
function timeOf(event: Resource): string {
  const paths = [
    ["series", "lastObservedTime"],
    ["lastTimestamp"],
    ["eventTime"],
    ["metadata", "creationTimestamp"],
  ];
  return paths.map((path) => stringAt(event, path)).find(Boolean) ?? "";
}
