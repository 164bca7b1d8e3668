import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface Timing {
  readonly seconds: number;
  readonly megabytes: number;
}

const SAMPLE_MS = 10;

/** Runs a program to its end, with an environment of only PATH and `env`. Rejects unless it exits with 0. */
export function timeProcess(
  { command, args, env }: Invocation,
  onOutput?: (text: string) => void,
): Promise<Timing> {
  const started = performance.now();
  const child = spawn(command, args, {
    env: { PATH: process.env.PATH, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  let tail = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => {
      tail = (tail + text).slice(-600);
      onOutput?.(text);
    });
  }
  let megabytes = 0;
  const sampler = setInterval(() => (megabytes = peakMegabytes(child.pid) ?? megabytes), SAMPLE_MS);
  return new Promise<Timing>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => {
      if (code === 0) resolve({ seconds: (performance.now() - started) / 1000, megabytes });
      else reject(new Error(`${command} exited with ${code}: ${tail.trim()}`));
    });
  }).finally(() => clearInterval(sampler));
}

/** The kernel keeps the high-water mark, so sampling misses at most the last few milliseconds. */
function peakMegabytes(pid: number | undefined): number | undefined {
  try {
    const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
    return kilobytes === undefined ? undefined : Number(kilobytes) / 1024;
  } catch {
    return undefined;
  }
}
