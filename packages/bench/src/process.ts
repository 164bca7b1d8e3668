import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

export interface Invocation {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface Timing {
  readonly seconds: number;
  /** The program's own share of the time, without the server's. */
  readonly cpuSeconds: number;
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
  let usage = { cpuSeconds: 0, megabytes: 0 };
  const sampler = setInterval(() => (usage = usageOf(child.pid) ?? usage), SAMPLE_MS);
  return new Promise<Timing>((resolve, reject) => {
    child.on("error", reject).on("close", (code) => {
      if (code === 0) resolve({ seconds: (performance.now() - started) / 1000, ...usage });
      else reject(new Error(`${command} exited with ${code}: ${tail.trim()}`));
    });
  }).finally(() => clearInterval(sampler));
}

const TICKS_PER_SECOND = 100;

/** The kernel keeps the totals and the high-water mark, so sampling misses at most the last few milliseconds. */
function usageOf(pid: number | undefined): Omit<Timing, "seconds"> | undefined {
  try {
    const [, kilobytes] = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
    const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /, "")
      .split(" ")
      .slice(11, 13);
    if (kilobytes === undefined) return undefined;
    return {
      cpuSeconds: (Number(user) + Number(system)) / TICKS_PER_SECOND,
      megabytes: Number(kilobytes) / 1024,
    };
  } catch {
    return undefined;
  }
}
