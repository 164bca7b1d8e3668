import { existsSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { exec, PUBLISHED, scratchFolder } from "../support.ts";
import {
  compile,
  exampleIn,
  execIn,
  expectLicences,
  expectPromised,
  expectWorkingCommand,
  expectWorkingExamples,
  forTarballs,
  NODE_TYPES,
  newProject,
  npmInstall,
  PURE,
} from "./support.ts";

const scratch = await scratchFolder();
const tarballs = Object.fromEntries(
  PUBLISHED.map(({ name, version }) => [
    name,
    join(scratch, `${name.slice(1).replace("/", "-")}-${version}.tgz`),
  ]),
);

beforeAll(() => {
  const filters = PUBLISHED.map(({ name }) => `--filter=${name}`);
  return exec("pnpm", [...filters, "pack", "--pack-destination", scratch]);
});

test.concurrent("all tarballs together give the command, and every package with its types", async () => {
  const project = await newProject(join(scratch, "all"));
  await npmInstall(project, Object.values(tarballs));

  await expectLicences(join(project, "node_modules/@davit/cli"));
  expect(existsSync(join(project, "node_modules/@davit/project/davit.schema.json"))).toBe(true);
  await expectWorkingCommand(join(project, "node_modules/.bin/davit"), project);
  await expectWorkingExamples(project, forTarballs);
  const imports = PUBLISHED.map(({ name }, index) => `export * as package${index} from "${name}";`);
  await compile(project, { "all.ts": imports.join("\n") }, NODE_TYPES);
  await execIn(project, process.execPath, ["all.js"]);
});

test.concurrent.each(PURE)("@davit/%s alone compiles and runs the example in its README", async (short) => {
  const name = `@davit/${short}`;
  const { [name]: tarball, ...overrides } = tarballs;
  const project = await newProject(join(scratch, short), { overrides });
  // Nested, so that nothing can import what it does not depend on.
  await npmInstall(project, ["--install-strategy=nested", tarball]);

  const text = forTarballs(exampleIn(`packages/${short}`));
  await compile(project, { "example.ts": text }, { lib: ["es2023", "dom"], types: [] });
  expectPromised(await execIn(project, process.execPath, ["example.js"]), text);
});
