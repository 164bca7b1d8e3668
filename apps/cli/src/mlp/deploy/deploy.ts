import { kindOf, type Manifest } from "@davit/core";
import { deploy, type DeployOptions, ensureNamespace, plan, refuseMassDelete } from "@davit/sdk";
import type { DeployContext } from "./options.ts";

type Options = Omit<DeployOptions, "resources"> & { readonly resources: readonly Manifest[] };

/** Deploys, or with `--dry-run` only plans. A missing Namespace is created once the plan has been found good. */
export async function planOrDeploy(options: Options, context: DeployContext): Promise<void> {
  const { cluster, flags, reporter, log } = context;
  const { resources, signal } = options;
  const missing = await missingNamespace(options, context);
  if (missing || flags["dry-run"]) {
    // The Namespace is in this plan, and not in the deploy, so that objects can be planned before it exists.
    const planned = await plan(cluster, {
      ...options,
      resources: missing ? [missing, ...resources] : resources,
    });
    if (flags["dry-run"]) reporter.plan(planned);
    refuseMassDelete(planned);
    if (flags["dry-run"]) return;
  }
  if (missing && (await ensureNamespace(cluster, { signal })))
    log(`created   Namespace/${cluster.namespace}`);
  reporter.result(await deploy(cluster, options));
}

/** The Namespace to create, if any. None for empty input, which the SDK must refuse before anything is written. */
async function missingNamespace(
  { resources, signal }: Options,
  { cluster, flags }: DeployContext,
): Promise<Manifest | undefined> {
  const name = cluster.namespace;
  const isDeclared = resources.some(
    ({ resource }) => kindOf(resource) === "Namespace" && resource.metadata.name === name,
  );
  if (!flags["ensure-namespace"] || isDeclared || (resources.length === 0 && !flags["allow-empty"]))
    return undefined;
  if (!(await ensureNamespace(cluster, { dryRun: true, signal }))) return undefined;
  return {
    resource: { apiVersion: "v1", kind: "Namespace", metadata: { name } },
    source: { file: "--ensure-namespace" },
  };
}
