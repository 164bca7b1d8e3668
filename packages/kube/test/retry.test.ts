import { describe, expect, it } from "vitest";
import { Limiter } from "../src/requests/limiter.ts";
import { RetryBudget, retriesForNetwork, retriesForRefusal } from "../src/requests/retry.ts";

describe("what is retried", () => {
  it.each([
    [429, "Too many requests", 10],
    [500, "etcdserver: leader changed", 5],
    [502, "Bad Gateway", 5],
    [503, "apiserver is shutting down", 5],
    [504, "Timeout", 5],
    [503, "service unavailable", 1],
    [500, "failed to create typed patch object (a/b; /v1, Kind=ConfigMap): .bogus: field not declared", 0],
    [500, "failed to convert new object (a/b; apps/v1, Kind=Deployment) to proper version", 0],
    [500, "etcdserver: request is too large", 0],
    [500, "rpc error: code = ResourceExhausted desc = trying to send message larger than max", 0],
    [500, 'Internal error occurred: failed calling webhook "a.example.com"', 5],
    [500, 'failed calling webhook "a.example.com": context deadline exceeded', 1],
    [409, 'Operation cannot be fulfilled on resourcequotas "q": the object has been modified', 10],
    ...[400, 401, 403, 404, 409, 410, 413, 422, 501].map((status) => [status, "", 0]),
  ])("%i %s: %i times", (status, message, retries) => {
    expect(retriesForRefusal({ status, message }, { method: "GET", path: "/api" }).count).toBe(retries);
  });

  it("a refused connection, but only to a server that has answered before", () => {
    expect(retriesForNetwork("ECONNREFUSED", { hasAnswered: false })).toEqual({ count: 0 });
    expect(retriesForNetwork("ECONNREFUSED", { hasAnswered: true })).toEqual({ count: 1, mayBeOutage: true });
  });

  it("a read or a delete of a version that a CRD lacks, but not a write", () => {
    const refusal = { status: 500, message: "request to convert CR from an invalid group/version: a.io/v1" };
    const countFor = (method) =>
      retriesForRefusal(refusal, { method, path: "/apis/a.io/v2/widgets/w" }).count;
    expect(["GET", "DELETE", "POST", "PUT", "PATCH"].map(countFor)).toEqual([5, 5, 0, 0, 0]);
  });

  it("not a conflict over a quota that is itself being written", () => {
    const message = 'Operation cannot be fulfilled on resourcequotas "q": the object has been modified';
    const call = { method: "PUT", path: "/api/v1/namespaces/a/resourcequotas/q" };
    expect(retriesForRefusal({ status: 409, message }, call).count).toBe(0);
  });
});

describe("the wait", () => {
  it("is at least what Retry-After asks, in seconds or as a date", () => {
    expect(new RetryBudget().next(1, "7")).toBeGreaterThanOrEqual(7000);
    expect(new RetryBudget().next(1, new Date(Date.now() + 30_000).toUTCString())).toBeGreaterThan(20_000);
  });

  it("is refused when it would pass a minute in all", () => {
    const budget = new RetryBudget();
    expect([budget.next(10, "40"), budget.next(10, "40")]).toEqual([expect.any(Number), undefined]);
  });

  it("grows until the allowance is used up", () => {
    const budget = new RetryBudget();
    const delays = Array.from({ length: 5 }, () => budget.next(5));
    expect(delays).toEqual(delays.toSorted((left, right) => left - right));
    expect(budget.next(5)).toBeUndefined();
  });
});

describe("the limiter", () => {
  function crowd(ceiling) {
    const limiter = new Limiter(ceiling);
    const { signal } = new AbortController();
    const inFlight = [];
    for (let index = 0; index < 500; index++) {
      void limiter.acquire({ urgent: false, signal }).then((release) => inFlight.push(release));
    }
    /** Ends all that is in flight, and says how many take its place. */
    return async (outcome) => {
      await new Promise(setImmediate);
      for (const release of inFlight.splice(0)) release(outcome);
      await new Promise(setImmediate);
      return inFlight.length;
    };
  }

  it("halves once for a burst of 429s, and never reaches zero", async () => {
    const round = crowd(8);
    const sizes = [];
    for (let count = 0; count < 5; count++) sizes.push(await round("throttled"));
    expect(sizes).toEqual([4, 2, 1, 1, 1]);
  });

  it("grows back to the ceiling and no further", async () => {
    const round = crowd(8);
    await round("throttled");
    const sizes = [];
    for (let count = 0; count < 15; count++) sizes.push(await round("answered"));
    expect([sizes[0], ...sizes.slice(-3)]).toEqual([4, 8, 8, 8]);
  });
});
