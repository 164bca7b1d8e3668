export { ApplyError, type ApplyEvent, type ApplyResult } from "@davit/apply";
export {
  DavitError,
  formatPath,
  formatRef,
  formatSource,
  type Manifest,
  type Problem,
  type ProblemCode,
  type Ref,
  type Resource,
  type Source,
  stringifyJson,
} from "@davit/core";
export { type FieldChange, formatDiff } from "@davit/diff";
export { type Cluster, type ConnectionOptions, connect } from "@davit/kube";
export {
  type AppId,
  type Change,
  type Handover,
  type Held,
  type Hold,
  type Override,
  hasChanges,
  type MassDelete,
  massDeleteProblem,
  type Plan,
  reasonsOf,
} from "@davit/plan";
export {
  apply,
  type DeleteOptions,
  type DeployOptions,
  deleteApp,
  deploy,
  type PlanOptions,
  plan,
  planDelete,
} from "./app.ts";
export { type ForgetOptions, forget } from "./forget.ts";
export {
  type DeleteGroupOptions,
  type DeployGroupOptions,
  deleteGroup,
  deployGroup,
  type PlanGroupOptions,
  planDeleteGroup,
  planGroup,
} from "./group.ts";
export { type AppSummary, type ListOptions, listApps } from "./list.ts";
export type { ApplyOptions, AppOptions, RunEvent, RunOptions } from "./options.ts";
export { formatPlanMarkdown } from "./report/markdown.ts";
export {
  type AppReport,
  type ChangeReport,
  changeReportOf,
  type PlanReport,
  REPORT_VERSION,
  type ReportOptions,
  reportOf,
} from "./report/report.ts";
export { type FormatPlanOptions, formatPlan } from "./report/text.ts";
export { abridged, type Color, oneLine, paint, printable, wrap } from "./report/words.ts";
export type { RunResult } from "./run.ts";
export { type AppStatus, type ObjectStatus, status } from "./status.ts";
export type { Diagnosis } from "@davit/core";
export type { LogLine } from "@davit/observe";
export { type InspectedObject, type Inspection, inspect } from "./inspect.ts";
export { type LogsOptions, logs } from "./logs.ts";

// What a front end needs to select, name and show objects as another tool does.
export { isConfigDocument, type Labelling } from "@davit/config";
export {
  compareText,
  isObject,
  MASK,
  matchesSelector,
  parseSelector,
  refKey,
  refOf,
  type StringMap,
  secretPaths,
  withValue,
} from "@davit/core";
export { type Diff, diff, formatYaml } from "@davit/diff";
export { findPredecessor, listLabelled, listPredecessors, type TakeoverSource } from "@davit/inventory";
export { type LoadedInput, type LoadOptions, loadInput } from "./load.ts";
export { APP_LABEL, appliedFields, describeMark, markOf, markOn, type Revision } from "@davit/plan";
export { readiness } from "@davit/status";

// The steps of a pipeline before its deploy.
export { generate, hydrate, interpolate, kustomize, writeFiles } from "@davit/render";
export { type EnsureNamespaceOptions, ensureNamespace } from "./ensure-namespace.ts";
export { type AdoptOptions, adopt, type PlanAdoptOptions, planAdopt } from "./adopt.ts";
export { history, trimHistory } from "./history.ts";
export { type PlanRollbackOptions, planRollback, type RollbackOptions, rollback } from "./rollback.ts";
export { builtInConfig, KAPP_VERSION, type Policy, type UpdateStrategy } from "@davit/config";
export { type ListedPredecessor } from "@davit/inventory";
export { isAction, isWrite, type Overrides, type Placement, type Predecessor } from "@davit/plan";
export { durationMs } from "@davit/core";
export { openPlan, savePlan } from "./saved-plan/saved-plan.ts";

// For programs that keep their own inventory.
export { type ApplyObjectsOptions, applyObjects, diffObjects, type ObjectDiff } from "./objects/apply.ts";
export {
  type ChangeSet,
  type ChangeSetEntry,
  ChangeSetError,
  formatChangeSet,
  type ListedObject,
} from "./objects/change-set.ts";
export type { Cleanup } from "./objects/cleanup.ts";
export { type DeleteObjectsOptions, deleteObjects } from "./objects/delete.ts";
export type { DriftRule } from "./objects/drift.ts";
export { type Owner, ownerLabels } from "./objects/owner.ts";
export type { DiffObjectsOptions } from "./objects/plan-apply.ts";
export type { ObjectSelector } from "./objects/selectors.ts";
export type { WaitOptions } from "./objects/poll.ts";
export { type WaitUntilReadyOptions, waitUntilGone, waitUntilReady } from "./objects/wait.ts";
