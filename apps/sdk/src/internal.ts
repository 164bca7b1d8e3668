// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { builtInConfig, isConfigDocument, KAPP_VERSION } from "@davit/config/internal";
export {
  compareText,
  durationMs,
  isObject,
  MASK,
  matchesSelector,
  parseSelector,
  refKey,
  refOf,
  secretPaths,
  type StringMap,
  withValue,
} from "@davit/core";
export { diff, formatYaml } from "@davit/diff";
export {
  findPredecessor,
  listLabelled,
  listPredecessors,
} from "@davit/inventory/internal";
export {
  APP_LABEL,
  appliedFields,
  describeMark,
  markOf,
  markOn,
  massDeleteProblem,
  type Predecessor,
} from "@davit/plan/internal";
export { readiness } from "@davit/status";
export { changeReportOf, REPORT_VERSION } from "./report/report.ts";
export { abridged, type Color, oneLine, paint, printable, wrap } from "./report/words.ts";
