import { arrayAt, numberAt, type Resource, stringAt, valueAt } from "@davit/core";
import { type Assessment, paused, progressing, ready } from "../verdict.ts";

/** An Argo Rollout stays `Available` while old pods serve, so its counts and revisions decide. */
export function judgeRollout(live: Resource): Assessment {
  const text = (field: string) => stringAt(live, ["status", field]);
  const count = (field: string) => numberAt(live, ["status", field]) ?? 0;
  const wanted = numberAt(live, ["spec", "replicas"]) ?? 1;
  const updated = `${count("updatedReplicas")} of ${wanted} replicas updated`;
  if (!text("observedGeneration") && !text("phase") && valueAt(live, ["status", "replicas"]) === undefined)
    return progressing("waiting for its controller to see the change");
  // With a `workloadRef` the template is a Deployment's, and has a generation of its own.
  const template = live.metadata.annotations?.["rollout.argoproj.io/workload-generation"];
  if (template && template !== text("workloadObservedGeneration"))
    return progressing("waiting for its controller to see its workload's change");

  const [pause] = arrayAt(live, ["status", "pauseConditions"]);
  if (pause || text("phase") === "Paused") {
    const reason = stringAt(pause, ["reason"]) ?? text("message") ?? "paused";
    return resumesByItself(live, reason)
      ? progressing(`pausing for a while, ${updated}`)
      : paused(`${reason}, with ${updated}`);
  }
  const phase = text("phase");
  if (phase === "Healthy") return ready("healthy");
  if (phase) return progressing([`${phase}: ${updated}`, text("message")].filter(Boolean).join(", "));

  // Before version 1.0 there is no phase.
  const stable =
    text("stableRS") ??
    stringAt(live, ["status", "blueGreen", "activeSelector"]) ??
    stringAt(live, ["status", "canary", "stableRS"]);
  const isPromoted = stable === undefined || stable === text("currentPodHash");
  const isDone =
    isPromoted &&
    count("updatedReplicas") >= wanted &&
    count("availableReplicas") >= count("updatedReplicas");
  const isCanary = valueAt(live, ["spec", "strategy", "blueGreen"]) === undefined;
  return isDone && !(isCanary && count("replicas") > count("updatedReplicas"))
    ? ready("healthy")
    : progressing(updated);
}

function resumesByItself(live: Resource, reason: string): boolean {
  const strategy = (...path: (string | number)[]) => valueAt(live, ["spec", "strategy", ...path]);
  if (reason === "BlueGreenPause")
    return (
      strategy("blueGreen", "autoPromotionEnabled") !== false &&
      strategy("blueGreen", "autoPromotionSeconds") !== undefined
    );
  const step = numberAt(live, ["status", "currentStepIndex"]) ?? 0;
  return reason === "CanaryPauseStep" && strategy("canary", "steps", step, "pause", "duration") !== undefined;
}
