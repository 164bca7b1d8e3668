import { logs } from "@davit/sdk";
import type { Command } from "./context.ts";

export const showLogs: Command = async ({ cluster, flags, options, io, reporter }) => {
  const { pod: prefixes, container: names, tail } = flags;
  // Stop when the reader of stdout, such as `head`, has exited.
  const unread = new AbortController();
  const stop = () => unread.abort();
  io.stdout.on?.("error", stop);
  const lines = logs(cluster, {
    ...options,
    lines: tail,
    pods: prefixes && (({ metadata }) => prefixes.some((prefix) => metadata.name.startsWith(prefix))),
    containers: names && ((name) => names.includes(name)),
    onWarning: (problem) => reporter.event({ type: "warning", problem }),
    signal: AbortSignal.any([unread.signal, ...(io.signal ? [io.signal] : [])]),
  });
  let isEmpty = true;
  try {
    for await (const line of lines) {
      isEmpty = false;
      reporter.log(line);
    }
  } finally {
    io.stdout.off?.("error", stop);
  }
  if (isEmpty && !flags.follow)
    reporter.note(`No log lines${prefixes || names ? " match --pod and --container" : ""}.`);
};
