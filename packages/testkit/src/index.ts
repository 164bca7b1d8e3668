export { type Api, ApiError, type KubeObject, type Manifest, type Ref } from "./api.ts";
export type { BinaryName } from "./binaries/catalogue.ts";
export { type FindOptions, findBinary } from "./binaries/find.ts";
export { createAuthority } from "./certificates.ts";
export {
  type Cluster,
  type ClusterOptions,
  openCluster,
  sharedCluster,
  startCluster,
  type TestCluster,
} from "./cluster.ts";
export * as peers from "./peers/index.ts";
export * as samples from "./samples.ts";
export { type PodBehaviour, podSpec, type ReleaseOptions } from "./node/behaviours.ts";
export type { Fault, Interceptor } from "./proxy/faults.ts";
export type { Proxy, ProxyOptions } from "./proxy/proxy.ts";
export type { ProxyRequest } from "./proxy/request.ts";
export type { PolicyRule, UserOptions } from "./users.ts";
