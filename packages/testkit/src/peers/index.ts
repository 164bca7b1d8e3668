export { deployAsFlux, type FluxOptions } from "./flux.ts";
export { deployAsKapp, type KappApp, type KappOptions } from "./kapp.ts";
export { deployAsMlp, type MlpOptions } from "./mlp.ts";
export type { Deployed } from "./objects.ts";
