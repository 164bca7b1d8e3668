import { existsSync } from "node:fs";
import { cp, readdir } from "node:fs/promises";
import { devNull } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { exec, PUBLISHED, ROOT, read, scratchFolder } from "../support.ts";
import {
  compile,
  exampleIn,
  execIn,
  expectLicences,
  expectPromised,
  expectWorkingCommand,
  expectWorkingExamples,
  NODE_TYPES,
  newProject,
  npmInstall,
  PURE,
} from "./support.ts";

const scratch = await scratchFolder();
const repository = join(scratch, "repository");
const url = `git+${pathToFileURL(repository).href}`;

// A repository of the work tree as it is, so that a change is tested before it is committed.
beforeAll(async () => {
  const files = await exec("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  for (const file of files.split("\0"))
    if (file && existsSync(join(ROOT, file))) await cp(join(ROOT, file), join(repository, file));
  const commit = "-c user.name=test -c user.email=test@example.com commit --quiet --message test";
  for (const line of ["init --quiet", "add --all", commit])
    await execIn(repository, "git", line.split(" "), { GIT_CONFIG_GLOBAL: devNull });
});

test.concurrent("npm install from git gives the command and every package, with no dependencies", async () => {
  const project = await newProject(join(scratch, "project"));
  await npmInstall(project, [url]);

  expect(await readdir(join(project, "node_modules"))).toEqual([".bin", ".package-lock.json", "davit"]);
  await expectLicences(join(project, "node_modules/davit"));
  await expectWorkingCommand(join(project, "node_modules/.bin/davit"), project);
  await expectWorkingExamples(project);
  await expectEveryPackage(project);
  await expectOneCopy(project);
});

async function expectEveryPackage(project) {
  const node = (...args) => execIn(project, process.execPath, args);
  const examples = Object.fromEntries(PUBLISHED.map(({ folder }) => [basename(folder), exampleIn(folder)]));
  const files = Object.entries(examples).map(([name, text]) => [`${name}.ts`, text]);
  await compile(project, Object.fromEntries(files), NODE_TYPES);
  for (const name of [...PURE, "render"]) expectPromised(await node(`${name}.js`), examples[name]);
  expect(await node("testkit.js")).toBe("no answer\n1 settings\n");

  // Each in a process of its own, so that none relies on another having been loaded.
  for (const { folder } of PUBLISHED) {
    const program = `import("davit/${basename(folder)}").then((all) => console.log(Object.keys(all).join()))`;
    const source = await import(join(ROOT, folder, "dist/index.js"));
    expect((await node("--eval", program)).trim().split(","), folder).toEqual(Object.keys(source).sort());
  }
  expect(JSON.parse(await node("--print", 'JSON.stringify(require("davit/davit.schema.json"))'))).toEqual(
    JSON.parse(read("packages/project/davit.schema.json")),
  );
}

async function expectOneCopy(project) {
  const program = `import { DavitError, type plan } from "davit";
    import { ApplyError, type applyPlan } from "davit/apply";
    import { connect } from "davit/kube";
    export const mix = async (make: typeof plan, apply: typeof applyPlan, cluster: Awaited<ReturnType<typeof connect>>) =>
      apply(cluster, await make(cluster, { app: "shop" }));
    const error: unknown = await connect({ kubeconfig: "missing" }).catch((error) => error);
    console.log(error instanceof DavitError, ApplyError.prototype instanceof DavitError);`;
  await compile(project, { "shared.ts": program }, NODE_TYPES);
  expect(await execIn(project, process.execPath, ["shared.js"])).toBe("true true\n");
}

test.concurrent("npm install -g from git gives a command that outlives npm's clone", async () => {
  const home = await newProject(join(scratch, "home"));
  const prefix = join(scratch, "global");
  await npmInstall(home, ["--global", "--prefix", prefix, url]);

  await expectLicences(join(prefix, "lib/node_modules/davit"));
  await expectWorkingCommand(join(prefix, "bin/davit"), home);
});
