import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createAuthority } from "../certificates.ts";
import type { Simulated } from "./containers.ts";
import { simulatePod } from "./pod-status.ts";
import { NODE_IP, type PodController } from "./pods.ts";

const FOLLOW_INTERVAL_MS = 25;
/** Lines of one millisecond get distinct and rising times, as real ones have. */
const NANOSECONDS_A_RUN = 50_000;

/** Serves the kubelet's `/containerLogs` on loopback until the signal, and returns the port. */
export async function startKubelet(pods: PodController, signal: AbortSignal): Promise<number> {
  // The API server checks a kubelet's certificate only if it is given an authority for that.
  const server = createServer(createAuthority().issue("kubelet"), (request, response) => {
    const url = new URL(request.url ?? "/", "https://kubelet");
    serveLog(pods, url, response).catch(() => response.destroy());
  });
  signal.addEventListener("abort", () => server.close().closeAllConnections());
  await once(server.listen(0, NODE_IP), "listening");
  return (server.address() as AddressInfo).port;
}

async function serveLog(
  pods: PodController,
  { pathname, searchParams: query }: URL,
  response: ServerResponse,
) {
  const [, route, namespace, name, container] = pathname.split("/");
  const key = `${namespace}/${name}`;
  const uid = pods.objects.get(key)?.metadata.uid;
  const refuse = (status: number, message: string) => void response.writeHead(status).end(message);
  if (route !== "containerLogs" || uid === undefined) return refuse(404, `pod "${name}" does not exist`);

  const look = () => {
    const pod = pods.objects.get(key);
    const startedAt = pod?.metadata.uid === uid ? pods.startOf(pod) : undefined;
    if (!pod || startedAt === undefined) return undefined;
    const elapsedMs = Date.now() - startedAt;
    const { containers } = simulatePod(pod, { startedAt, elapsedMs });
    const { outcome, runs, changesAtMs = Infinity } = containers.find((one) => one.name === container) ?? {};
    return runs && { pod, startedAt, elapsedMs, outcome, changesAtMs, ...runs };
  };
  let state = look();
  if (!state) return refuse(400, `container "${container}" in pod "${name}" is waiting to start`);
  // During a back-off, the latest run is also the previous one.
  const stepBack = query.get("previous") === "true" && state.outcome !== "crashing";
  const run = state.startsMs.length - (stepBack ? 2 : 1);
  if (run < 0) return refuse(400, `previous terminated container "${container}" in pod "${name}" not found`);

  const sinceMs = Date.parse(query.get("sinceTime") ?? "") || 0;
  const written = linesOf(state, run).length;
  let sent = Math.max(0, written - Number(query.get("tailLines") ?? written));
  response.writeHead(200, { "content-type": "text/plain" }).flushHeaders();
  for (; state && !response.destroyed; state = look()) {
    const lines = linesOf(state, run);
    const fresh = lines.slice(sent).filter(({ ms }) => ms >= sinceMs);
    sent = lines.length;
    const texts = fresh.map(({ time, text }) =>
      query.get("timestamps") === "true" ? `${time} ${text}` : text,
    );
    if (texts.length > 0) response.write(`${texts.join("\n")}\n`);
    const isRunning = state.outcome === "running" && state.startsMs.length - 1 === run;
    if (query.get("follow") !== "true" || !isRunning) break;
    const nextLineAtMs = (state.startsMs[run] ?? 0) + (state.script.lines[sent]?.atMs ?? Infinity);
    const dueAt = state.startedAt + Math.min(nextLineAtMs, state.changesAtMs);
    do await sleep(FOLLOW_INTERVAL_MS);
    while (Date.now() < dueAt && pods.objects.get(key) === state.pod && !response.destroyed);
  }
  response.end();
}

type State = NonNullable<Simulated["runs"]> & { readonly startedAt: number; readonly elapsedMs: number };

/** What one run has written so far. */
function linesOf({ script, startsMs, startedAt, elapsedMs }: State, run: number) {
  const startMs = startsMs[run] ?? 0;
  return script.lines
    .filter(({ atMs }) => startMs + atMs <= elapsedMs)
    .map(({ atMs, text }, index) => {
      const ms = startedAt + startMs + atMs;
      const nanoseconds = run * NANOSECONDS_A_RUN + Math.min(index, NANOSECONDS_A_RUN - 1);
      const time = new Date(ms).toISOString().replace("Z", `${String(nanoseconds).padStart(6, "0")}Z`);
      return { ms, time, text };
    });
}
