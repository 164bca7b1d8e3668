import { openCluster, startCluster } from "../packages/testkit/src/index.ts";

/** Gives all cluster suites one cluster. Their workers inherit the variable that `sharedCluster()` reads. */
export default async function setup() {
  const named = process.env.DAVIT_TEST_KUBECONFIG;
  if (named) {
    // One clear failure here, rather than one in every test.
    await Promise.resolve(named)
      .then((path) => openCluster(path).api.request("GET", "/api"))
      .catch((error: Error) => {
        throw new Error(`The cluster in DAVIT_TEST_KUBECONFIG cannot be used: ${error.message}`);
      });
    return undefined;
  }

  const cluster = await startCluster({ onProgress: (message) => console.error(message) });
  process.env.DAVIT_TEST_KUBECONFIG = cluster.kubeconfig;
  return async () => {
    delete process.env.DAVIT_TEST_KUBECONFIG;
    await cluster.stop();
  };
}
