import { defaultPolicy } from "@davit/config";
import { readRecord } from "@davit/inventory";
import { connect } from "@davit/kube";
import { observe } from "@davit/observe";
import { makePlan } from "@davit/plan";
import { sharedCluster } from "@davit/testkit";
import { expect, onTestFinished } from "vitest";
import { applyPlan } from "../src/index.ts";

export const LOCK = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "davit.lock.app.shop" },
};

/** A namespace of its own, and the app `shop` in it, which reaches the server through a proxy of its own. */
export async function setUp() {
  const admin = sharedCluster();
  const namespace = await admin.createNamespace();
  const proxy = await admin.startProxy();
  const cluster = await connect({ kubeconfig: proxy.kubeconfig });
  onTestFinished(async () => {
    cluster.close();
    await proxy.stop();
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
