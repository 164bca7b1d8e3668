import { arrayAt, kindOf, refOf, stringAt } from "@davit/core";
import type { Readiness, Ref, Resource } from "@davit/sdk";
import { wrap } from "../../terminal.ts";
import { ageCell, namespaceCell, type Row } from "./table.ts";

const STATES = { ready: "ok", progressing: "ongoing", failed: "fail" };
const INFO_WIDTH = 35;

export const IDENTITY = { namespace: "Namespace", name: "Name", kind: "Kind" };

export function identityCells({ namespace, name, kind }: Ref): Row {
  return { namespace: namespaceCell(namespace), name, kind };
}

export function objectCells(resource: Resource): Row {
  const { uid, creationTimestamp } = resource.metadata;
  // A manifest may have a timestamp, but only what is in a cluster has an age.
  const age = uid ? ageCell(creationTimestamp) : "";
  return { ...identityCells(refOf(resource)), version: resource.apiVersion, age };
}

export function stateCells(live: Resource, readiness: Readiness): Row {
  const info = jobEnding(live) ?? (readiness.state === "ready" ? "" : readiness.message);
  return { reconcile_state: STATES[readiness.state], reconcile_info: wrap(info, INFO_WIDTH).join("\n") };
}

/** Scripts read from this cell whether a Job has ended, and the reason that Kubernetes gives. */
function jobEnding(live: Resource): string | undefined {
  if (kindOf(live) !== "Job.batch" || live.metadata.deletionTimestamp) return undefined;
  const condition = (type: string) =>
    arrayAt(live, ["status", "conditions"]).find(
      (one) => stringAt(one, ["type"]) === type && stringAt(one, ["status"]) === "True",
    );
  const failure = condition("Failed");
  if (!failure) return condition("Complete") ? "Completed" : undefined;
  return `Failed with reason ${stringAt(failure, ["reason"]) ?? ""}: ${stringAt(failure, ["message"]) ?? ""}`;
}
