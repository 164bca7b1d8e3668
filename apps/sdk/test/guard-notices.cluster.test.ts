import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { eventually, noPods } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, setUp, uniqueName } from "./support.ts";

const { configMap, deployment, namespace, secret, serviceAccount } = samples;

describe.concurrent("an app that declares the default ServiceAccount", () => {
  const hardened = serviceAccount("default", { automountServiceAccountToken: false });

  const [home, other] = [uniqueName("home"), uniqueName("other")];
  const installed = shared(async (context) => {
    const { deploy, get, proxy, remove } = await setUp({ ...context, namespace: home, proxy: true });
    proxy.intercept(async ({ path, dryRun, method }) => {
      if (method === "PATCH" && !dryRun && path.endsWith("/default"))
        await eventually(async () => expect(await get(hardened)).toBeDefined());
    });
    await deploy([namespace(home), namespace(other), hardened]);
    return { account: await get(hardened), removal: await remove({ wait: false }) };
  });

  test("deploys into its own new Namespace although the controller made it first", async () => {
    expect((await installed()).account).toMatchObject({ automountServiceAccountToken: false });
  });

  test("uninstalls with no flag and without waiting, and the Namespace of its record goes last", async () => {
    const { held, terminating } = (await installed()).removal;
    expect([held, terminating.map(({ name }) => name)]).toEqual([[], [other, home]]);
  });

  test("leaves the one that it adopted, with no flag", async (context) => {
    const { deploy, remove, uids } = await setUp(context);
    await eventually(async () => expect(await uids(hardened)).toEqual([expect.any(String)]));
    const before = await uids(hardened);
    await deploy([hardened]);
    expect(opsOf((await remove()).plan)).toEqual(["release ServiceAccount/default"]);
    expect(await uids(hardened)).toEqual(before);
  });
});

test.concurrent("a missing namespace is told once, not for each object in it", async (context) => {
  const { plan } = await setUp(context);
  const { problems } = await failureOf(
    plan(["a", "b"].map((name) => configMap({ name, namespace: "nowhere" }))),
  );
  expect(problems).toMatchObject([{ message: "Namespace nowhere does not exist." }]);
});

test.concurrent("a recreate's diff shows the fields that others added going, and no default", async (context) => {
  const { admin, deploy, placed, plan } = await setUp(context);
  await deploy([secret("token"), deployment("web", noPods)]);
  await admin.api.patch(placed(secret("token")), { data: { extra: "eA==" } });
  const changed = [
    { ...secret("token"), type: "example.com/other" },
    deployment("web", { ...noPods, labels: { app: "new" } }),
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

test.concurrent("a Secret's value that was read as a key is not echoed", async (context) => {
  const { plan } = await setUp(context);
  const { problems } = await failureOf(plan([secret("token", { "password:hunter2": null })]));
  expect(problems).toMatchObject([{ code: "INVALID_MANIFEST" }]);
  expect(JSON.stringify(problems)).not.toContain("hunter2");
});
