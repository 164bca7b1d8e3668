import { checkKappSelector, deleteApp, planDelete } from "@davit/sdk";
import { appsIn, notFound, previousOf, searchOf, targetOf } from "../apps.ts";
import { planAndApply } from "../apply.ts";
import type { Action } from "../context.ts";
import { inheritedBy } from "../dependents.ts";
import { resourceFilter } from "../filters.ts";
import type { DELETE } from "../flags/write.ts";

export const appDelete: Action<typeof DELETE> = async (context) => {
  const { flags, io } = context;
  const filter = resourceFilter(flags);
  const cluster = await context.connect();
  const target = targetOf(cluster, flags);
  const { name, namespace } = (await previousOf(target, context)) ?? target;
  const { selector } = target;
  const search = searchOf(cluster, flags);
  if (selector !== undefined)
    await checkKappSelector(cluster, { ...target, selector }, { ...search, signal: io.signal });
  const takeOver = [{ tool: "kapp" as const, selector, ...search }];
  return planAndApply(context, {
    options: { app: name, namespace, filter, takeOver },
    plan: planDelete,
    run: deleteApp,
    inherited: await inheritedBy(context, async () =>
      selector === undefined
        ? (await appsIn(namespace, context)).filter((app) => app.name === name)
        : [{ name, namespace, selector }],
    ),
    notFoundMessage: selector === undefined ? notFound(target) : undefined,
  });
};
