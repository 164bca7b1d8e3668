import { LABEL_RULES_HINT } from "@davit/config/internal";
import { formatRef, isSecret, type Problem } from "@davit/core";
import { selectorOf } from "./guard/allow-delete.ts";
import type { AppInput } from "./input/wanted.ts";
import type { Change } from "./model/change.ts";
import type { AppPlan, Plan } from "./model/plan.ts";
import { unknownFieldsWarning } from "./writes/unknown-fields.ts";

/** What a plan may do as it was asked to, but probably not as it was meant to. */
export function warningsAbout(plan: Pick<Plan, "apps" | "changes" | "allowDelete">): Problem[] {
  const unknown = plan.changes.flatMap((change) =>
    "unknown" in change && change.unknown ? unknownFieldsWarning(change) : [],
  );
  return [...unknown, ...idleLabelRules(plan.apps), ...idleSelectors(plan.allowDelete, plan.changes)];
}

/** A typo, or a consent that has outlived its purpose. */
function idleSelectors(allowDelete: readonly string[], changes: readonly Change[]): Problem[] {
  const doomed = changes.flatMap((change) => {
    if (change.op !== "update" && change.op !== "adopt" && change.op !== "create")
      return ["delete", "hold", "recreate"].includes(change.op) ? change.ref : [];
    return change.despite?.flatMap(({ protects }) => [change.ref, ...protects]) ?? [];
  });
  return allowDelete
    .filter((text) => !doomed.some(selectorOf(text)))
    .map((text) => ({
      code: "INVALID_OPTION",
      message: `--allow-delete ${text} matches nothing that this plan would delete.`,
    }));
}

function idleLabelRules(apps: readonly AppPlan[]): Problem[] {
  return apps
    .filter(({ record, policy }) => !record.labelling && policy.labelRules.length > 0)
    .map(({ record }) => ({
      code: "INVALID_CONFIG",
      message: `The label rules of app ${record.app.name} have no effect, since it does not label its pods.`,
      hint: LABEL_RULES_HINT,
    }));
}

/** `helm template` cannot see the cluster, and so makes a chart's passwords anew each time. */
export function replacedByHelmOutput(inputs: readonly AppInput[], changes: readonly Change[]): Problem[] {
  return changes.flatMap((change): Problem | [] => {
    if (
      (change.op !== "update" && change.op !== "adopt" && change.op !== "recreate") ||
      !isSecret(change.desired)
    )
      return [];
    const { ref, source, desired, diff } = change;
    const { chart, fromHelm = [] } = inputs.find(({ app }) => app.name === change.app) ?? {};
    const { "helm.sh/chart": label, "app.kubernetes.io/managed-by": manager } = desired.metadata.labels ?? {};
    const isRendered =
      fromHelm.includes(source.file) ||
      (!chart && !change.restore && (label !== undefined || manager === "Helm"));
    if (!isRendered || !diff.fields.some(({ op, path }) => op === "change" && path[0] === "data")) return [];
    const message = `${formatRef(ref)} gets new values from input that Helm rendered, which may have made them at random.`;
    return {
      code: "GENERATED_VALUE",
      message,
      hint: "Deploy the chart with --chart, which keeps generated values.",
      ref,
      source,
    };
  });
}
