import { expect } from "vitest";
import { setUp } from "./support.ts";

/** A user with every right in the namespace, and none outside it. */
export const TENANT = { user: { rules: [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }] } };

/** As `setUp`, with a second connection through a proxy, for the few calls whose requests a test looks at. */
export async function setUpProxied({ onTestFinished }, options = {}) {
  const app = await setUp({ ...options, onTestFinished });
  let second = app.proxy && app;
  const proxied = () =>
    (second ??= setUp({ ...options, namespace: app.namespace, proxy: true, onTestFinished }));

  /** What a call wrote, as `METHOD path`. It must use the app that it is given. */
  async function writesOf(call) {
    const watched = await proxied();
    const { proxy } = watched;
    const [requests, writes] = [proxy.requests.length, proxy.writes().length];
    await call(watched);
    expect(proxy.requests.length, "requests through the proxy").toBeGreaterThan(requests);
    return proxy
      .writes()
      .slice(writes)
      .map(({ method, path }) => `${method} ${path}`);
  }

  /** The result of a call that must write nothing. */
  async function withoutWrites(call) {
    let result;
    expect(await writesOf(async (watched) => (result = await call(watched)))).toEqual([]);
    return result;
  }

  return { ...app, proxied, writesOf, withoutWrites };
}
