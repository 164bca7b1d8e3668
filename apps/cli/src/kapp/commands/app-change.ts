import { findPredecessor } from "@davit/inventory";
import { history, type Revision, trimHistory } from "@davit/sdk";
import { existingApp, type KnownApp, searchOf, targetOf } from "../apps.ts";
import { consent } from "../change.ts";
import type { Action, Context } from "../context.ts";
import type { CHANGES, ONE_APP, TRIM } from "../flags/reading.ts";
import { changeName, changeOf } from "../output/metadata.ts";
import { badOption } from "../../output/problems.ts";

export const listChanges: Action<typeof CHANGES> = async (context) => {
  const { before = Number.POSITIVE_INFINITY, after = Number.NEGATIVE_INFINITY } = context.flags;
  if (before < after)
    throw badOption("--before is earlier than --after, so nothing can match.", "Swap them.");
  const app = await appOf(context);
  const toSecond = (time = "") => time.replace(/\.\d+Z$/, "Z");
  const rows = (await revisionsOf(app, context))
    .filter(({ startedAt }) => after < Date.parse(startedAt) && Date.parse(startedAt) < before)
    .toReversed()
    .map((revision) => {
      const { startedAt, finishedAt, successful, description } = changeOf(revision);
      return {
        name: changeName(app, revision),
        started_at: toSecond(startedAt),
        finished_at: toSecond(finishedAt),
        successful: String(successful ?? ""),
        description,
      };
    });
  context.ui.table({
    content: "app changes",
    columns: {
      name: "Name",
      started_at: "Started At",
      finished_at: "Finished At",
      successful: "Successful",
      description: "Description",
    },
    rows,
  });
};

export const trimChanges: Action<typeof TRIM> = async (context) => {
  const { flags, io, ui } = context;
  const app = await appOf(context);
  if (app.holder === "kapp")
    return ui.warn(
      `Nothing was dropped: kapp still has app ${app.name}. Its next deploy removes kapp's change records.`,
    );
  const { length } = await revisionsOf(app, context);
  const kept = Math.min(length, Math.max(flags.max, 1));
  ui.status(`Keeping the newest ${kept} of ${length} revisions`);
  if (length <= flags.max) return;
  await consent(context);
  const { name, namespace } = app;
  await trimHistory(await context.connect(), { app: name, namespace, keep: flags.max, signal: io.signal });
};

async function appOf({ flags, io, connect }: Context<typeof ONE_APP>): Promise<KnownApp> {
  const cluster = await connect();
  return existingApp(cluster, targetOf(cluster, flags), io.signal);
}

async function revisionsOf(
  { name, namespace, holder }: KnownApp,
  { io: { signal }, connect }: Context,
): Promise<readonly Revision[]> {
  const cluster = await connect();
  if (holder === "davit") return history(cluster, { app: name, namespace, signal });
  const source = { tool: holder, name, namespace, ...searchOf(cluster, {}), ignoreUnavailable: true };
  return (await findPredecessor(cluster, source, { signal }))?.history ?? [];
}
