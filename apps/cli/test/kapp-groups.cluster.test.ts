import { rename, symlink } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { idle } from "./app-support.ts";
import { setUp } from "./kapp-support.ts";

const { configMap, deployment } = samples;
const maps = (...names) => names.map((name) => configMap(name));

const LINE = [
  "app-group deploy --group=platform.test-test --namespace=default --yes --diff-changes=true",
  "--apply-default-update-strategy=fallback-on-replace --directory @src --dangerous-allow-empty-list-of-resources=true",
  "--dangerous-override-ownership-of-existing-resources=true --default-label-scoping-rules=false --logs=false",
  "--wait-timeout=20m0s --app-changes-max-to-keep=10 --delete-exit-early-on-apply-error=false",
  "--delete-exit-early-on-wait-error=false --exit-early-on-apply-error=false --exit-early-on-wait-error=false",
].join(" ");

test("a pipeline's line deletes nothing that it deployed, also with an empty subfolder", async () => {
  const { ok, uids, watched, write } = await setUp();
  const all = [configMap("a"), deployment("web", idle)];
  await write({ "src/1-base/a.yml": [all[0]], "src/2-empty/.gitkeep": "", "src/3-web/web.yml": [all[1]] });
  await ok(LINE);
  const before = await uids(all);
  expect(before).not.toContain(undefined);
  expect(await watched(LINE)).toMatchObject({ code: 0, writes: [] });
  expect(await uids(all)).toEqual(before);
  const members = await ok("ls --filter-labels kapp.k14s.io/app-group=platform.test-test --column name");
  expect(members.stdout).toMatch(/^platform\.test-test-1-base.*platform\.test-test-3-web/s);
});

test("a member whose folder is gone is deleted, but not all of them at once", async () => {
  const { kapp, ok, uids, write } = await setUp();
  await write({
    "both/a/a.yml": maps("a"),
    "both/b/b.yml": maps("b"),
    "one/a/a.yml": maps("a"),
    "none/x.yml": "",
  });
  const line = (folder) => `ag deploy -g g -y --dangerous-allow-empty-list-of-resources -d @${folder}`;
  await ok(line("both"));
  const [a] = await uids(maps("a"));
  expect(await kapp(line("none"))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--allow-empty"),
  });
  expect((await kapp(line("one"))).stderr).toContain("--allow-mass-delete");
  await ok(`${line("one")} --allow-mass-delete`);
  expect(await uids(maps("a", "b"))).toEqual([a, undefined]);
  await ok("ag delete -g g -y");
  expect(await uids(maps("a"))).toEqual([undefined]);
  expect((await ok("ls")).stdout).toBe("");
});

test("a member whose folder has become a link is not deleted", async () => {
  const { folder, ok, watched, write } = await setUp();
  await write({ "src/web/a.yaml": maps("web"), "src/db/a.yaml": maps("db") });
  const line = "app-group deploy -g platform -d @src --yes";
  await ok(line);

  await rename(join(folder, "src/db"), join(folder, "db"));
  await symlink(join(folder, "db"), join(folder, "src/db"));
  expect(await watched(line)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("platform-db"),
    writes: [],
  });

  await rename(join(folder, "src/db"), join(folder, "src/other"));
  expect((await ok(`${line} --allow-mass-delete --diff-run`)).stderr).toContain("is not deployed");
});
