import { adopt } from "@davit/sdk";
import { appsIn, plainName, recordedAppOf, searchOf, targetOf } from "../apps.ts";
import { callbacksOf } from "../apply.ts";
import type { Action } from "../context.ts";
import type { RENAME } from "../flags/read.ts";
import { badOption } from "../../output/problems.ts";

export const rename: Action<typeof RENAME> = async (context) => {
  const { flags, io, ui } = context;
  if (flags["new-name"] === "" && flags["new-namespace"] === "")
    throw badOption("There is nothing to change.", "Pass --new-name, --new-namespace or both.");
  const cluster = await context.connect();
  if (targetOf(cluster, flags).selector !== undefined) throw badOption("A label: app has no name to change.");
  const { name, namespace, tool } = await recordedAppOf(context);
  const to = { name: plainName(flags["new-name"]) || name, namespace: flags["new-namespace"] || namespace };
  if ((await appsIn(to.namespace, context)).some((app) => app.name === to.name))
    throw badOption(
      `There already is an app ${to.name} in namespace ${to.namespace}.`,
      "Choose another name. If a rename was cut short, a deploy under this name finishes it.",
    );

  const notice = `Renaming '${name}' (namespace: ${namespace}) to '${to.name}' (namespace: ${to.namespace})`;
  await adopt(cluster, {
    app: to.name,
    namespace: to.namespace,
    from: { tool, name, namespace, ...searchOf(cluster) },
    signal: io.signal,
    ...callbacksOf(context, ({ warnings }) => {
      for (const { message } of warnings) ui.warn(message);
      ui.status(ui.out.text(notice));
    }),
  });
};
