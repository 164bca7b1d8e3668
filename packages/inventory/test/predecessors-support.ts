import { connect } from "@davit/kube";
import { sharedCluster } from "@davit/testkit";
import { findPredecessor } from "../src/index.ts";

/** A namespace of its own. `cluster` is the user's, or an administrator's, and goes through the proxy. */
export async function setUp({ onTestFinished }, user) {
  const admin = sharedCluster();
  const namespace = await admin.createNamespace();
  const proxy = await admin.startProxy({
    kubeconfig: user && (await admin.userKubeconfig({ namespace, ...user })),
  });
  const cluster = await connect({ kubeconfig: proxy.kubeconfig });
  onTestFinished(async () => {
    cluster.close();
    await proxy.stop();
  });
  return {
    admin,
    api: admin.api,
    cluster,
    namespace,
    proxy,
    here: (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, namespace } }),
    find: (tool, source) => findPredecessor(cluster, { tool, name: "shop", namespace, ...source }),
  };
}

export const namesOf = (entries) => entries.map(({ ref }) => `${ref.kind}/${ref.name}`);

export const marked = { metadata: { labels: { "davit.dev/app": "elsewhere.other" } } };
