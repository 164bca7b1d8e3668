// For davit's own packages, which are released together. None of this is promised to stay.
export { sleep } from "./abort.ts";
export { hasStatus, unlessForbidden } from "./requests/api-error.ts";
