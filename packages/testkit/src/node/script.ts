import { RELEASE, WAIT_FOR_RELEASE } from "./behaviours.ts";
import type { Container, Pod } from "./objects.ts";

/** What one run of a container does. */
export interface Script {
  readonly lines: readonly { readonly atMs: number; readonly text: string }[];
  /** Undefined if it does not end. */
  readonly exitCode?: number;
  readonly durationMs: number;
}

const STEP =
  /^(?:echo (?:'(?<single>[^']*)'|"(?<double>[^"$`\\]*)"|(?<bare>[\w .,:=/-]*?))|seq (?<count>\d{1,4})|sleep (?<seconds>\d{1,6}(?:\.\d+)?|infinity)|exit (?<code>\d{1,6})|(?<fails>(?:\/bin\/)?false$))\s*(?:;|&&|\n|$)\s*/;

/** Nothing is run. A few commands are understood, and from the first other one on, all works as it should. */
export function readScript({ command = [], args = [] }: Container, pod: Pod, isTask: boolean): Script {
  let rest = [...command, ...args].join(" ").replace(/^(\/bin\/)?(ba)?sh -c /, "");
  const lines: { atMs: number; text: string }[] = [];
  let atMs = 0;
  const exit = (code?: string) => ({
    lines,
    exitCode: code === undefined ? undefined : Number(code),
    durationMs: atMs,
  });

  for (let step = STEP.exec(rest); step?.groups; step = STEP.exec(rest)) {
    const { single, double, bare, count, seconds, code, fails } = step.groups;
    if (code ?? fails) return exit(code ?? "1");
    if (seconds === "infinity") return exit();
    const text = single ?? double ?? bare;
    if (text !== undefined) lines.push({ atMs, text });
    for (let number = 1; number <= Number(count); number++) lines.push({ atMs, text: String(number) });
    atMs += Math.round(Number(seconds ?? 0) * 1000);
    rest = rest.slice(step[0].length);
  }
  if (rest === WAIT_FOR_RELEASE) return exit(pod.metadata.annotations?.[RELEASE]);
  return exit(isTask ? "0" : undefined);
}
