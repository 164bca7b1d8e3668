import { expect, test } from "vitest";
import { sharedCluster } from "../src/index.ts";

const cluster = sharedCluster();

test("a watch without a resourceVersion works on a kind that nobody is writing", async () => {
  const namespace = await cluster.createNamespace();
  // Longer than the three seconds after which the server gives up on its cache.
  const path = `/api/v1/namespaces/${namespace}/podtemplates?watch=true&timeoutSeconds=4`;
  expect(await cluster.api.request("GET", path)).toBe("");
});
