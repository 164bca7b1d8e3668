import { createHash } from "node:crypto";
import { connect } from "@davit/kube";
import { sharedCluster } from "@davit/testkit";
import { expect, onTestFinished as onCurrentTestFinished } from "vitest";

/** An app in a namespace of its own. `cluster` goes through the proxy, and `rival` past it. */
export async function setUp(onTestFinished = onCurrentTestFinished) {
  const admin = sharedCluster();
  const namespace = await admin.createNamespace();
  const proxy = await admin.startProxy();
  const [cluster, rival] = await Promise.all([proxy, admin].map(({ kubeconfig }) => connect({ kubeconfig })));
  onTestFinished(async () => {
    cluster.close();
    rival.close();
    await proxy.stop();
  });
  return { admin, proxy, cluster, rival, namespace, app: { namespace, name: "shop" } };
}

export const entry = (name, fields) => ({
  ref: { group: "", kind: "ConfigMap", namespace: "shop", name },
  plural: "configmaps",
  ...fields,
});

/** Entries that pack into about this many kilobytes. Another seed gives other content. */
export function bulk(kilobytes, seed = "") {
  const noise = (index) =>
    createHash("shake256", { outputLength: 1024 }).update(`${seed}${index}`).digest("base64");
  return Array.from({ length: kilobytes }, (_, index) => entry(`item-${index}`, { uid: noise(index) }));
}

export const failureOf = (call) =>
  call.then(
    () => expect.unreachable("The call succeeded."),
    (error) => error,
  );
