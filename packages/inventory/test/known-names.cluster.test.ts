import { connect } from "@davit/kube";
import { expect, test } from "vitest";
import { writeRecord } from "../src/index.ts";
import { knownNames } from "../src/known-names.ts";
import { entry, setUp } from "./support.ts";

test("groups are known from one list of labels, also by a user of one namespace", async (context) => {
  const { admin, cluster, namespace, proxy, rival } = await setUp(context, { proxy: true });
  const long = `long-${"x".repeat(60)}`;
  const project = { namespace, name: "shop", environment: "prod" };
  const memberships = {
    "a-b-web": { group: "a-b" },
    [`${long}-web`]: { group: long },
    "shop-web": { project },
  };
  for (const [name, membership] of Object.entries(memberships))
    await writeRecord(rival, { app: { namespace, name }, entries: [entry(name)], ...membership });
  const groups = ["a-b", long].map((name) => ({ namespace, name }));

  const all = await knownNames(cluster, { namespace: "elsewhere", name: "a-b", isGroup: true });
  expect(all.filter((group) => group.namespace === namespace)).toEqual(groups);
  expect(proxy.requests).toHaveLength(1);

  const user = await connect({ kubeconfig: await admin.userKubeconfig({ namespace }) });
  context.onTestFinished(() => user.close());
  expect(await knownNames(user, { namespace, name: "a-c", isGroup: true })).toEqual(groups);
});
