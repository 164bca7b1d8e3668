import { formatRef, groupBy, kindKey, type Problem, refKey } from "@davit/core";
import { describeFields } from "@davit/diff";
import type { Plan } from "@davit/plan";
import { CREATE_NAMESPACE } from "@davit/plan/internal";
import type { ProjectPlan } from "../project/types.ts";
import { foldedItems, hookItems, isCovered, type Item, itemOf, type Listed, type ListedOp } from "./items.ts";
import {
  type ChangeReport,
  type PlanReport,
  projectReportOf,
  reportOf,
  type ReportOptions,
} from "./report.ts";
import { type RiskLine, riskLines, warningsIn } from "./risks.ts";
import { sharedChanges, textOf, withOneSchema } from "./shared.ts";
import { isPart, summaryOf } from "./summary.ts";
import { abridged } from "./words.ts";

export interface DigestOptions extends ReportOptions {
  /** Lists every object, and folds nothing. */
  readonly full?: boolean;
  /** Whether to show what changes in each object. The default is true. */
  readonly diffs?: boolean;
}

/** What a plan says to people, in whichever format. Its texts are not escaped yet. */
export interface Digest {
  /** `app shop`, `group platform` or `project shop, environment prod`. There is none if it does not exist. */
  readonly subject?: string;
  readonly risks: readonly RiskLine[];
  readonly warnings: readonly Problem[];
  readonly summary: string;
  readonly clusters: readonly ClusterDigest[];
}

export interface ClusterDigest {
  readonly report: PlanReport;
  readonly subject?: string;
  /** Sentences about the plan as a whole. */
  readonly notices: readonly string[];
  /** A line for each change that many objects have in common, and one for the objects that have no other. */
  readonly shared: readonly string[];
  /** Creates and updates. */
  readonly writes: readonly Item[];
  readonly hooks: readonly Item[];
  /** What is set apart, the gravest last. */
  readonly sections: readonly { readonly title: string; readonly items: readonly Item[] }[];
  readonly facts: readonly (readonly [label: string, text: string])[];
}

export const APPROXIMATE =
  "Approximate: rights were missing for a dry run or a read, so the diffs are local guesses that the server has not checked.";

/** How many of each kind stay in a long list. */
const KEPT = { create: 0, import: 0, adopt: 3, update: 3, release: 0 };

export const MOST_SHARED = 20;

export const SPARED = new Map([
  ["filtered", "Not compared"],
  ["ignored", "Ignored"],
  ["external", "Made by others"],
  ["create-only", "Never updated"],
  ["hook", "Hooks not due"],
  ["version", "Older versions kept"],
  ["out-of-scope", "Not pruned"],
]);

const GENERATED = {
  kept: "Generated values kept",
  new: "Generated for the first time",
  regenerated: "Generated anew",
  renewed: "Renewed, since a certificate is near its end",
};

export function digestOf(plan: Plan | ProjectPlan, options: DigestOptions): Digest {
  const report = "clusters" in plan ? projectReportOf(plan, options) : reportOf(plan, options);
  const [plans, reports] =
    "clusters" in plan && "clusters" in report
      ? [plan.clusters.map((one) => one.plan), report.clusters]
      : [[plan as Plan], [report as PlanReport]];
  const [first] = reports;
  return {
    subject: first && subjectOf(reports.length > 1 ? { ...first, cluster: undefined } : first),
    risks: riskLines(reports, options),
    warnings: warningsIn(reports),
    summary: summaryOf(report),
    clusters: reports.map((own, index) => clusterDigestOf(plans[index] as Plan, own, options)),
  };
}

function clusterDigestOf(plan: Plan, report: PlanReport, options: DigestOptions): ClusterDigest {
  const described = listedIn(plan, report);
  const counts =
    options.full || options.diffs === false
      ? new Map<string, number>()
      : sharedChanges(described.map(({ own }) => own));
  const shared = new Map([...counts].slice(0, MOST_SHARED));
  const changes = described.map((one) => ({
    ...one,
    own: one.own.filter((field) => !shared.has(textOf(field))),
  }));
  const covered = changes.filter((one) => !one.hook && isCovered(one));
  const listed = groupBy(
    changes.filter((one) => !one.hook && !isCovered(one)),
    ({ op }) => op,
  );
  const hooks = changes.filter(({ hook }) => hook);
  const all = (op: ListedOp) => (listed.get(op) ?? []).map(itemOf);
  const folded = (op: keyof typeof KEPT) =>
    options.full ? all(op) : foldedItems(listed.get(op) ?? [], KEPT[op]);
  const sections = [
    { title: "Released", items: folded("release") },
    { title: "Held", items: all("hold") },
    { title: "Deleted and created anew", items: all("recreate") },
    { title: "Deleted", items: [...all("delete"), ...recordItems(report)] },
  ];
  return {
    report,
    subject: subjectOf(report),
    notices: noticesOf(report),
    shared: [
      ...[...shared].map(([text, count]) => `${count} objects: ${text}`),
      ...(covered.length > 0
        ? [
            `Nothing else changes in ${abridged(
              covered.map(({ ref }) => `${ref.kind}/${ref.name}`),
              2,
            )}.`,
          ]
        : []),
    ],
    writes: (["create", "import", "adopt", "update"] as const).flatMap(folded),
    hooks: options.full ? hooks.map(itemOf) : hookItems(hooks),
    sections: sections.filter(({ items }) => items.length > 0),
    facts: factsOf(report),
  };
}

