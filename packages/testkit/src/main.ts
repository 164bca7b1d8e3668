// The `davit-cluster` command. It is the only file here that prints.
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cacheFolder } from "./binaries/cache.ts";
import { kindDown, kindUp } from "./command/kind.ts";
import { localDown, localUp, serve } from "./command/local.ts";

const USAGE = `Usage: davit-cluster up|down [--kind]

  up      Start a test cluster in the background, and print the line that points the tests at it.
  down    Stop it and remove its data.
  --kind  Use a kind cluster with a real node, instead of a local control plane with a simulated one.`;

const say = (message: string) => void process.stderr.write(`${message}\n`);
const print = (line: string) => void process.stdout.write(`${line}\n`);

async function main() {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { kind: { type: "boolean" }, help: { type: "boolean", short: "h" } },
  });
  if (values.help) return print(USAGE);
  const verb = positionals.join(" ");
  const isDaemon = verb === "serve" && process.connected;
  if (verb !== "up" && verb !== "down" && !isDaemon) throw new Error(USAGE);

  const folder = join(cacheFolder(process.env), "state");
  await mkdir(folder, { recursive: true, mode: 0o700 });
  if (isDaemon) return serve(folder);
  if (verb === "up") {
    const kubeconfig = await (values.kind ? kindUp(folder) : localUp(folder, { onProgress: say }));
    return print(`export DAVIT_TEST_KUBECONFIG='${kubeconfig.replaceAll("'", "'\\''")}'`);
  }
  const wasUp = await (values.kind ? kindDown(folder) : localDown(folder));
  if (wasUp) print("unset DAVIT_TEST_KUBECONFIG");
  else say(`No ${values.kind ? "kind" : "local"} cluster is up.`);
}

await main().catch((error: Error) => {
  say(error.message);
  process.exitCode = 1;
});
