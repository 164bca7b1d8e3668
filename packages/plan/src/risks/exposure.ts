import { arrayAt, firstFew, type GroupKind, type Json, kindKey, stringAt } from "@davit/core";
import { listed, type WriteRule } from "./rule.ts";

/** The groups whose every kind routes or filters traffic. */
const GROUPS = new Set([
  "gateway.networking.k8s.io",
  "networking.istio.io",
  "traefik.io",
  "traefik.containo.us",
  "route.openshift.io",
  "projectcontour.io",
  "gateway.networking.x-k8s.io",
  "gateway.envoyproxy.io",
  "policy.networking.k8s.io",
  "policy.linkerd.io",
  "security.istio.io",
  "k8s.nginx.org",
]);
const KINDS = new Set([
  "Ingress.networking.k8s.io",
  "NetworkPolicy.networking.k8s.io",
  "CiliumNetworkPolicy.cilium.io",
  "CiliumClusterwideNetworkPolicy.cilium.io",
  "NetworkPolicy.projectcalico.org",
  "GlobalNetworkPolicy.projectcalico.org",
  "IngressClass.networking.k8s.io",
  "Endpoints",
  "EndpointSlice.discovery.k8s.io",
]);

const isAboutTraffic = (kind: GroupKind) => GROUPS.has(kind.group) || KINDS.has(kindKey(kind));

/** Load balancers and ingress controllers take their settings from annotations. */
const SETTING =
  /load-?balancer|ingress|[./-]([an]?lb|metallb)[./-]|^metallb|external-dns|haproxy|^nginx\.|traefik|konghq|\.google\.com|\.gke\.io/i;

/** Who can reach what, and which pods answer. */
export const changesExposure: WriteRule = ({ op, ref, diff: { after } }, fields) => {
  const isService = kindKey(ref) === "Service";
  if (!isService && !isAboutTraffic(ref)) return undefined;
  if (op === "create") return isService ? newService(after) : newRoute(after);
  const relevant = fields.filter(
    ({ path: [top, map, key] }) => top !== "metadata" || (map === "annotations" && SETTING.test(String(key))),
  );
  const rank = ({ path }: (typeof fields)[number]) => Number(path[1] === "type" || path[1] === "selector");
  const opens = relevant.some(({ name, after: type }) => name === "spec.type" && OUTSIDE.has(type));
  const shown = relevant.filter(
    ({ op: own, path }) => !(opens && own === "add" && FOLLOWS_TYPE.has(path.at(-1))),
  );
  const changes = listed(shown.sort((left, right) => rank(right) - rank(left)));
  return opens ? `reachable from outside the cluster: ${changes}` : changes;
};

/** Whether to delete it may let more traffic through. */
export function filtersTraffic(kind: GroupKind): boolean {
  return isAboutTraffic(kind) && /Policy$|Authentication$/.test(kind.kind);
}

const OUTSIDE = new Set<unknown>(["LoadBalancer", "NodePort"]);
/** The server adds these by itself. */
const FOLLOWS_TYPE = new Set<unknown>(["nodePort", "externalTrafficPolicy", "allocateLoadBalancerNodePorts"]);

function newService(service: Json | undefined): string | undefined {
  const type = stringAt(service, ["spec", "type"]);
  if (OUTSIDE.has(type)) return `new, of type ${type}`;
  return arrayAt(service, ["spec", "externalIPs"]).length > 0 ? "new, with externalIPs" : undefined;
}

function newRoute(route: Json | undefined): string {
  const hosts = [
    ...arrayAt(route, ["spec", "rules"]).map((rule) => stringAt(rule, ["host"])),
    ...["hostnames", "hosts"].flatMap((key) => arrayAt(route, ["spec", key])),
    stringAt(route, ["spec", "host"]),
  ].filter((host) => typeof host === "string");
  return hosts.length > 0 ? `new, for ${firstFew(hosts)}` : "new";
}
