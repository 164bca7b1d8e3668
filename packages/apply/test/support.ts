import { defaultPolicy } from "@davit/config";
import { refOf } from "@davit/core";
import { readRecord, writeRecord } from "@davit/inventory";
import { connect } from "@davit/kube";
import { observe } from "@davit/observe";
import { APP_LABEL, makePlan, markOf } from "@davit/plan";
import { samples, sharedCluster } from "@davit/testkit";
import { expect } from "vitest";
import { applyPlan } from "../src/index.ts";

export const LOCK = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "davit.lock.app.shop" },
};

/** Never ready, and with no pod to pay for: no controller gives this class an address. */
export const neverReady = samples.service("web", {
  type: "LoadBalancer",
  loadBalancerClass: "example.com/absent",
  selector: undefined,
});

/** A namespace of its own, and the app `shop` in it. With `proxy: true` it reaches the server through a proxy. */
export async function setUp({ onTestFinished }, options = {}) {
  const admin = sharedCluster();
  const namespace = await admin.createNamespace();
  const proxy = options.proxy ? await admin.startProxy() : undefined;
  const cluster = await connect({ kubeconfig: (proxy ?? admin).kubeconfig });
  onTestFinished(async () => {
    cluster.close();
    await proxy?.stop();
  });

  const placed = (manifest) => ({ ...manifest, metadata: { namespace, ...manifest.metadata } });
  const get = (manifest) => admin.api.get(placed(manifest));
  const recordOf = (name) => readRecord(cluster, { namespace, name });

  /** `apps` has each app's manifests by name, or null for an app that is being removed. */
  async function planApps(apps, options = {}) {
    const records = await Promise.all(Object.keys(apps).map(recordOf));
    const inputs = records.flatMap(({ app }) => {
      const manifests = apps[app.name]?.map((resource) => ({ resource, source: { file: "app.yaml" } }));
      return manifests ? [{ app, manifests, policy: options.policy ?? defaultPolicy }] : [];
    });
    const served = await cluster.discover({ refresh: true });
    return makePlan(await observe(cluster, { records, inputs, served }, options), options);
  }
  const plan = (manifests, options = {}) => planApps({ shop: manifests }, options);
  // As if the plan had just been made, so that what changes after it meets the guards of each write.
  const apply = (planned, options = {}) =>
    applyPlan(cluster, planned, { timeoutMs: 60_000, observed: new Map(), ...options });

  return {
    admin,
    cluster,
    namespace,
    proxy,
    placed,
    get,
    plan,
    planApps,
    apply,
    deploy: async (manifests, options = {}) => apply(await plan(manifests, options), options),
    /** Starts the app with these objects and their record, for a fraction of what a deploy costs. */
    async startWith(...manifests) {
      const app = { namespace, name: "shop" };
      const labels = { [APP_LABEL]: markOf(app) };
      const entries = await Promise.all(
        manifests.map(async ({ metadata, ...manifest }) => {
          const marked = placed({ ...manifest, metadata: { ...metadata, labels } });
          const live = await admin.api.apply(marked, { manager: "davit" });
          return { ref: refOf(live), plural: `${live.kind.toLowerCase()}s`, uid: live.metadata.uid };
        }),
      );
      await writeRecord(cluster, { app, entries });
      proxy?.reset();
    },
    async uids(...manifests) {
      return (await Promise.all(manifests.map(get))).map((object) => object?.metadata.uid);
    },
    /** The stored entries, by the names of their objects. */
    async entries(app = "shop") {
      const record = await get({
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: `davit.app.${app}` },
      });
      const entries = record ? JSON.parse(record.data["record.json"]).entries : [];
      return Object.fromEntries(entries.map((entry) => [entry.name, entry]));
    },
    /** `METHOD name` of each write to an object of the app. */
    objectWrites: () =>
      proxy
        .writes()
        .filter((request) => !isState(request))
        .map(({ method, path }) => `${method} ${path.split("/").at(-1)}`),
    /** Hands the first such write to `handler`, which may act before it arrives, and may return a fault. */
    onWrite(method, name, handler) {
      const remove = proxy.intercept((request) => {
        if (!isWrite(request, method, name)) return undefined;
        remove();
        return Promise.resolve(handler(request)).then((result) => (isFault(result) ? result : undefined));
      });
    },
  };
}

export { shared } from "../../../test/shared.ts";

const nameIn = ({ method, path, body }) => (method === "POST" ? body.metadata?.name : path.split("/").at(-1));
const isState = (request) => nameIn(request).startsWith("davit.");
const isFault = (result) => typeof result === "string" || typeof result?.status === "number";

export function isWrite(request, method, name) {
  return request.method === method && !request.dryRun && nameIn(request) === name;
}

/** The error of a call that must fail. */
export function failureOf(call) {
  return call.then(
    () => expect.unreachable("The call succeeded."),
    (error) => error,
  );
}

export const codesOf = (error) => error.problems.map(({ code }) => code);
export const namesOf = (refs) => refs.map((item) => (item.ref ?? item).name);
