import { arrayAt, type Json, numberAt, type Resource, stringAt, valueAt } from "@davit/core";
import { findCondition, withCause } from "./conditions.ts";
import { awaitingController, isBehind, observedBy } from "./generation.ts";
import { count, failed, paused, progressing, type Readiness, ready } from "./verdict.ts";

export function judgePod(live: Resource): Readiness {
  const phase = stringAt(live, ["status", "phase"]) ?? "Pending";
  if (phase === "Succeeded") return ready("completed");
  if (phase === "Failed") {
    const cause = stringAt(live, ["status", "message"]) ?? stringAt(live, ["status", "reason"]);
    return failed(cause ?? containerTrouble(live) ?? "failed");
  }
  if (isBehind(observedBy(live.status), live.metadata.generation)) return awaitingController();
  if (phase === "Running" && findCondition(live, "Ready", "True")) return ready("running");

  const unscheduled = findCondition(live, "PodScheduled", "False");
  if (unscheduled) return progressing(withCause("not scheduled", unscheduled));
  return progressing(
    containerTrouble(live) ?? (phase === "Running" ? "running, not ready" : `phase is ${phase}`),
  );
}

/** Init containers come first, because the others only wait for them. */
function containerTrouble(pod: Resource): string | undefined {
  return ["initContainerStatuses", "containerStatuses"]
    .flatMap((field) => arrayAt(pod, ["status", field]))
    .map(describeTrouble)
    .find((trouble) => trouble !== undefined);
}

function describeTrouble(container: Json): string | undefined {
  const subject = `container ${stringAt(container, ["name"]) ?? "?"}`;
  const waiting = stringAt(container, ["state", "waiting", "reason"]);
  if (waiting) return `${subject}: ${waiting}`;
  const exitCode = numberAt(container, ["state", "terminated", "exitCode"]);
  if (!exitCode) return undefined;
  const reason = stringAt(container, ["state", "terminated", "reason"]) ?? "Error";
  return `${subject}: ${reason}, exit code ${exitCode}`;
}

export function isSuspended(job: Resource): boolean {
  return valueAt(job, ["spec", "suspend"]) === true;
}

export function judgeJob(live: Resource, { toCompletion = false } = {}): Readiness {
  const outcome = jobOutcome(live);
  if (outcome) return outcome;
  if (isSuspended(live)) return toCompletion ? progressing("suspended, and yet to run") : paused("suspended");
  const pods = (field: string) => numberAt(live, ["status", field]) ?? 0;
  const completions = numberAt(live, ["spec", "completions"]) ?? 1;
  const failures = pods("failed") > 0 ? `, ${pods("failed")} failed` : "";
  return progressing(
    `${pods("succeeded")} of ${count(completions, "pod")} succeeded, ${pods("active")} active${failures}`,
  );
}

/** A Job's TTL can start to delete it before anyone has looked. How it ended still counts. */
export function expiredJobOutcome(live: Resource): Readiness | undefined {
  return numberAt(live, ["spec", "ttlSecondsAfterFinished"]) === undefined ? undefined : jobOutcome(live);
}

function jobOutcome(live: Resource): Readiness | undefined {
  const failure = findCondition(live, "Failed", "True");
  if (failure) return failed(failure.message || failure.reason || "failed");
  return findCondition(live, "Complete", "True") && ready("completed");
}
