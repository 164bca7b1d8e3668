import type { Sample } from "./arena.ts";

export interface Result extends Sample {
  readonly work: string;
  readonly tool: string;
}

export interface Row extends Result {
  /** For davit: the fastest peer's time on the same work, divided by its own. */
  readonly speedUp?: number;
}

export const isDavit = ({ tool }: Result) => tool.startsWith("davit");

function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? 0) + (sorted[Math.ceil(middle)] ?? 0)) / 2;
}

/** Medians for each work and tool, in the order in which the works were first seen. */
export function summarize(results: readonly Result[]): Row[] {
  return [...new Set(results.map(({ work }) => work))].flatMap((work) => {
    const same = results.filter((result) => result.work === work);
    const rows = [...new Set(same.map(({ tool }) => tool))].map((tool) => {
      const own = same.filter((result) => result.tool === tool);
      const counts = own.flatMap(({ requests }) => requests ?? []);
      return {
        work,
        tool,
        seconds: median(own.map(({ seconds }) => seconds)),
        cpuSeconds: median(own.map(({ cpuSeconds }) => cpuSeconds)),
        megabytes: median(own.map(({ megabytes }) => megabytes)),
        requests: counts.length > 0 ? median(counts) : undefined,
      };
    });
    const peers = rows
      .filter((row) => !isDavit(row) && row.requests !== undefined)
      .map(({ seconds }) => seconds);
    return rows.map((row) =>
      isDavit(row) && peers.length > 0 ? { ...row, speedUp: Math.min(...peers) / row.seconds } : row,
    );
  });
}

export function formatSeconds(seconds: number): string {
  return seconds.toFixed(seconds < 0.2 ? 3 : seconds < 10 ? 2 : 1);
}

export function markdownTable(rows: readonly Row[]): string {
  const lines = rows.map(({ work, tool, seconds, cpuSeconds, requests, megabytes, speedUp }, index) => [
    work === rows[index - 1]?.work ? "" : work.replaceAll("|", "\\|"),
    tool,
    formatSeconds(seconds),
    cpuSeconds === 0 ? "" : cpuSeconds.toFixed(2),
    requests === undefined ? "" : Math.round(requests).toLocaleString("en"),
    megabytes === 0 ? "" : megabytes.toFixed(0),
    speedUp === undefined ? "" : `${speedUp.toFixed(1)}×`,
  ]);
  const header = [
    "Work",
    "Tool",
    "Seconds",
    "CPU seconds",
    "Requests",
    "Peak MB",
    "Against the fastest peer",
  ];
  return [header, ["---", "---", "--:", "--:", "--:", "--:", "--:"], ...lines]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
