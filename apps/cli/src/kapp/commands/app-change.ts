import { kappHistory, trimHistory } from "@davit/sdk";
import { toSecond } from "../../output/layout.ts";
import { recordedAppOf } from "../apps.ts";
import { consent } from "../consent.ts";
import type { Action } from "../context.ts";
import type { CHANGES, TRIM } from "../flags/read.ts";
import { changeName, changeOf } from "../output/metadata.ts";
import { badOption } from "../../output/problems.ts";

export const listChanges: Action<typeof CHANGES> = async (context) => {
  const { before = Number.POSITIVE_INFINITY, after = Number.NEGATIVE_INFINITY } = context.flags;
  if (before < after)
    throw badOption("--before is earlier than --after, so nothing can match.", "Swap them.");
  const app = await recordedAppOf(context);
  const revisions = await kappHistory(await context.connect(), app, { signal: context.io.signal });
  const rows = revisions
    .filter(({ startedAt }) => after < Date.parse(startedAt) && Date.parse(startedAt) < before)
    .toReversed()
    .map((revision) => {
      const { startedAt, finishedAt, successful, description, namespaces } = changeOf(revision);
      return {
        name: changeName(app, revision),
        started_at: toSecond(startedAt),
        finished_at: toSecond(finishedAt),
        successful: String(successful ?? ""),
        description,
        namespaces: namespaces.join(","),
      };
    });
  context.ui.table({
    title: "App changes",
    content: "app changes",
    columns: {
      name: "Name",
      started_at: "Started At",
      finished_at: "Finished At",
      successful: "Successful",
      description: "Description",
      namespaces: "Namespaces",
    },
    hidden: ["namespaces"],
    rows,
  });
};

export const trimChanges: Action<typeof TRIM> = async (context) => {
  const { flags, io, ui } = context;
  const app = await recordedAppOf(context);
  if (app.tool === "kapp")
    return ui.warn(
      `Nothing was dropped: kapp still has app ${app.name}. Its next deploy removes kapp's change records.`,
    );
  const cluster = await context.connect();
  const { length } = await kappHistory(cluster, app, { signal: io.signal });
  const kept = Math.min(length, Math.max(flags.max, 1));
  ui.status(`Keeping the newest ${kept} of ${length} revisions`);
  if (length <= flags.max) return;
  await consent(context);
  await trimHistory(cluster, { app: app.name, namespace: app.namespace, keep: flags.max, signal: io.signal });
};
