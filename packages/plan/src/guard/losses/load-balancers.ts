import { arrayAt, firstFew, kindOf, type Resource, stringAt, withoutControls } from "@davit/core";
import { type DeleteCheck, hold, type UpdateCheck } from "../hold.ts";

const INGRESS = ["status", "loadBalancer", "ingress"];

/** Most Ingresses only show their controller's address. These finalizers mean a load balancer of their own. */
const OWN_BALANCER = /^(?:ingress\.k8s\.aws\/resources|networking\.gke\.io\/ingress-finalizer)/;

/** The addresses that go back to the provider with an object. */
function addressesOf(live: Resource): string[] {
  const at = (path: readonly string[], ...keys: string[]) =>
    arrayAt(live, path).flatMap((item) => keys.flatMap((key) => stringAt(item, [key]) || []));
  switch (kindOf(live)) {
    case "Service":
      return isLoadBalancer(live) ? at(INGRESS, "ip", "hostname") : [];
    case "Ingress.networking.k8s.io":
      return live.metadata.finalizers?.some((name) => OWN_BALANCER.test(name))
        ? at(INGRESS, "ip", "hostname")
        : [];
    case "Gateway.gateway.networking.k8s.io":
      return at(["status", "addresses"], "value");
    default:
      return [];
  }
}

const isLoadBalancer = (service: Resource) => stringAt(service, ["spec", "type"]) === "LoadBalancer";

function releasing(action: string, addresses: readonly string[]) {
  if (addresses.length === 0) return undefined;
  return hold(
    "outside",
    `${action} releases its load balancer's address ${withoutControls(firstFew(addresses))}`,
  );
}

export const releasedAddress: DeleteCheck = ({ live }) => releasing("removing it", addressesOf(live));

export const changedAddress: UpdateCheck = ({ live, next }) => {
  if (kindOf(live) !== "Service") return undefined;
  const addresses = addressesOf(live);
  if (!isLoadBalancer(next)) return releasing("changing its type", addresses);
  const [was, is] = [live, next].map((service) => stringAt(service, ["spec", "loadBalancerIP"]));
  return is && is !== was && !addresses.includes(is)
    ? releasing("a new loadBalancerIP", addresses)
    : undefined;
};
