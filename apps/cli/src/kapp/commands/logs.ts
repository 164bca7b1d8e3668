import { wildcard } from "@davit/config/internal";
import { listLabelled } from "@davit/inventory/internal";
import { logs } from "@davit/sdk";
import { existingApp, labelOf, targetOf } from "../apps.ts";
import type { Action, Context } from "../context.ts";
import { anyOf } from "../filters.ts";
import type { LOGS } from "../flags/reading.ts";
import { badOption } from "../../output/problems.ts";

export const printLogs: Action<typeof LOGS> = async (context) => {
  const { flags, io, ui } = context;
  if (flags.lines < 1 && !flags.follow)
    throw badOption("--lines must be 1 or more.", "Raise it, or pass --follow.");
  const isPod = wildcard(flags["pod-name"] || "%");
  const lines = logs(await context.connect(), {
    ...(await scopeOf(context)),
    follow: flags.follow,
    lines: flags.lines,
    pods: ({ metadata }) => isPod(metadata.name),
    containers: anyOf(flags["container-name"].map(wildcard)),
    onWarning: ({ message }) => ui.warn(message),
    signal: io.signal,
  });
  for await (const { pod, container, line } of lines)
    ui.block(`${ui.out.text(flags["container-tag"] ? `${pod.name} > ${container} | ${line}` : line)}\n`);
};

async function scopeOf({ flags, io, connect }: Context<typeof LOGS>) {
  const cluster = await connect();
  const target = targetOf(cluster, flags);
  if (target.selector !== undefined) {
    // The search falls back to one namespace for a user who may not list pods everywhere.
    const found = await listLabelled(cluster, target.selector, {
      namespaces: [cluster.namespace],
      signal: io.signal,
    });
    const namespaces = [cluster.namespace, ...found.flatMap(({ metadata }) => metadata.namespace ?? [])];
    return { selector: target.selector, namespaces: [...new Set(namespaces)] };
  }
  const app = await existingApp(cluster, target, io.signal);
  const selector = labelOf(app);
  if (app.holder === "davit" || selector === undefined) return { app: app.name, namespace: app.namespace };
  const namespaces = [cluster.namespace, ...(app.latest?.namespaces ?? [])].filter(Boolean);
  return { selector, namespaces: [...new Set(namespaces)] };
}
