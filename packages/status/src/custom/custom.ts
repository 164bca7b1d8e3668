import type { Resource } from "@davit/core";
import { describe, findCondition } from "../conditions.ts";
import { awaitingController, isBehind, observedBy } from "../generation.ts";
import { type Assessment, failed, progressing } from "../verdict.ts";
import { hasEnded, judgeByConventions } from "./conventions.ts";
import { judgeByKind } from "./kind-rule.ts";
import { kindRuleOf } from "./table.ts";

interface Options {
  readonly generation?: number;
  readonly toCompletion?: boolean;
}

/** By the rule for its kind if there is one, and else by the conventions. */
export function judgeCustom(live: Resource, options: Options): Assessment {
  const { generation, toCompletion } = options;
  const rule = kindRuleOf(live);
  const verdict = rule && judgeByKind(live, rule, generation);
  // A hook that is suspended has not done its work.
  if (verdict?.paused && toCompletion && rule?.runsOnce)
    return { ...progressing(verdict.message), basis: "kind" };
  if (verdict) return { ...verdict, basis: "kind" };
  return { ...(judgeByStandard(live, generation) ?? judgeByConventions(live, options)), basis: "convention" };
}

/** The fields that kstatus has made a standard of. An operator that sets `Stalled` says itself that it has given up. */
function judgeByStandard(live: Resource, generation: number | undefined): Assessment | undefined {
  if (isBehind(observedBy(live.status), generation)) return awaitingController();
  const reported = ["Stalled", "Reconciling"].flatMap((type) => findCondition(live, type, "True") ?? []);
  const current = reported.find(({ observedGeneration }) => !isBehind(observedGeneration, generation));
  if (current) return (current.type === "Stalled" ? failed : progressing)(describe(current));
  return reported.length > 0 && !findCondition(live, "Ready") ? awaitingController() : undefined;
}

/** Whether a custom resource does its work once: by its kind, or else by `otherwise` or a status that says that it has ended. */
export function isCustomRun(resource: Resource, otherwise: boolean): boolean {
  const rule = kindRuleOf(resource);
  return rule ? rule.runsOnce === true : otherwise || hasEnded(resource);
}
