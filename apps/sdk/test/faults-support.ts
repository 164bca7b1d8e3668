import { samples } from "@davit/testkit";
import { connect, deploy } from "../src/index.ts";
import { setUp } from "./support.ts";

export const [first, second, old] = ["first", "second", "old"].map((name) => samples.configMap(name));

/** A deploy that has one object left to write and one to prune when the fault strikes. */
export async function struck({ onTestFinished }, fault, options) {
  const app = await setUp({ onTestFinished });
  await app.deploy([old]);
  const proxy = await app.admin.startProxy();
  const network = await proxy.network();
  const warnings = [];
  const cluster = await connect({
    kubeconfig: network.kubeconfig,
    namespace: app.namespace,
    onWarning: (text) => warnings.push(text),
  });
  onTestFinished(() => {
    cluster.close();
    return proxy.stop();
  });
  const remove = proxy.intercept(({ method, dryRun }) => {
    if (method !== "PATCH" || dryRun) return;
    remove();
    void fault({ proxy, network });
  });
  const settings = {
    app: "shop",
    resources: [first, second],
    allowMassDelete: true,
    concurrency: 1,
    leaseSeconds: 2,
  };
  return { ...app, proxy, network, warnings, run: deploy(cluster, { ...settings, ...options }) };
}

export const namesOf = (results) => results.map((one) => (one.ref ?? one).name).sort();
