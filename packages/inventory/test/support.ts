import { createHash } from "node:crypto";
import { connect } from "@davit/kube";
import { sharedCluster } from "@davit/testkit";
import { expect } from "vitest";

/** An app in a namespace of its own, and two connections. With `proxy: true`, `cluster` goes through a proxy, and `rival` past it. */
export async function setUp({ onTestFinished }, options = {}) {
  const admin = sharedCluster();
  const namespace = await admin.createNamespace();
  const proxy = options.proxy ? await admin.startProxy() : undefined;
  const [cluster, rival] = await Promise.all(
    [proxy ?? admin, admin].map(({ kubeconfig }) => connect({ kubeconfig })),
  );
  onTestFinished(async () => {
    cluster.close();
    rival.close();
    await proxy?.stop();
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
