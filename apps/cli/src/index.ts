export { run, runKapp, runMlp } from "./run.ts";
export type { Io } from "./terminal.ts";
