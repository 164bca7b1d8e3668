import { samples } from "@davit/testkit";
import { onTestFinished, vi } from "vitest";
import { failureOf } from "./support.ts";

/** Starts a deploy that the test will help along. */
export function start(app, resources, options = {}) {
  const events = [];
  const done = app.deploy(resources, { ...options, onEvent: (event) => events.push(event) });
  // A failure must wait for the test to look at it.
  done.catch(() => {});
  const messagesOf = (name) =>
    events.filter(({ type, ref }) => type === "waiting" && ref.name === name).map(({ message }) => message);
  return {
    done,
    /** `type name` of each write and each end of a wait so far. */
    steps: () =>
      events
        .filter(({ type }) => ["applied", "ready", "deleted"].includes(type))
        .map(({ type, ref }) => `${type} ${ref.name}`),
    untilWaitingFor: (name, reason = /./) => app.poll(() => messagesOf(name).at(-1) ?? "").toMatch(reason),
  };
}

export const watchesOf = ({ proxy }) => proxy.requests.filter(({ watch }) => watch);

/** Unready until `giveAddress`, and without the work of a pod. */
export const balancer = (named) =>
  samples.service(named, {
    type: "LoadBalancer",
    loadBalancerClass: "example.com/manual",
    allocateLoadBalancerNodePorts: false,
    selector: undefined,
  });

export function giveAddress({ admin, placed }, name) {
  const status = { loadBalancer: { ingress: [{ hostname: "web.example.com" }] } };
  return admin.api.patch(placed(balancer(name)), { status }, { subresource: "status" });
}

/** These timers keep real time, but the test can put them forward. Not for a concurrent test. */
export function useAdjustableTimers(...toFake) {
  vi.useFakeTimers({ toFake, shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
}

/** The error of a call whose time runs out as soon as it waits, however long it took to get there. */
export function timedOutWaiting(call) {
  const timeoutMs = 60_000;
  useAdjustableTimers("setTimeout", "clearTimeout");
  const onEvent = ({ type }) => type === "waiting" && vi.advanceTimersByTime(timeoutMs);
  return failureOf(call({ timeoutMs, onEvent })).finally(() => vi.useRealTimers());
}
