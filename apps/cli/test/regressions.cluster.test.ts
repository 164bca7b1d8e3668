import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { setUp, shared } from "./app-support.ts";

const { configMap, service, serviceAccount } = samples;

test("a group deploy keeps what it has just deployed, and deletes only a member whose folder is gone", async () => {
  const { davit, folder, uids, watched, write } = await setUp();
  const members = [configMap("first"), configMap("second")];
  await write({ "src/subdir/a.yaml": [members[1]], "src/dockerfile-subdir/a.yaml": [members[0]] });
  const line = "group deploy -g platform.test-test -d @src --yes";

  expect(await davit(line)).toMatchObject({ code: 0, stderr: expect.stringMatching(/first.*second/s) });
  const before = await uids(members);
  expect(before).toEqual([expect.any(String), expect.any(String)]);
  expect(await watched(line)).toMatchObject({ code: 0, writes: [] });

  await rm(join(folder, "src/subdir"), { recursive: true });
  expect(await davit(line)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--allow-mass-delete"),
  });
  expect(await davit(`${line} --allow-mass-delete`)).toMatchObject({ code: 0 });
  expect(await uids(members)).toEqual([before[0], undefined]);
  expect((await davit("list")).stdout).not.toContain("platform.test-test-subdir");
});

test("a rebase path that ends in an index keeps what the cluster put there", async () => {
  const { admin, davit, get, namespace, write } = await setUp();
  const rule = {
    paths: [["secrets", { index: 1 }]],
    type: "copy",
    sources: ["existing", "new"],
    resourceMatchers: [{ kindNamespaceNameMatcher: { kind: "ServiceAccount", name: "builder", namespace } }],
  };
  const builder = (second) =>
    serviceAccount({ name: "builder", namespace }, { secrets: [{ name: "first" }, { name: second }] });
  await write({
    "app.yaml": [
      builder("second"),
      { apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config", rebaseRules: [rule] },
    ],
  });
  expect(await davit("deploy -a shop -f @app.yaml --yes")).toMatchObject({ code: 0 });
  const { secrets } = builder("made-in-cluster");
  await admin.api.request("PATCH", `/api/v1/namespaces/${namespace}/serviceaccounts/builder`, {
    body: { secrets },
    contentType: "application/merge-patch+json",
  });

  expect(await davit("deploy -a shop -f @app.yaml")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No changes"),
  });
  expect((await get(builder(""))).secrets).toEqual(secrets);
});

describe("bad input exits 1, names the place and writes nothing", () => {
  const [kept, atRisk] = [configMap("kept"), configMap("at-risk")];
  const placeholder =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: at-risk}\ndata:\n  project: {{NAME}}\n";

  // No row may write, so all share one app.
  const deployed = shared(async (context) => {
    const app = await setUp(context);
    await app.write({ "good.yaml": [kept, atRisk] });
    await app.ok("deploy -a shop -f @good.yaml --yes");
    return { ...app, before: await app.uids([kept, atRisk]), proxy: await app.startProxy() };
  });

  test.each([
    [
      "a malformed file",
      { "in/a.yaml": [kept], "in/b.yaml": "kind: [ConfigMap\nmetadata: {" },
      "@in",
      /b\.yaml:\d+/,
    ],
    ["a missing path", { "in/a.yaml": [kept] }, "@in @rendered.yaml", /rendered\.yaml/],
    ["an empty file", { "in/a.yaml": "" }, "@in/a.yaml", /a\.yaml.*--allow-empty/s],
    ["an empty folder", {}, "@in", /\/in\b.*--allow-empty/s],
    ["empty stdin", {}, "-", /stdin.*--allow-empty/s],
    ["a leftover placeholder", { "in/a.yaml": [kept], "in/b.yaml": placeholder }, "@in", /b\.yaml:5.*NAME/s],
    [
      "a blank file beside a good one",
      { "in/a.yaml": [kept], "in/b.yaml": "" },
      "@in",
      /b\.yaml.*--allow-empty/s,
    ],
  ])("%s", async (_what, files, paths, place) => {
    const { before, davit, folder, proxy, uids, write } = await deployed();
    await rm(join(folder, "in"), { recursive: true, force: true });
    await mkdir(join(folder, "in"));
    await write(files);
    proxy.reset();

    expect(await davit(`deploy -a shop --yes -f ${paths}`)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(place),
    });
    expect(proxy.writes()).toEqual([]);
    expect(await uids([kept, atRisk])).toEqual(before);
  });
});

test.each([
  ["live", true],
  ["absent", false],
])("a mistyped Service type is not taken for immutability when the Service is %s", async (_state, exists) => {
  const { davit, startProxy, uids, write } = await setUp();
  await write({ "good.yaml": [service("web")], "typo.yaml": [service("web", { type: "ClusterIPSS" })] });
  if (exists) await davit("deploy -a shop -f @good.yaml --yes");
  const before = await uids([service("web")]);
  const proxy = await startProxy();

  const { code, stderr } = await davit("deploy -a shop -f @typo.yaml --yes --recreate");
  expect(code).toBe(1);
  expect(stderr).toMatch(/is invalid: spec\.type: Unsupported value: "ClusterIPSS"/);
  expect(proxy.requests.filter(({ method }) => method === "DELETE")).toEqual([]);
  expect(await uids([service("web")])).toEqual(before);
});
