export type { Environment } from "./programs.ts";
export { type YttOptions, yttScripts } from "./ytt.ts";
