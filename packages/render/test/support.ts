import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A folder of the test's own with these files. Those that start with `#!` are executable. */
export async function folderWith(files = {}) {
  const folder = await mkdtemp(join(tmpdir(), "davit-render-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { mode: String(content).startsWith("#!") ? 0o755 : 0o644 });
  }
  return (path = "") => join(folder, path);
}

export const failureOf = (promise) =>
  promise.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error) => error,
  );
