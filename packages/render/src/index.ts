export { type TextFile, writeFiles } from "./files.ts";
export { generate } from "./generate/generate.ts";
export { hydrate } from "./hydrate.ts";
export { type KustomizeOptions, kustomize } from "./kustomize.ts";
export { type Interpolated, interpolateText, type VariableOptions } from "./placeholders/interpolate-text.ts";
export type { Environment } from "./programs.ts";
export { interpolate, type Rendered, type RenderOptions } from "./templates.ts";
export { type YttOptions, yttScripts } from "./ytt.ts";
