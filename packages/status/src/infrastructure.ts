import { arrayAt, objectAt, type Resource, stringAt } from "@davit/core";
import { type Condition, findCondition, withCause } from "./conditions.ts";
import { failed, progressing, type Readiness, ready } from "./verdict.ts";

export function judgeDefinition(live: Resource): Readiness {
  const clash = findCondition(live, "NamesAccepted", "False");
  if (clash) {
    return isResolved(clash, live)
      ? progressing("waiting for its new names to be accepted")
      : failed(withCause("names not accepted", clash));
  }
  return findCondition(live, "Established", "True") ? ready("established") : progressing("not established");
}

/** A CRD's status has no generation, but a clash quotes the names, which the spec may have given up since. */
function isResolved(clash: Condition, definition: Resource): boolean {
  const wanted = Object.values(objectAt(definition, ["spec", "names"])).flat();
  const taken = [...clash.message.matchAll(/"([^"]+)" is already in use/g)].map(([, name]) => name);
  return taken.length > 0 && !taken.some((name) => wanted.includes(name));
}

export function judgeApiService(live: Resource): Readiness {
  const available = findCondition(live, "Available");
  if (available?.status === "True") return ready("available");
  return progressing(withCause("not available", available));
}

export function isLoadBalancer(service: Resource): boolean {
  return stringAt(service, ["spec", "type"]) === "LoadBalancer";
}

export function judgeService(live: Resource): Readiness {
  if (!isLoadBalancer(live)) return ready("exists");
  const [ingress] = arrayAt(live, ["status", "loadBalancer", "ingress"]);
  if (ingress === undefined) return progressing("waiting for a load balancer address");
  const address = stringAt(ingress, ["hostname"]) || stringAt(ingress, ["ip"]);
  return ready(address ? `load balancer at ${address}` : "load balancer assigned");
}

export function judgeClaim(live: Resource): Readiness {
  const phase = stringAt(live, ["status", "phase"]);
  if (phase === "Lost") return failed("its volume is lost");
  return phase === "Bound" ? ready("bound") : progressing("waiting for a volume");
}

/** What a Namespace's controller says is in the way, the most telling first. */
const NAMESPACE_OBSTACLES = [
  "NamespaceDeletionDiscoveryFailure",
  "NamespaceDeletionContentFailure",
  "NamespaceFinalizersRemaining",
  "NamespaceContentRemaining",
];

export function explainNamespaceDeletion(live: Resource): Readiness | undefined {
  const obstacle = NAMESPACE_OBSTACLES.map((type) => findCondition(live, type, "True")).find(Boolean);
  return obstacle && progressing(withCause("terminating", obstacle));
}
