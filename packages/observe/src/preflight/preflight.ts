import { DavitError, invalidOption, throwIfAny } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { AppPlan, Plan } from "@davit/plan";
import { checkCrdUpgrades } from "./crd-upgrades.ts";
import { checkPermissions } from "./permissions.ts";

type PreflightCheck = AppPlan["policy"]["preflight"][number];

export interface PreflightOptions {
  readonly checks: readonly PreflightCheck[];
  readonly signal?: AbortSignal;
}

const CHECKS = new Map<string, typeof checkPermissions>([
  ["PermissionValidation", checkPermissions],
  ["CRDUpgradeSafety", checkCrdUpgrades],
]);

/** Rejects with every problem that the checks find in a plan. It changes nothing in the cluster. */
export async function preflight(
  cluster: Cluster,
  plan: Plan,
  { checks, signal }: PreflightOptions,
): Promise<void> {
  const runs = [...new Map(checks.map((check) => [check.name, check])).values()].map((check) => {
    const run = CHECKS.get(check.name);
    if (!run) throw noSuch("preflight check", check.name, [...CHECKS.keys()]);
    if (!["access", "rules", undefined].includes(check.review))
      throw noSuch("kind of review", check.review, ["access", "rules"]);
    return () => run(cluster, plan, { ...check, signal });
  });
  throwIfAny((await Promise.all(runs.map((run) => run()))).flat());
}

function noSuch(what: string, name: unknown, choices: readonly string[]): DavitError {
  return invalidOption(`There is no ${what} ${JSON.stringify(name)}.`, `Use ${choices.join(" or ")}.`);
}
