import { type Cluster, type ConnectionOptions, connect } from "@davit/sdk";
import { promptOn } from "../prompt.ts";
import type { Io } from "../terminal.ts";
import * as actions from "./commands/index.ts";
import type { CommonFlags } from "./flags/common.ts";
import type { PickAction } from "./grammar.ts";
import { errorLines } from "./output/problems.ts";
import { type Ui, uiFor } from "./output/ui.ts";

/** Runs one command, and turns any failure into a message and exit code 1. */
export async function execute(pick: PickAction, flags: CommonFlags, io: Io): Promise<number> {
  const ui = uiFor(flags, io);
  // A script that answers kapp looks for the question on stdout. Output that is parsed is kept free of it.
  const prompt = promptOn(io, ui.isDecorated ? io.stdout : io.stderr);
  function ask(question: string): Promise<string> {
    // What is still buffered must come before the question.
    ui.out.lines();
    return prompt.ask(question);
  }
  let cluster: Cluster | undefined;
  async function connected(): Promise<Cluster> {
    if (cluster) return cluster;
    cluster = await connect(connectionOf(flags, io, ui));
    ui.status(`Target cluster '${ui.out.text(cluster.server)}'`);
    return cluster;
  }
  try {
    const exit = await pick(actions)({ flags, io, ui, ask, connect: connected });
    ui.end(exit ? [`kapp: Error: ${exit.message} (exit status ${exit.code})`] : undefined);
    return exit ? exit.code : 0;
  } catch (error) {
    ui.end(errorLines(error, ui.log));
    return 1;
  } finally {
    prompt.close();
    cluster?.close();
  }
}

// biome-ignore lint/suspicious/noTemplateCurlyInString: kapp's placeholder
const HOST_PORT = "${KAPP_KUBERNETES_SERVICE_HOST_PORT}";

/** A search by label lists Endpoints, and so causes this warning even if the app has none. */
const ENDPOINTS_WARNING = "v1 Endpoints is deprecated";

function connectionOf(flags: CommonFlags, { env }: Io, ui: Ui): ConnectionOptions {
  const { KUBERNETES_SERVICE_HOST: host = "", KUBERNETES_SERVICE_PORT: port = "" } = env;
  const address = `${host.includes(":") ? `[${host}]` : host}:${port}`;
  const inline = flags["kubeconfig-yaml"].replaceAll(HOST_PORT, () => address);
  return {
    ...(inline
      ? { kubeconfigText: inline }
      : { kubeconfig: flags.kubeconfig, context: flags["kubeconfig-context"] }),
    namespace: flags.namespace,
    env,
    onWarning: (text) => (flags.warnings && !text.startsWith(ENDPOINTS_WARNING) ? ui.warn(text) : undefined),
    onRequest: flags.debug
      ? ({ method, path, status, durationMs }) =>
          ui.log.lines(ui.log.text(`debug: ${method} ${path} ${status} ${Math.round(durationMs)}ms`))
      : undefined,
  };
}
