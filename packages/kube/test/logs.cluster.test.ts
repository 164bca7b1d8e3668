import { podSpec, samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { direct, kit, proxied } from "./live.ts";
import { open } from "./support.ts";

test("a log is followed until its container ends, and can be read from the end", async () => {
  const { cluster, namespace } = await direct();
  await kit.api.create(
    samples.job({ name: "a", namespace }, { pod: podSpec("running", { logs: ["a", "b"] }) }),
  );
  const firstPod = async () => (await kit.api.list("v1", "Pod", { namespace }))[0];
  await expect.poll(firstPod).toMatchObject({ status: { phase: "Running" } });
  const { metadata } = await firstPod();

  const lines = [];
  for await (const line of cluster.logs(metadata, { container: "main", follow: true })) {
    if (lines.push(line) === 2) await kit.releasePods({ namespace });
  }
  for await (const line of cluster.logs(metadata, { tailLines: 1 })) lines.push(line);
  expect(lines).toEqual(["a", "b", "b"]);
});

test("whoAmI names the impersonated user", async () => {
  const cluster = await open({ kubeconfig: kit.kubeconfig, as: "deployer", asGroups: ["ci"] });
  expect(await cluster.whoAmI()).toEqual({ username: "deployer", groups: ["ci", "system:authenticated"] });
});

test.each([403, 404])("whoAmI is undefined after a %i", async (status) => {
  const { cluster, failNext } = await proxied();
  failNext({ status });
  expect(await cluster.whoAmI()).toBeUndefined();
});