function subjectOf({ group, project, environment, cluster, apps }: PlanReport): string | undefined {
  if (project)
    return `project ${project}, environment ${environment}${cluster && cluster !== environment ? `, cluster ${cluster}` : ""}`;
  return apps[0] && (group ? `group ${group}` : `app ${apps[0].name}`);
}

export const THE_PROJECT = "the project";

/** An app's record lists the Namespace that davit made for the project's record, since that has no objects of its own. */
export function isOfProject(
  { ref, source, reason }: ChangeReport,
  { project, namespace }: PlanReport,
): boolean {
  const isHome = project !== undefined && kindKey(ref) === "Namespace" && ref.name === namespace;
  return isHome && (source ? source.file === CREATE_NAMESPACE : reason === "kept");
}

export function listedIn({ changes, apps }: Plan, report: PlanReport): Listed[] {
  const { changes: reports, risks, group, project } = report;
  const ending = new Set(apps.filter(({ remove }) => remove).map(({ record }) => record.app.name));
  const risky = new Set(risks.flatMap(({ ref, kind }) => (ref && kind !== "restart" ? refKey(ref) : [])));
  return changes.flatMap((change, index) => {
    const [{ op, ref }, facts] = [change, reports[index]];
    if (!facts || op === "unchanged" || op === "skip" || op === "retain") return [];
    const diff = "diff" in change ? change.diff : undefined;
    return {
      diff,
      own: diff ? withOneSchema(describeFields(diff)) : [],
      isRisky: risky.has(refKey(ref)),
      isEnding: ending.has(change.app),
      owner: isOfProject(facts, report) ? THE_PROJECT : (group ?? project) && facts.app,
      isNameTaken: change.op === "create" && change.replaces !== undefined,
      // V8 is several times slower to add fields after a leading spread.
      ...facts,
      op,
    };
  });
}

export function recordItems({ apps, undoable }: PlanReport): Item[] {
  const item = (subject: string, remark?: string): Item => ({ op: "delete", subject, remark, notes: [] });
  return apps.flatMap(({ name, retiring, removesRecord, irreversible }) => [
    ...retiring.map((ref) => item(formatRef(ref), "the earlier owner's record")),
    ...(removesRecord
      ? [
          item(
            `the record of app ${name}`,
            undoable && !irreversible ? "kept for davit undo for 7 days" : undefined,
          ),
        ]
      : []),
  ]);
}

function noticesOf({ action, restores, apps, massDelete, project, selected }: PlanReport): string[] {
  const owners = apps.flatMap(({ takeovers }) => takeovers);
  const [joining, leaving, provisional] = (["joins", "leaves", "provisional"] as const).map((key) =>
    abridged(apps.filter((app) => app[key]).map(({ name }) => name)),
  );
  const charts = apps.flatMap(({ name, chart }) =>
    chart ? `${chart.name} ${chart.version}${project && name !== chart.name ? ` (${name})` : ""}` : [],
  );
  return [
    selected && `Only these apps: ${abridged(selected)}.`,
    joining && `Joins the project: ${joining}.`,
    leaving && `Leaves the project, and stays deployed: ${leaving}.`,
    provisional &&
      `Rendered before the apps that it needs are deployed: ${provisional}. If they change what its chart sees, it is planned again, or a saved plan stops there.`,
    action === "undo" &&
      apps.length > 0 &&
      `Undoes ${abridged(apps.map(({ name, undoes }) => `revision ${undoes}${project || apps.length > 1 ? ` of ${name}` : ""}`))}.`,
    action === "rollback" &&
      `Returns to ${restores === undefined ? "the state before the failed run" : `revision ${restores}`}.`,
    action === "deploy" && charts.length > 0 && `Chart${charts.length > 1 ? "s" : ""} ${abridged(charts)}.`,
    owners.length > 0 && `Takes over ${abridged(owners)}.`,
    massDelete &&
      `A mass delete: it prunes ${massDelete.count} of ${massDelete.recorded} objects${massDelete.apps ? ` of ${abridged(massDelete.apps)}` : ""}.`,
  ].flatMap((notice) => notice || []);
}

/** These hold for every object, also for those that are folded away. */
function factsOf({ action, apps, changes, skipped, finished = [] }: PlanReport): ClusterDigest["facts"] {
  const names = (some: readonly ChangeReport[] = []) => some.map(({ ref }) => `${ref.kind}/${ref.name}`);
  const spared = groupBy(
    isPart({ action, apps }) ? [] : changes.filter(({ op }) => op === "skip" || op === "retain"),
    ({ reason }) => reason,
  );
  // The plan has no line for an unchanged object.
  const left = changes.flatMap(({ op, ref, left: some = [] }) =>
    op === "unchanged"
      ? some.flatMap(({ fields }) => fields.map((field) => `${ref.kind}/${ref.name} ${field}`))
      : [],
  );
  // What is no part of the app, such as the pod of a test, need not be named as spared too.
  const named = new Set(skipped);
  const generated = apps.flatMap((app) => app.generated ?? []);
  const lists: (readonly [string, readonly string[]])[] = [
    ...Object.entries(GENERATED).map(
      ([outcome, label]) =>
        [
          label,
          generated
            .filter((one) => one.outcome === outcome)
            .map(({ ref, field }) => `${ref.kind}/${ref.name} ${field}`),
        ] as const,
    ),
    ["Not part of the app", skipped],
    ...[...SPARED].map(
      ([reason, label]) => [label, names(spared.get(reason)).filter((name) => !named.has(name))] as const,
    ),
    ["Finished, and not run again", finished.map(({ kind, name }) => `${kind}/${name}`)],
    ["Left as others set it", left],
  ];
  return lists.filter(([, items]) => items.length > 0).map(([label, items]) => [label, abridged(items)]);
}
