import { kappLogOptions, kappWildcard, logs } from "@davit/sdk";
import { appOf } from "../apps.ts";
import type { Action } from "../context.ts";
import { anyOf } from "../filters.ts";
import type { LOGS } from "../flags/read.ts";
import { badOption } from "../../output/problems.ts";

export const printLogs: Action<typeof LOGS> = async (context) => {
  const { flags, io, ui } = context;
  if (flags.lines < 1 && !flags.follow)
    throw badOption("--lines must be 1 or more.", "Raise it, or pass --follow.");
  const isPod = kappWildcard(flags["pod-name"] || "%");
  const cluster = await context.connect();
  const lines = logs(cluster, {
    ...(await kappLogOptions(cluster, await appOf(context), { signal: io.signal })),
    follow: flags.follow,
    lines: flags.lines,
    pods: ({ metadata }) => isPod(metadata.name),
    containers: anyOf(flags["container-name"].map(kappWildcard)),
    onWarning: ({ message }) => ui.warn(message),
    signal: io.signal,
  });
  for await (const { pod, container, line } of lines)
    ui.block(`${ui.out.text(flags["container-tag"] ? `${pod.name} > ${container} | ${line}` : line)}\n`);
};
