import { formatSource, groupBy, podTemplatePath, refKey } from "@davit/core";
import { type FieldDescription, formatDiff, formatField } from "@davit/diff";
import { type Plan, RISK_KINDS } from "@davit/plan";
import {
  type DigestOptions,
  isOfProject,
  listedIn,
  MOST_SHARED,
  recordItems,
  SPARED,
  THE_PROJECT,
} from "../digest.ts";
import { isCovered, itemOf, type Listed } from "../items.ts";
import type { ChangeReport, PlanReport } from "../report.ts";
import { sharedChanges, textOf } from "../shared.ts";
import { isPart } from "../summary.ts";
import { abridged } from "../words.ts";
import type { Row } from "./model.ts";
import type { Stage } from "./waves.ts";

/** One cluster's objects, app by app. */
export interface Listing {
  /** Each with its `refKey`, if it has one. */
  readonly rows: readonly (readonly [key: string | undefined, row: Row])[];
  /** The changes that many objects have in common. */
  readonly shared: readonly { readonly tag: string; readonly text: string; readonly count: number }[];
}

/** In the order in which they are listed. */
export const ACTIONS = [
  "delete",
  "recreate",
  "hold",
  "release",
  "update",
  "adopt",
  "import",
  "create",
  "hook",
  "skip",
  "retain",
  "unchanged",
];

/** A new CRD can have 20,000. */
const LINES_PER_DIFF = 1000;

export function listingOf(
  plan: Plan,
  report: PlanReport,
  { full, stages, place }: Pick<DigestOptions, "full"> & { stages: readonly Stage[]; place: number },
): Listing {
  const listed = listedIn(plan, report);
  const shared = [...(full ? [] : sharedChanges(listed.map(({ own }) => own)))]
    .slice(0, MOST_SHARED)
    .map(([text, count], index) => ({ tag: `shared-${place}-${index}`, text, count }));
  const sharedTags = new Map(shared.map(({ text, tag }) => [text, tag]));
  const waveTags = new Map(
    stages.flatMap(({ waves }) =>
      waves.flatMap(({ tag, refs }) => refs.map((ref) => [refKey(ref), tag] as const)),
    ),
  );
  const risks = groupBy(report.risks, ({ ref }) => ref && refKey(ref));
  const cluster = report.cluster ?? "";

  function keyed(change: ChangeReport, more: Partial<Row>) {
    const { app, op, ref, hook, source } = change;
    const row: Row = {
      cluster,
      app: isOfProject(change, report) ? THE_PROJECT : app,
      action: hook ? "hook" : op,
      kind: ref.kind,
      name: ref.name,
      namespace: ref.namespace || undefined,
      source: source && formatSource(source),
      risks: risks.get(refKey(ref))?.map(({ kind, message }) => ({ kind, message })),
      ...more,
    };
    return [refKey(ref), row] as const;
  }

  function changed(whole: Listed) {
    const texts = whole.own.map(textOf);
    const change = { ...whole, own: whole.own.filter((_, index) => !sharedTags.has(texts[index] ?? "")) };
    const { remark, notes, diff } = itemOf(change);
    const isShared = !change.hook && isCovered(change);
    // Such a hook only serves those that run.
    const isServing =
      change.hook && !podTemplatePath(change.ref) && change.own.length === 0 && notes.length === 0;
    const isFolded = !full && !change.isRisky && (isShared || isServing);
    const own = isShared
      ? "only shared changes"
      : abridged(change.own.toSorted(labelsLast).map(formatField), 3);
    return keyed(change, {
      says: [own, remark].filter(Boolean).join("; "),
      notes: notes.length > 0 ? notes : undefined,
      diff: diff && formatDiff(diff, { maxLines: full ? undefined : LINES_PER_DIFF }),
      tags: [waveTags.get(refKey(change.ref)), ...texts.map((text) => sharedTags.get(text))].flatMap(
        (tag) => tag ?? [],
      ),
      isFolded: isFolded || undefined,
    });
  }

  const spares = isPart(report) ? [] : ["skip", "retain"];
  const untouched = report.changes
    .filter(({ op }) => op === "unchanged" || spares.includes(op))
    .map((change) => {
      const isFolded = !full && !risks.has(refKey(change.ref));
      return keyed(change, { says: SPARED.get(change.reason ?? ""), isFolded: isFolded || undefined });
    });
  const records = report.apps.flatMap((app) =>
    recordItems({ ...report, apps: [app] }).map(({ subject, remark }, index) => {
      const ref = app.retiring[index];
      return ref
        ? keyed({ app: app.name, op: "delete", ref }, { says: remark })
        : ([
            undefined,
            { cluster, app: app.name, action: "delete", kind: "", name: subject, says: remark },
          ] as const);
    }),
  );

  const apps = new Map(report.apps.map(({ name }, index) => [name, index]));
  const rows = [...listed.map(changed), ...records, ...untouched].sort(
    ([, left], [, right]) =>
      (apps.get(left.app) ?? -1) - (apps.get(right.app) ?? -1) ||
      gravityOf(right) - gravityOf(left) ||
      ACTIONS.indexOf(left.action) - ACTIONS.indexOf(right.action),
  );
  return { rows, shared };
}

/** A row names only a few fields, and an image matters more than a label. */
function labelsLast(left: FieldDescription, right: FieldDescription): number {
  return Number(left.path.includes("metadata")) - Number(right.path.includes("metadata"));
}

/** A plan has the gravest risks first. */
function gravityOf({ risks }: Row): number {
  return risks ? RISK_KINDS.length - RISK_KINDS.findIndex((kind) => kind === risks[0]?.kind) : 0;
}
