import { availableParallelism } from "node:os";
import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { pageAssetsForVite } from "./bundle/page-assets.ts";

export default defineConfig({
  root: fileURLToPath(new URL("..", import.meta.url)),
  plugins: [pageAssetsForVite],
  // Tests read the other packages' sources, so that only the CLI's suites need a build.
  ssr: { resolve: { conditions: ["@davit/source", "node"] } },
  test: {
    // One project for both kinds of test, since each project would compile and load all the sources again.
    include: ["{apps,packages}/*/test/**/*.test.ts", "test/{docs,examples}/*.test.ts"],
    setupFiles: [".config/test-setup.ts"],
    globalSetup: [".config/test-cluster.ts"],
    testTimeout: 90_000,
    hookTimeout: 90_000,
    expect: { poll: { timeout: 30_000, interval: 50 } },
    // Cluster tests often wait, so even two cores keep three files busy. Each worker's control plane takes up to 1 GB.
    maxWorkers: Math.min(6, Math.max(3, availableParallelism() >> 1)),
    // No test mocks a module, and loading the sources anew for each file would take a quarter of the time.
    isolate: false,
    execArgv: [
      // Nearly all that a test allocates is short-lived.
      "--min-semi-space-size=32",
      "--max-semi-space-size=32",
      // No core is free to help.
      "--single-threaded-gc",
    ],
  },
});
