import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm, stat, utimes } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { until } from "../until.ts";

const STALE_MS = 15_000;
const INSTALL_TIMEOUT_MS = 30 * 60_000;

export function cacheFolder(env: NodeJS.ProcessEnv): string {
  return resolve(
    env.DAVIT_TEST_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "davit-testkit"),
  );
}

/**
 * Has `fill` make a folder, then moves it to `target` in one step, so that an entry is either whole or absent.
 * The lock only spares other processes the same download, which is why it is safe to break a stale one.
 */
export async function fillOnce(target: string, fill: (folder: string) => Promise<void>): Promise<void> {
  const lock = `${target}.lock`;
  await mkdir(dirname(target), { recursive: true });
  await until(`another process to release ${lock}`, () => tryLock(lock), { timeoutMs: INSTALL_TIMEOUT_MS });
  const heartbeat = setInterval(() => void utimes(lock, new Date(), new Date()).catch(() => {}), 2000);
  try {
    if (existsSync(target)) return;
    // Inside the lock, so that what a killed process left goes when its lock is broken.
    const staging = join(await mkdtemp(join(lock, "staging-")), "entry");
    await fill(staging);
    await rename(staging, target);
  } catch (error) {
    if (!existsSync(target)) throw error;
  } finally {
    clearInterval(heartbeat);
    await rm(lock, { recursive: true, force: true });
  }
}

async function tryLock(lock: string): Promise<boolean> {
  try {
    await mkdir(lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    const held = await stat(lock).catch(() => undefined);
    if (held && Date.now() - held.mtimeMs > STALE_MS) await rm(lock, { recursive: true, force: true });
    return false;
  }
}
