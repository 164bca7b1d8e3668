import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { readPolicy } from "../../packages/config/src/index.ts";
import { anchorsOf, blocksOf, linksOf, PAGES } from "../markdown.ts";
import { exec, PUBLISHED, ROOT, read, scratchFolder, TSC, writeFiles } from "../support.ts";
import { callsIn, refusalOf } from "./command-lines.ts";

const scratch = await scratchFolder();

function blocksIn(...languages) {
  const blocks = PAGES.flatMap((page) => blocksOf(page, ...languages));
  expect(blocks).not.toEqual([]);
  return blocks;
}

test("TypeScript blocks and the example programs type-check strictly", async () => {
  // Padded, so that an error has the line that it has on the page.
  const files = blocksIn("ts", "typescript").map(({ page, line, text }) => [
    `${page}.${line}.mts`,
    "\n".repeat(line) + text,
  ]);
  // A tarball is imported by its package's name, and the install from git by its subpaths.
  const entries = PUBLISHED.flatMap(({ name, folder }) =>
    [name, name.slice(1)].map((specifier) => [specifier, [join(ROOT, folder, "dist/index.d.ts")]]),
  );
  await writeFiles(scratch, {
    ...Object.fromEntries(files),
    "tsconfig.json": {
      extends: join(ROOT, ".config/tsconfig.json"),
      compilerOptions: {
        checkJs: true,
        // The built declarations, as users get them.
        customConditions: [],
        rootDir: "/",
        typeRoots: [join(ROOT, "node_modules/@types")],
        paths: { ...Object.fromEntries(entries), davit: [join(ROOT, "apps/sdk/dist/index.d.ts")] },
      },
      include: ["**/*.mts", join(ROOT, "examples/*/*.js")],
    },
  });
  expect(await exec(TSC, [], { cwd: scratch })).toBe("");
});

test("YAML blocks parse, and their Configs and annotations are valid", () => {
  const faults = blocksIn("yaml", "yml").flatMap(({ page, line, text }) => {
    const documents = parseAllDocuments(text);
    const errors = documents.flatMap((document) => document.errors);
    const resources = errors.length > 0 ? [] : documents.map((document) => document.toJS());
    const manifests = resources
      .filter((resource) => resource?.apiVersion && resource.kind)
      .map((resource) => ({ resource: { metadata: {}, ...resource }, source: { file: page, line } }));
    return [...errors, ...readPolicy(manifests).problems].map(({ message }) => `${page}:${line}: ${message}`);
  });
  expect(faults).toEqual([]);
});

/** The shell code in a block: all of it, what follows a prompt, or the strings of a pipeline's YAML. */
function scriptOf({ language, text }) {
  if (language === "console") return text.match(/(?<=^\$ )(.*\\\n)*.*/gm)?.join("\n") ?? "";
  if (language !== "yaml") return text;
  const scripts = (value, key) => {
    if (Array.isArray(value)) return value.flatMap((item) => scripts(item, key));
    if (typeof value === "string") return /^(run|.*script)$/.test(key) ? [value] : [];
    return Object.entries(value ?? {}).flatMap(([name, item]) => scripts(item, name));
  };
  return parseAllDocuments(text)
    .flatMap((document) => scripts(document.toJS(), ""))
    .join("\n");
}

test("the CLI accepts every davit command line", async () => {
  const calls = blocksIn("sh", "bash", "shell", "console", "yaml").flatMap((block) =>
    callsIn(scriptOf(block)).map((args) => ({ ...block, args })),
  );
  const faults = [];
  for (const { page, line, args } of calls) {
    const refusal = await refusalOf(args);
    if (refusal) faults.push(`${page}:${line}: davit ${args.join(" ")}: ${refusal}`);
  }
  expect(calls).not.toEqual([]);
  expect(faults).toEqual([]);
});

test.each([
  ["helm template . | davit plan -a shop -f - > plan.txt 2>&1 # a comment", "plan -a shop -f -"],
  ['A=b npx davit plan -a "$APP" \\\n  -f *.yaml 2>/dev/null && echo davit', "plan -a 1 -f *.yaml"],
  ["source <(davit completion bash)", "completion bash"],
])("the call of davit is found in %j", (script, args) => {
  expect(callsIn(script)).toEqual([args.split(" ")]);
});

test.each(["plan -a shop -f . --nonsense", "kapp deploy -a shop --nonsense", "mlp deploy --nonsense"])(
  "davit %s would be noticed",
  async (line) => expect(await refusalOf(line.split(" "))).toContain("--nonsense"),
);

test("relative links and their anchors resolve", () => {
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter((link) => !URL.canParse(link) && !resolves(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

function resolves(page, link) {
  const [path, anchor] = link.split("#").map(decodeURIComponent);
  const target = path === "" ? page : join(dirname(page), path);
  const shown = target.endsWith(".md") ? target : join(target, "README.md");
  if (!anchor) return existsSync(join(ROOT, target));
  return existsSync(join(ROOT, shown)) && anchorsOf(shown).includes(anchor);
}

test("every problem code is explained", () => {
  const [, union] = /type ProblemCode =(.*?);/s.exec(read("packages/core/src/errors.ts"));
  const codes = [...union.matchAll(/"(\w+)"/g)].map(([, code]) => code);
  const explained = [...read("docs/reference/errors.md").matchAll(/`([A-Z_]{4,})`/g)].map(([, code]) => code);
  expect(new Set(explained)).toEqual(new Set(codes));
});
