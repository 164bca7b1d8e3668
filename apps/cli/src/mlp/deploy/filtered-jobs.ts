import { formatRef, type Manifest, type Resource, refKey, refOf } from "@davit/core";
import { APP_LABEL, ApplyError, DavitError, deleteApp, isConfigDocument } from "@davit/sdk";
import { annotated, annotationOf, DEPLOY_OPTIONAL, DEPLOY_WHEN } from "../annotations.ts";
import { planOrDeploy } from "./deploy.ts";
import { isJob } from "./jobs.ts";
import { commonOptions, type DeployContext, placed } from "./options.ts";

/** Runs the Jobs with this annotation, one at a time. Nothing else is applied or pruned. */
export async function runFilteredJobs(manifests: readonly Manifest[], context: DeployContext): Promise<void> {
  const { flags, warn, log } = context;
  const value = flags["filtered-job-annotation"];
  if (manifests.length === 0 && !flags["allow-empty"]) {
    const hint = "If a render step failed, mend it. If there is really nothing to run, pass --allow-empty.";
    throw new DavitError({ code: "EMPTY_INPUT", message: "The input has no objects.", hint });
  }
  const jobs = manifests.filter(
    ({ resource }) => isJob(resource) && annotationOf(resource, DEPLOY_WHEN) === value,
  );
  const configs = manifests.filter(({ resource }) => isConfigDocument(resource.apiVersion, resource.kind));
  if (jobs.length === 0) log(`No Job has ${DEPLOY_WHEN}: ${value}.`);
  const deadline = Date.now() + (flags.timeout || Number.POSITIVE_INFINITY);
  for (const job of jobs) {
    try {
      await runJob(job, { configs, deadline }, context);
    } catch (error) {
      const isOptional = annotationOf(job.resource, DEPLOY_OPTIONAL) === "true";
      if (!isOptional || !(error instanceof DavitError) || !JOB_ERRORS.has(error.code)) throw error;
      warn(error.problems);
    }
  }
}

const FAILED_TRY = new Set(["NOT_READY", "TIMEOUT"]);
/** A cluster that cannot be reached is no failure of an optional Job. */
const JOB_ERRORS = new Set([...FAILED_TRY, "REJECTED"]);

interface Batch {
  readonly configs: readonly Manifest[];
  readonly deadline: number;
}

async function runJob(job: Manifest, { configs, deadline }: Batch, context: DeployContext): Promise<void> {
  const { cluster, flags, warn, log } = context;
  const ref = refOf(placed(job.resource, context));
  const common = commonOptions(context);
  const tries = Math.max(0, flags["filtered-job-max-retries"]) + 1;
  // The nonce makes a Job that has not changed run again.
  const resources = [{ ...job, resource: annotated(job.resource, "kapp.k14s.io/nonce", "") }, ...configs];
  // mlp keeps a Job that succeeded, and has it in no inventory, so it must be taken over.
  const isLeftOver = (live: Resource | undefined) =>
    annotationOf(live, DEPLOY_WHEN) === flags["filtered-job-annotation"] &&
    !live?.metadata.labels?.[APP_LABEL];
  const treat = (_desired: Resource, live: Resource | undefined) =>
    ({ update: "recreate", takeOwnership: isLeftOver(live) || undefined }) as const;
  for (let attempt = 1; ; attempt++) {
    const limit = Math.min(flags["filtered-job-timeout"] || Number.POSITIVE_INFINITY, deadline - Date.now());
    try {
      const timeoutMs = Number.isFinite(limit) ? Math.max(1, limit) : 0;
      return await planOrDeploy({ ...common, resources, treat, prune: false, timeoutMs }, context);
    } catch (error) {
      // If time ran out while waiting for the lock, the Job of that name is another run's, and must stay.
      if (!(error instanceof ApplyError) || !FAILED_TRY.has(error.code) || error.result.applied.length === 0)
        throw error;
      // A Job that is out of time is still running.
      const filter = (live: Resource) => refKey(refOf(live)) === refKey(ref);
      const { deleted } = await deleteApp(cluster, { ...common, filter, onEvent: undefined });
      if (deleted.length > 0) log(`deleted   ${formatRef(ref)}: its try failed`);
      if (attempt >= tries || Date.now() >= deadline) throw error;
      warn(error.problems);
      log(`retrying  ${formatRef(ref)}: try ${attempt + 1} of ${tries}`);
    }
  }
}
