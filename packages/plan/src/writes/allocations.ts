import { arrayAt, type FieldPath, kindOf, type Resource, valueAt, withValue } from "@davit/core";

/** An address or a port that only one Service can have. */
export interface Allocation {
  readonly path: FieldPath;
  /** `cluster IP 10.0.0.7` or `node port 30080`. */
  readonly name: string;
}

export function allocationsOf(service: Resource): Allocation[] {
  if (kindOf(service) !== "Service") return [];
  const each = (list: string) => arrayAt(service, ["spec", list]).map((_, index) => ["spec", list, index]);
  const addresses = [["spec", "clusterIP"], ...each("clusterIPs").reverse()];
  const ports = [["spec", "healthCheckNodePort"], ...each("ports").map((port) => [...port, "nodePort"])];
  const named = (what: string, paths: readonly FieldPath[]) =>
    paths.flatMap((path) => {
      const value = valueAt(service, path);
      const isSet = (typeof value === "string" || typeof value === "number") && value && value !== "None";
      return isSet ? { path, name: `${what} ${value}` } : [];
    });
  return [...named("cluster IP", addresses), ...named("node port", ports)];
}

/** By default, without any. */
export function withoutAllocations(service: Resource, allocations = allocationsOf(service)): Resource {
  return allocations.reduce((rest, { path }) => withValue(rest, path, undefined), service);
}
