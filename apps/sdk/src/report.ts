import type { Problem, Ref, Source } from "@davit/core";
import type { FieldChange } from "@davit/diff";
import {
  type AppId,
  type Change,
  type Handover,
  type Hold,
  hasChanges,
  type MassDelete,
  type Override,
  type Plan,
} from "@davit/plan";

/** A plan without its manifests. Secret values are masked, so it is safe to print or store. */
export interface PlanReport {
  readonly server: string;
  readonly group?: AppId;
  readonly apps: readonly AppId[];
  readonly hasChanges: boolean;
  readonly summary: Readonly<Record<Change["op"], number>>;
  readonly changes: readonly ChangeReport[];
  readonly massDelete?: MassDelete;
  readonly warnings: readonly Problem[];
  readonly skipped: readonly string[];
}

export interface ChangeReport {
  readonly op: Change["op"];
  readonly app: string;
  readonly ref: Ref;
  readonly source?: Source;
  readonly fields?: readonly FieldChange[];
  readonly deferred?: Ref;
  readonly from?: string;
  readonly handover?: Handover;
  readonly overrides?: readonly Override[];
  readonly immutable?: readonly string[];
  readonly holds?: readonly Hold[];
  readonly despite?: readonly Hold[];
  readonly allowDelete?: readonly string[];
  readonly hint?: string;
  readonly reason?: string;
  readonly message?: string;
}

export function reportOf(plan: Plan): PlanReport {
  const { server, group, massDelete, warnings, skipped } = plan;
  const summary = {
    create: 0,
    update: 0,
    adopt: 0,
    recreate: 0,
    delete: 0,
    hold: 0,
    release: 0,
    import: 0,
    skip: 0,
    retain: 0,
    unchanged: 0,
  };
  for (const { op } of plan.changes) summary[op]++;
  const apps = plan.apps.map(({ record }) => record.app);
  const changes = plan.changes.map((change) => ({
    op: change.op,
    app: change.app,
    ref: change.ref,
    ...detailsOf(change),
  }));
  return {
    server,
    group,
    apps,
    hasChanges: hasChanges(plan),
    summary,
    changes,
    massDelete,
    warnings,
    skipped,
  };
}

/** Fields are picked one by one, so that nothing new in a plan can leak into a report. */
function detailsOf(change: Change): Partial<ChangeReport> {
  switch (change.op) {
    case "create":
      return { source: change.source, fields: change.diff.fields, deferred: change.deferred };
    case "update":
    case "adopt": {
      const { source, diff, deferred, from, handover, overrides } = change;
      return { source, fields: diff.fields, deferred, from, handover, overrides };
    }
    case "recreate":
      return { source: change.source, fields: change.diff.fields, immutable: change.immutable };
    case "unchanged":
      return { source: change.source };
    case "skip":
      return { source: change.source, reason: change.reason };
    case "retain":
      return { reason: change.reason };
    case "import":
      return { from: change.from };
    case "hold":
      return { holds: change.holds, allowDelete: change.allowDelete, hint: change.hint };
    case "release":
      return { reason: change.reason, message: change.message };
    case "delete":
      return { despite: change.despite };
  }
}
