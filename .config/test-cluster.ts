import { spawnSync } from "node:child_process";
import type { TestProject } from "vitest/node";
import { openCluster, startCluster } from "../packages/testkit/src/index.ts";

/**
 * Starts a control plane for each worker, so that a suite has its own for as long as it runs. Sharing one, suites would
 * change each other's discovery.
 */
export default async function setup({ config, vitest }: TestProject) {
  const suites = vitest.state.getPaths();
  if (!suites.some((path) => path.endsWith(".cluster.test.ts"))) return undefined;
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

  // With more programs than cores, their idle threads only take time from each other.
  process.env.GOMAXPROCS ??= "1";
  // Inherited by all that starts from here. Otherwise each request throws its sender off the core, for a tenth of the time.
  if (process.platform === "linux") spawnSync("chrt", ["--batch", "--pid", "0", `${process.pid}`]);
  const workers = Math.min(config.maxWorkers, suites.length);
  const onProgress = (message: string) => console.error(message);
  const clusters = await Promise.all(Array.from({ length: workers }, () => startCluster({ onProgress })));
  for (const [index, { kubeconfig }] of clusters.entries())
    process.env[`DAVIT_TEST_WORKER_${index + 1}`] = kubeconfig;
  return () => Promise.all(clusters.map((cluster) => cluster.stop()));
}
