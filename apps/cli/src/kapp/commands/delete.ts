import { listLabelled } from "@davit/inventory/internal";
import { describeMark, markOf, markOn } from "@davit/plan/internal";
import { type Cluster, DavitError, deleteApp, planDelete } from "@davit/sdk";
import { absence, searchOf, type Target, targetOf } from "../apps.ts";
import { change } from "../change.ts";
import type { Action, Context } from "../context.ts";
import { resourceFilter } from "../filters.ts";
import type { DELETE } from "../flags/changing.ts";
import { previousOf } from "./deploy.ts";

export const removeApp: Action<typeof DELETE> = async (context) => {
  const { flags } = context;
  const filter = resourceFilter(flags);
  const cluster = await context.connect();
  const target = targetOf(cluster, flags);
  const { name, namespace } = (await previousOf(cluster, target, context)) ?? target;
  await refuseOtherApps(cluster, target, context);
  const takeOver = [{ tool: "kapp" as const, selector: target.selector, ...searchOf(cluster, flags) }];
  const { exit } = await change(context, {
    options: { app: name, namespace, filter, takeOver },
    plan: planDelete,
    run: deleteApp,
    absence: target.selector === undefined ? absence(target) : undefined,
  });
  return exit;
};

/** A label deletes nothing of another app, and to pass over those objects in silence would look like success. */
async function refuseOtherApps(
  cluster: Cluster,
  target: Target,
  { flags, io }: Context<typeof DELETE>,
): Promise<void> {
  if (target.selector === undefined) return;
  const search = searchOf(cluster, flags, [target.namespace]);
  const reached = await listLabelled(cluster, target.selector, { ...search, signal: io.signal });
  const marks = new Set(reached.flatMap((live) => markOn(live) ?? []));
  marks.delete(markOf(target));
  if (marks.size === 0) return;
  throw new DavitError(
    [...marks].map((mark) => ({
      code: "OWNED_ELSEWHERE",
      message: `The selector reaches objects of ${describeMark(mark)}.`,
      hint: "Delete that app by its name, with --filter-labels for a part of it.",
    })),
  );
}
