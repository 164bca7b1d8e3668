export { expressionFault } from "./cel.ts";
export { isPassing, type PodTrouble, podTrouble } from "./pod-trouble.ts";
export { assess, hasReadiness, type ReadinessOptions, readiness, runsOnce } from "./readiness.ts";
export type { Assessment, Readiness } from "./verdict.ts";
export type { WaitRule } from "./wait-rules.ts";
