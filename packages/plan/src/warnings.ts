import { FORMER_OWNER_HINT, LABEL_RULES_HINT } from "@davit/config/internal";
import { formatRef, numberAt, type Problem, refKey, stringAt } from "@davit/core";
import { selectorOf } from "./guard/allow-delete.ts";
import { CONFIG_KINDS, configNamedBy } from "./guard/config-in-use.ts";
import { type AppPlan, type Change, isUpsert, type Plan } from "./plan.ts";

/** What a plan may do as it was asked to, but probably not as it was meant to. */
export function warningsAbout({
  apps,
  changes,
  allowDelete,
}: Pick<Plan, "apps" | "changes" | "allowDelete">): Problem[] {
  return [
    ...formerOwners(changes, apps),
    ...idleLabelRules(apps),
    ...idleSelectors(allowDelete, changes),
    ...prunedButNamed(changes),
    ...scaledAwayClaims(changes),
  ];
}

/** A typo, or a consent that has outlived its purpose. */
function idleSelectors(allowDelete: readonly string[], changes: readonly Change[]): Problem[] {
  const doomed = changes.filter(({ op }) => op === "delete" || op === "hold" || op === "recreate");
  return allowDelete
    .filter((text) => {
      const selects = selectorOf(text);
      return !doomed.some(({ ref }) => selects(ref));
    })
    .map((text) => ({
      code: "INVALID_OPTION",
      message: `--allow-delete ${text} matches nothing that this plan would delete.`,
    }));
}

/** Taking an object does not take it out of the other tool's records. */
function formerOwners(changes: readonly Change[], apps: readonly AppPlan[]): Problem[] {
  const imported = new Set(
    apps.flatMap(({ record }) => record.entries.filter(({ from }) => from).map(({ uid }) => uid)),
  );
  const tools = new Set(
    changes.flatMap(
      (change) => ("seen" in change && !imported.has(change.seen?.uid) && change.seen?.tool) || [],
    ),
  );
  return [...tools].map((tool) => ({
    code: "OWNED_ELSEWHERE",
    message: `${tool} may still list what is taken from it, and would delete that when it is uninstalled or prunes.`,
    hint: FORMER_OWNER_HINT,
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

function prunedButNamed(changes: readonly Change[]): Problem[] {
  const pruned = new Set(
    changes
      .filter(({ op, ref }) => op === "delete" && CONFIG_KINDS.has(ref.kind))
      .map(({ ref }) => refKey(ref)),
  );
  if (pruned.size === 0) return [];
  return changes.filter(isUpsert).flatMap(({ ref, desired, source }) => {
    const used = configNamedBy({ ref, desired });
    const lost = new Set(used.filter((other) => pruned.has(refKey(other))).map(formatRef));
    return [...lost].map(
      (name): Problem => ({
        code: "SUSPICIOUS_VALUE",
        message: `${name} will be pruned, but ${formatRef(ref)} still names it.`,
        hint: "If its file went missing, restore it: new pods may not start without it.",
        source,
        ref,
      }),
    );
  });
}

function scaledAwayClaims(changes: readonly Change[]): Problem[] {
  return changes.flatMap((change): Problem[] => {
    if (change.op !== "update" && change.op !== "adopt") return [];
    const { ref, source, diff } = change;
    const [before = 0, after = 0] = [diff.before, diff.after].map((side) =>
      numberAt(side, ["spec", "replicas"]),
    );
    if (
      after >= before ||
      stringAt(diff.after, ["spec", "persistentVolumeClaimRetentionPolicy", "whenScaled"]) !== "Delete"
    )
      return [];
    const message = `${formatRef(ref)} shrinks from ${before} to ${after} replicas, and Kubernetes will delete the others' claims (whenScaled: Delete).`;
    return [{ code: "SUSPICIOUS_VALUE", message, source, ref }];
  });
}
