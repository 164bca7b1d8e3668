import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { failureOf, setUp, uniqueName } from "../support.ts";

const { configMap, deployment, namespace } = samples;

test.concurrent("a deploy does not take the objects in a terminating Namespace for unchanged", async (context) => {
  const { admin, deploy } = await setUp(context);
  const name = uniqueName("going");
  const input = [namespace(name), configMap({ name: "settings", namespace: name })];
  await deploy(input);
  await admin.api.delete(namespace(name));
  expect((await failureOf(deploy(input))).message).toContain("is being deleted");
});

test.concurrent("a listener that throws stops the run, which still records what it did and releases the lock", async (context) => {
  const { admin, deploy, namespace: name, recorded } = await setUp(context);
  const onEvent = ({ type }) => {
    if (type !== "planned") throw new Error("broken logger");
  };
  expect(
    (await failureOf(deploy([configMap("a"), deployment("web", { spec: { replicas: 0 } })], { onEvent })))
      .message,
  ).toContain("broken logger");
  expect(await recorded()).toContain("ConfigMap/a");
  expect(
    await admin.api.list("v1", "ConfigMap", { namespace: name, labelSelector: "davit.dev/role=lock" }),
  ).toEqual([]);
});
