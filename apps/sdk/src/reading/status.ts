import { kindKey, numberAt, type Ref } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppId, type ChartInfo, lastGood } from "@davit/plan/internal";
import type { AppOptions, ProgramOptions } from "../options/options.ts";
import { type Finding, type InspectedObject, survey } from "./inspect.ts";

export interface ObjectStatus {
  readonly ref: Ref;
  readonly state: "ready" | "progressing" | "failed" | "missing" | "unknown";
  readonly message: string;
  /** What it owns, down to pods. */
  readonly children: readonly ObjectStatus[];
  /** Why it is still there, although the app no longer wants it. */
  readonly held?: string;
}

export interface AppStatus extends AppId {
  readonly group?: string;
  /** That of the last good revision. */
  readonly chart?: ChartInfo;
  readonly ready: boolean;
  readonly objects: readonly ObjectStatus[];
}

/** The readiness of each recorded object, and of what it owns. */
export async function status(cluster: Cluster, options: AppOptions & ProgramOptions): Promise<AppStatus> {
  const { record, findings } = await survey(cluster, options);
  const objects = findings.map(describe);
  const ready = objects.every(({ state }) => state === "ready");
  return { ...record.app, group: record.group, chart: lastGood(record.history)?.chart, ready, objects };
}

function describe(finding: Finding): ObjectStatus {
  const { ref, uid, completed, held } = finding.entry;
  if ("found" in finding) return { ...treeOf(finding.found), ...(held !== undefined && { held }) };
  if (finding.missing === "absent" && completed)
    return { ref, state: "ready", message: "done or not due, and absent", children: [] };
  if (finding.missing === "unreadable")
    return { ref, state: "unknown", message: "it may not be read, or its API is down", children: [] };
  const messages = {
    absent: uid ? "deleted outside davit" : "not created yet",
    replaced: "someone else's object has its name",
    taken: "another app has taken it",
  };
  return { ref, state: "missing", message: messages[finding.missing], children: [] };
}

function treeOf({ ref, readiness: { state, message }, children }: InspectedObject): ObjectStatus {
  return { ref, state, message, children: children.filter((child) => !isRetired(child)).map(treeOf) };
}

/** A Deployment keeps ten empty ReplicaSets to roll back to. */
function isRetired({ ref, live, children }: InspectedObject): boolean {
  return (
    kindKey(ref) === "ReplicaSet.apps" && numberAt(live, ["spec", "replicas"]) === 0 && children.length === 0
  );
}
