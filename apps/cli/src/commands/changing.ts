import {
  apply,
  type Cluster,
  DavitError,
  hasChanges,
  openPlan,
  type Plan,
  refuseMassDelete,
  type RunResult,
  savePlan,
} from "@davit/sdk";
import { consentFrom } from "./consent.ts";
import { type Command, optionsOf } from "./context.ts";

type Options = ReturnType<typeof optionsOf>;
type Planner = (cluster: Cluster, options: Options) => Promise<Plan>;

/** With `--dry-run`, the command only shows what `planner` makes. */
export function writing(
  action: (cluster: Cluster, options: Options) => Promise<RunResult>,
  planner?: Planner,
): Command {
  return async (context) => {
    const { cluster, flags, io, reporter } = context;
    if (planner && flags.dryRun) return previewing(planner)(context);
    const hooks = { onEvent: reporter.event, ...consentFrom(flags, io) };
    return reporter.result(await action(cluster, { ...optionsOf(context), ...hooks }));
  };
}

export function previewing(planner: Planner): Command {
  return async (context) => {
    const { cluster, flags, reporter } = context;
    // Only a plan that will never be applied may be a guess.
    const options = { ...optionsOf(context), approximate: flags.out === undefined };
    const planned = await planner(cluster, options);
    reporter.plan(planned);
    refuseMassDelete(planned);
    if (flags.out !== undefined) {
      await savePlan(cluster, planned, flags.out, options);
      reporter.warning(`${flags.out} may hold the values of Secrets. Guard it as you would them.`);
      reporter.saved(flags.out);
    }
    return flags.exitCode && hasChanges(planned) ? 2 : 0;
  };
}

/** A saved plan was reviewed, so nothing is asked. */
export const applySaved: Command = async (context) => {
  const { cluster, flags, io, reporter } = context;
  const [file = ""] = flags.operands;
  const plan = await openPlan(cluster, file, { signal: io.signal });
  const home = (plan.group ?? plan.apps[0]?.record.app)?.namespace;
  if (flags.namespace !== undefined && flags.namespace !== home) {
    throw new DavitError({
      code: "STALE_PLAN",
      message: `The plan was made for namespace ${home}, not for ${flags.namespace}.`,
      hint: "Leave out -n, or plan again for this namespace.",
    });
  }
  reporter.result(await apply(cluster, plan, { ...optionsOf(context), onEvent: reporter.event }));
};
