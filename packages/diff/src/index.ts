export type { FieldChange } from "./changes.ts";
export { type Diff, type DiffOptions, diff } from "./diff.ts";
export { type FormatOptions, formatDiff } from "./format.ts";
export type { MaskRule } from "./sensitive.ts";
