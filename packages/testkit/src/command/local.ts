// A background process holds the cluster and answers on a socket. Unlike a file with its process id,
// a socket cannot come to stand for some other process after a crash.
import { fork } from "node:child_process";
import { once } from "node:events";
import { rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { startCluster } from "../cluster.ts";

type Report = { progress: string } | { kubeconfig: string } | { error: string };

/** The system would cut a longer one short without a word. */
const MAX_SOCKET_PATH_BYTES = 103;

function socketIn(folder: string): string {
  const path = join(folder, "socket");
  if (Buffer.byteLength(path) <= MAX_SOCKET_PATH_BYTES) return path;
  throw new Error(`${path} is too long for a socket. Name a shorter folder in DAVIT_TEST_CACHE.`);
}

/** The kubeconfig of the cluster that is up, if one is. */
async function ask(folder: string, verb: "up" | "down"): Promise<string | undefined> {
  try {
    return await text(connect(socketIn(folder)).end(verb));
  } catch (error) {
    if (["ENOENT", "ECONNREFUSED"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

export async function localUp(folder: string, { onProgress }: { onProgress: (message: string) => void }) {
  const running = await ask(folder, "up");
  if (running) return running;
  await rm(socketIn(folder), { force: true });

  const daemon = fork(process.argv[1] ?? "", ["serve"], { detached: true, stdio: "ignore" });
  return new Promise<string>((resolve, reject) => {
    daemon.on("error", reject);
    daemon.on("disconnect", () => reject(new Error("The cluster's process ended before it was ready.")));
    daemon.on("message", (report: Report) => {
      if ("progress" in report) return onProgress(report.progress);
      if ("error" in report) reject(new Error(report.error));
      else resolve(report.kubeconfig);
      daemon.unref();
      daemon.channel?.unref();
    });
  });
}

export async function localDown(folder: string): Promise<boolean> {
  return (await ask(folder, "down")) !== undefined;
}

/** The background process. It ends by exiting, which is all it takes to clean up after a cluster. */
export async function serve(folder: string): Promise<void> {
  const report = (message: Report) => new Promise((resolve) => process.send?.(message, resolve));
  const exit = () => {
    server.close();
    process.exit();
  };
  const server = createServer({ allowHalfOpen: true });
  // Until the cluster is handed over, an interrupted `up` takes it along.
  process.on("disconnect", exit).on("SIGTERM", exit);

  try {
    const listening = once(server.listen(socketIn(folder)), "listening");
    const starting = listening.then(() =>
      startCluster({ onProgress: (progress) => void report({ progress }) }),
    );
    server.on("connection", (socket) => {
      const answer = async (verb: string) => {
        const cluster = await starting;
        if (verb !== "down") return void socket.end(cluster.kubeconfig);
        await cluster.stop();
        exit();
      };
      socket.on("error", () => {});
      socket.once("data", (verb) => void answer(verb.toString()).catch(() => socket.destroy()));
    });
    const { kubeconfig } = await starting;
    process.off("disconnect", exit);
    await report({ kubeconfig });
  } catch (error) {
    await report({ error: (error as Error).message });
    exit();
  }
}
