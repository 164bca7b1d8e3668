import { samples } from "@davit/testkit";
import { test } from "vitest";
import { valuesOf } from "./schema.ts";
import { setUp, yamlOf } from "./support.ts";

const { configMap, job, secret } = samples;
const input = (...manifests) => ({ stdin: yamlOf(manifests) });
const DEPLOY = "deploy -a shop -f - --yes";

test.concurrent("a delete prints the command that undoes it", async ({ expect, onTestFinished }) => {
  const { davit, get, namespace } = await setUp({ onTestFinished });
  await davit(DEPLOY, input(secret("db"), job("once")));
  expect((await davit("delete -a shop --yes")).stdout).toContain(`davit undo -a shop -n ${namespace}\n`);
  expect((await davit("list --deleted")).stdout).toMatch(/shop .* delete by /);
  expect(valuesOf(await davit("list --deleted -o json"))).toMatchObject([{ apps: [{ name: "shop" }] }]);
  expect((await davit("undo -a shop --dry-run")).stdout).toMatch(/from its copy.*not run again: Job\/once/s);
  expect([(await davit("undo -a shop")).code, await get(secret("db"))]).toEqual([1, undefined]);

  const undone = await davit("undo -a shop --yes -o json");
  expect(valuesOf(undone)[0]).toMatchObject({ action: "undo", apps: [{ undoes: 2 }] });
  expect(undone.stdout).not.toContain((await get(secret("db"))).data.password);
  expect(valuesOf(await davit("history -a shop -o json"))[0].revisions.at(-1)).toMatchObject({ undoes: 2 });

  expect((await davit("delete -a shop --yes --purge")).stdout).not.toContain("davit undo");
  expect(await davit("undo -a shop --yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("no app shop"),
  });
});

test.concurrent("an undo that meets a clash claims no more than it did", async ({
  expect,
  onTestFinished,
}) => {
  const { admin, davit, get, namespace } = await setUp({ onTestFinished });
  for (const value of "12") await davit(DEPLOY, input(configMap("c", { a: value, b: value })));
  await admin.api.patch(configMap({ name: "c", namespace }), { data: { b: "theirs" } });
  const { stdout, stderr } = await davit("undo -a shop --yes");
  expect(stdout).toContain("Undone in part: 1 updated. Not as it was: ConfigMap/c");
  const [, command] = /run: davit (.*)/.exec(stderr);
  expect((await davit(`${command.replace(/ -n \S+/, "")} --yes`)).stdout).toContain("Done: 1 updated.");
  expect((await get(configMap("c"))).data).toEqual({ a: "1", b: "1" });
});
