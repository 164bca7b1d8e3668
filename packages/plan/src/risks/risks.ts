import { firstFew, refKey, RISK_KINDS, type RiskKind } from "@davit/core";
import { describeFields } from "@davit/diff";
import { baseKeyOf } from "../lifecycle/versions.ts";
import { type Change, isWrite, reasonsOf } from "../model/change.ts";
import { type AppPlan, hasChanges, type Plan } from "../model/plan.ts";
import type { Risk } from "../model/risk.ts";
import { ADMISSION, changesCrd, changesWebhook } from "./api.ts";
import { changesExposure, filtersTraffic } from "./exposure.ts";
import { widensRights } from "./rights.ts";
import type { WriteRule } from "./rule.ts";
import { changesSecret, overridesEdit } from "./values.ts";
import { restartsPods, scalesDown, scalesToZero } from "./workloads.ts";

const WRITE_RULES: readonly (readonly [RiskKind, WriteRule])[] = [
  ["scale-to-zero", scalesToZero],
  ["scale-down", scalesDown],
  ["secret", changesSecret],
  ["exposure", changesExposure],
  ["rights", widensRights],
  ["webhook", changesWebhook],
  ["crd", changesCrd],
  ["override", overridesEdit],
  ["restart", restartsPods],
];

type Finding = readonly [RiskKind, string | false | undefined];

/** The plan with what deserves a look in it, the gravest first. */
export function withRisks(plan: Omit<Plan, "risks">): Plan {
  const { apps, changes, warnings } = plan;
  const versioned = new Set(
    changes.flatMap((change) => ("basedOn" in change && change.basedOn ? refKey(change.basedOn) : [])),
  );
  const uncopied = new Set(
    warnings.flatMap(({ code, ref }) => (code === "IRREVERSIBLE" && ref ? refKey(ref) : [])),
  );
  const ending = new Set(apps.filter(({ remove }) => remove).map(({ record }) => record.app.name));
  const risksOf = (findings: readonly Finding[], subject: Pick<Risk, "app" | "ref">) =>
    findings.flatMap(([kind, message]) => (message ? { kind, ...subject, message } : []));
  const changed = new Set(
    changes.filter((change) => hasChanges({ apps: [], changes: [change] })).map(({ app }) => app),
  );
  const risks = [
    ...apps
      .filter(({ record }) => changed.has(record.app.name) && !record.unstored && plan.action !== "hooks")
      .flatMap((app) => risksOf(ofApp(app, plan), { app: app.record.app.name })),
    ...changes
      .filter((change) => change.op !== "unchanged" || change.stuckPods)
      .flatMap((change) =>
        risksOf(ofChange(change, { versioned, uncopied, ending }), { app: change.app, ref: change.ref }),
      ),
  ];
  return {
    ...plan,
    risks: risks.sort((left, right) => RISK_KINDS.indexOf(left.kind) - RISK_KINDS.indexOf(right.kind)),
  };
}

function ofApp(
  { record, irreversible, takeovers }: AppPlan,
  { action, undoable }: Omit<Plan, "risks">,
): Finding[] {
  const isNew =
    record.revision === undefined ||
    (record.history?.at(-1)?.ended === true && record.entries.every(({ pending }) => pending));
  return [
    ["irreversible", (undoable === false || irreversible) && "the run keeps no copies, and cannot be undone"],
    [
      "new-app",
      action === "deploy" &&
        isNew &&
        takeovers.length === 0 &&
        `new in namespace ${record.app.namespace} of this cluster`,
    ],
  ];
}

/** To delete an old version or the last run of a hook is routine. */
function ofChange(
  change: Change,
  { versioned, uncopied, ending }: Record<"versioned" | "uncopied" | "ending", ReadonlySet<string>>,
): Finding[] {
  const { op, ref } = change;
  const despite = ("despite" in change && change.despite) || [];
  const stuck = ("stuckPods" in change && change.stuckPods) || [];
  const fields = isWrite(change) ? describeFields(change.diff) : [];
  const isPruned = op === "delete" && !ending.has(change.app);
  return [
    ["exposure", isPruned && filtersTraffic(ref) && "deleted, so its rules no longer hold"],
    ["webhook", isPruned && ref.group === ADMISSION && "deleted, so it no longer sees requests"],
    ["irreversible", despite.length > 0 && `cannot be undone: ${reasonsOf({ holds: despite })}`],
    [
      "irreversible",
      uncopied.has(refKey(ref)) && "cannot be undone: it loses values of which no copy is kept",
    ],
    ["delete", op === "delete" && !versioned.has(baseKeyOf(ref) ?? "") && "deleted"],
    [
      "recreate",
      change.op === "recreate" &&
        !change.hook &&
        `deleted and created anew${change.immutable.length > 0 ? `, for ${firstFew(change.immutable)}` : ""}`,
    ],
    ["hold", change.op === "hold" && `unwanted, and not deleted: ${reasonsOf(change)}`],
    ["restart", stuck.length > 0 && `replaces the stuck ${firstFew(stuck.map(({ name }) => `Pod/${name}`))}`],
    ...(isWrite(change) ? WRITE_RULES.map(([kind, rule]) => [kind, rule(change, fields)] as const) : []),
  ];
}
