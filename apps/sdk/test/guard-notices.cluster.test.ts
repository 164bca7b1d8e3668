import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { failureOf, opsOf, setUp, uniqueName } from "./support.ts";

const { claim, configMap, deployment, namespace, secret, serviceAccount } = samples;

describe("an app that declares the default ServiceAccount", () => {
  const hardened = serviceAccount("default", { automountServiceAccountToken: false });

  test("deploys into its own new Namespace although the controller made it first, and uninstalls with no flag", async () => {
    const name = uniqueName("own");
    const { deploy, get, proxy, remove } = await setUp({ namespace: name });
    proxy.intercept(async ({ path, dryRun, method }) => {
      if (method === "PATCH" && !dryRun && path.endsWith("/default"))
        await expect.poll(() => get(hardened)).toBeDefined();
    });
    await deploy([namespace(name), hardened]);
    expect(await get(hardened)).toMatchObject({ automountServiceAccountToken: false });
    expect((await remove({ wait: false })).held).toEqual([]);
  });

  test("leaves the one that it adopted, with no flag", async () => {
    const { deploy, remove, uids } = await setUp();
    await expect.poll(() => uids(hardened)).toEqual([expect.any(String)]);
    const before = await uids(hardened);
    await deploy([hardened]);
    expect(opsOf((await remove()).plan)).toEqual(["release ServiceAccount/default"]);
    expect(await uids(hardened)).toEqual(before);
  });
});

test("a selector may be plural, and one that matches nothing is named", async () => {
  const { deploy, plan } = await setUp();
  await deploy([configMap("a"), claim("data")]);
  const planned = await plan([configMap("a")], { allowDelete: ["persistentvolumeclaims/data", "pvc/typo"] });
  expect(opsOf(planned)).toEqual(["delete PersistentVolumeClaim/data"]);
  expect(planned.warnings).toMatchObject([{ message: expect.stringContaining("pvc/typo matches nothing") }]);
});

test("a missing namespace is told once, not for each object in it", async () => {
  const { plan } = await setUp();
  const { problems } = await failureOf(
    plan(["a", "b"].map((name) => configMap({ name, namespace: "nowhere" }))),
  );
  expect(problems).toMatchObject([{ message: "Namespace nowhere does not exist." }]);
});

test("a recreate's diff shows the fields that others added going, and no default", async () => {
  const { admin, deploy, placed, plan } = await setUp();
  await deploy([secret("token"), deployment("web")]);
  await admin.api.patch(placed(secret("token")), { data: { extra: "eA==" } });
  const changed = [
    { ...secret("token"), type: "example.com/other" },
    deployment("web", { labels: { app: "new" } }),
  ];
  const { changes } = await plan(changed, { recreate: true, allowDelete: ["Secret/token"] });
  expect(
    changes.map(({ diff }) => diff.fields.map(({ op, path }) => `${op} ${path.join(".")}`).sort()),
  ).toEqual([
    [
      "change spec.selector.matchLabels.app",
      "change spec.template.metadata.labels.app",
      "remove metadata.annotations",
    ],
    ["change type", "remove data.extra"],
  ]);
});

test("a Secret's value that was read as a key is not echoed", async () => {
  const { plan } = await setUp();
  const { problems } = await failureOf(plan([secret("token", { "password:hunter2": null })]));
  expect(problems).toMatchObject([{ code: "INVALID_MANIFEST" }]);
  expect(JSON.stringify(problems)).not.toContain("hunter2");
});
