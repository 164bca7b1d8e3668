import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { chmod, mkdir, rename, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { promisify } from "node:util";
import type { Release } from "./catalogue.ts";

/** Puts the release's program at `target`. Nothing is written before the checksum has matched. */
export async function download(release: Release, { target, mirror }: { target: string; mirror?: string }) {
  const locate = (url: string) => (mirror ? url.replace("https:/", () => mirror.replace(/\/$/, "")) : url);
  const name = posix.basename(release.url);
  const expected = findChecksum((await fetchBytes(locate(release.checksumUrl))).toString(), name);
  if (!expected) throw new Error(`${locate(release.checksumUrl)} has no checksum for ${name}.`);

  const bytes = await fetchBytes(locate(release.url));
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual !== expected) {
    throw new Error(`${locate(release.url)} has the SHA-256 ${actual}, not the published ${expected}.`);
  }

  await mkdir(dirname(target), { recursive: true });
  if (release.member) {
    const unpacking = promisify(execFile)("tar", ["-xzf", "-", release.member], { cwd: dirname(target) });
    // If tar stops reading, its exit code says why.
    unpacking.child.stdin?.on("error", () => {}).end(bytes);
    await unpacking;
    await rename(join(dirname(target), release.member), target);
  } else {
    await writeFile(target, bytes);
  }
  await chmod(target, 0o755);
}

function findChecksum(text: string, name: string): string | undefined {
  const lines = [...text.matchAll(/^([0-9a-f]{64})(?: +\*?(\S+))?\s*$/gm)];
  return lines.find(([, , file = name]) => file === name)?.[1];
}

async function fetchBytes(url: string): Promise<Buffer> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return Buffer.from(await response.arrayBuffer());
  } catch (cause) {
    const reason = cause instanceof Error && cause.cause instanceof Error ? cause.cause : cause;
    throw new Error(`Cannot download ${url} (${String(reason)}).`, { cause });
  }
}
