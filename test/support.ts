import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { mkdir, mkdtemp, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll } from "vitest";

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
export const TSC = join(ROOT, "node_modules/.bin/tsc");

export const read = (path) => readFileSync(join(ROOT, path), "utf8");

/** Every package's package.json, with its `folder` from the root. */
export const PACKAGES = ["apps", "packages"]
  .flatMap((parent) => readdirSync(join(ROOT, parent)).map((name) => `${parent}/${name}`))
  .filter((folder) => existsSync(join(ROOT, folder, "package.json")))
  .map((folder) => ({ ...JSON.parse(read(`${folder}/package.json`)), folder }));

export const PUBLISHED = PACKAGES.filter((manifest) => !manifest.private);

/** Resolves to a program's stdout, or rejects with all that it printed. */
export function exec(program, args, options = {}) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd: ROOT, encoding: "utf8", ...options }, (error, stdout) =>
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}

/** A folder outside the checkout, removed after the file's last test. */
export async function scratchFolder() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "davit-scratch-")));
  afterAll(() => rm(folder, { recursive: true }));
  return folder;
}

/** Content that is no string is written as JSON. */
export async function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), typeof content === "string" ? content : JSON.stringify(content));
  }
  return folder;
}
