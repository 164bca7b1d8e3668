// For davit's own packages, which are released together. None of what this adds is promised to stay.
export * from "./index.ts";
export { hasStatus, unlessForbidden } from "./requests/api-error.ts";
