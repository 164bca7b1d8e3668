import type { Resource } from "@davit/core";
import { describe, findCondition } from "./conditions.ts";
import { awaitingController, isBehind, observedBy } from "./generation.ts";
import { failed, progressing, type Readiness, ready } from "./verdict.ts";

/** Reads the conventional conditions. Many kinds never get a status, so silence has to count as ready. */
export function judgeCustom(live: Resource, generation: number | undefined): Readiness {
  if (isBehind(observedBy(live.status), generation)) return awaitingController();

  const stalled = findCondition(live, "Stalled", "True");
  const reconciling = findCondition(live, "Reconciling", "True");
  const health = findCondition(live, "Ready") ?? findCondition(live, "Available");
  const reported = [stalled, reconciling, health].filter((condition) => condition !== undefined);
  if (reported.length === 0) return ready("reports no readiness");

  const decisive = reported.find(({ observedGeneration }) => !isBehind(observedGeneration, generation));
  if (!decisive) return awaitingController();
  if (decisive === stalled) return failed(describe(decisive));
  return (decisive === health && decisive.status === "True" ? ready : progressing)(describe(decisive));
}
