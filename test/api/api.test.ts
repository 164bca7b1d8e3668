// A difference here is a change to the public API. If it is meant, run `pnpm api` and commit the reports.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { CompilerState } from "@microsoft/api-extractor";
import { describe, expect, test } from "vitest";
import { extract, extractorConfig } from "../../.config/api-extractor.js";
import { namesIn } from "../markdown.ts";
import { PUBLISHED, ROOT, scratchFolder } from "../support.ts";
import { commandsReport } from "./commands.ts";

/** Neither a comment nor the lack of one is part of the API. A deprecation is. */
const COMMENT = /^ *(\/\/ (@public( \(undocumented\))?|\(undocumented\)|\(No @package.*)|\/\*\*.*\*\/)\n/gm;

const scratch = await scratchFolder();
const reportPath = (folder) => join(ROOT, "api", `${basename(folder)}.api.md`);
const entryOf = ({ folder }) => join(ROOT, folder, "dist/index.d.ts");

const configOf = ({ folder }) =>
  extractorConfig(join(ROOT, folder), {
    entry: entryOf({ folder }),
    apiReport: {
      enabled: true,
      includeForgottenExports: true,
      reportFileName: basename(folder),
      reportFolder: scratch,
      reportTempFolder: join(scratch, "temp"),
    },
  });

// One compiler for all packages takes a fraction of the time.
const compilerState = CompilerState.create(configOf(PUBLISHED[0]), {
  additionalEntryPoints: PUBLISHED.map(entryOf),
});

function exportsOf(manifest) {
  const { program } = compilerState;
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(entryOf(manifest)));
  return checker.getExportsOfModule(module).map(({ name }) => name);
}

describe.each(PUBLISHED)("$name", (manifest) => {
  test("has the declarations of its report", async () => {
    extract(configOf(manifest), { compilerState });
    const report = readFileSync(join(scratch, basename(reportPath(manifest.folder))), "utf8");
    const declarations = report.replace(COMMENT, "");
    await expect(declarations).toMatchFileSnapshot(reportPath(manifest.folder));
  });

  test("names every export in its README", () => {
    const named = namesIn(join(manifest.folder, "README.md"));
    expect(exportsOf(manifest).filter((name) => !named.has(name))).toEqual([]);
  });
});

test("the command line has the commands and flags of its report", async () => {
  await expect(commandsReport()).toMatchFileSnapshot(join(ROOT, "api/commands.md"));
});

test("no report outlives its package", () => {
  const expected = ["commands.md", ...PUBLISHED.map(({ folder }) => basename(reportPath(folder)))];
  expect(readdirSync(join(ROOT, "api")).filter((file) => !expected.includes(file))).toEqual([]);
});
