import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { failureOf, setUp } from "./support.ts";

const apiGroup = "rbac.authorization.k8s.io";
const binding = (name, role, subject) =>
  samples.object(`${apiGroup}/v1`, "RoleBinding", name, {
    roleRef: { apiGroup, kind: "ClusterRole", name: role },
    subjects: [subject],
  });

test("a binding is not recreated by a user who gets rights from it, but another's is", async () => {
  const { deploy, namespace, proxy, uids } = await setUp({ user: { clusterRole: "admin" }, proxy: true });
  const ours = (role) =>
    binding("ours", role, { apiGroup, kind: "Group", name: `system:serviceaccounts:${namespace}` });
  const theirs = (role) => binding("theirs", role, { apiGroup, kind: "User", name: "someone" });
  await deploy([ours("edit"), theirs("edit")]);
  const before = await uids(ours(), theirs());

  proxy.reset();
  const refusal = await failureOf(deploy([ours("view"), theirs("edit")], { recreate: true }));
  expect(refusal.message).toContain("gives this user rights");
  expect(proxy.writes()).toEqual([]);

  await deploy([ours("edit"), theirs("view")], { recreate: true });
  const after = await uids(ours(), theirs());
  expect(after).toEqual([before[0], expect.any(String)]);
  expect(after[1]).not.toBe(before[1]);
});
