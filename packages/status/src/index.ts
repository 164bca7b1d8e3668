export { type PodTrouble, podTrouble } from "./pod-trouble.ts";
export { hasReadiness, type ReadinessOptions, readiness } from "./readiness.ts";
export type { Readiness } from "./verdict.ts";
export type { WaitRule } from "./wait-rules.ts";
