import { connect } from "@davit/kube";
import { sharedCluster } from "@davit/testkit";
import { findPredecessor } from "../src/index.ts";

/** A namespace of its own. `cluster` is an administrator's, or that of a user with a `clusterRole` or `rules`. */
export async function setUp({ onTestFinished }, { proxy: hasProxy, ...user } = {}) {
  const admin = sharedCluster();
  const namespace = await admin.createNamespace();
  const kubeconfig =
    user.clusterRole || user.rules ? await admin.userKubeconfig({ namespace, ...user }) : admin.kubeconfig;
  const proxy = hasProxy ? await admin.startProxy({ kubeconfig }) : undefined;
  const cluster = await connect({ kubeconfig: proxy?.kubeconfig ?? kubeconfig });
  onTestFinished(async () => {
    cluster.close();
    await proxy?.stop();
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

/** For a search whose reach is not the point: it takes half the requests. */
export const NEARBY = { onlyNamespaces: true };
