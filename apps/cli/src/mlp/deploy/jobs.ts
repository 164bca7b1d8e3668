import { randomBytes } from "node:crypto";
import { kindOf, type Manifest, objectAt, type Resource, type StringMap } from "@davit/core";
import { AUTOCREATE, annotationOf, DEPLOY_WHEN } from "../annotations.ts";

/** The values of the deploy annotation that `generate` and v1 know. Any other makes a Job a filtered one. */
const ORDINARY = [undefined, "", "once", "always"];

/** A `local-config` object is never deployed, so no Job may be run for one. */
function isLocal(resource: Resource): boolean {
  return (annotationOf(resource, "config.kubernetes.io/local-config") ?? "false") !== "false";
}

export function isJob(resource: Resource): boolean {
  return kindOf(resource) === "Job.batch" && !isLocal(resource);
}

/** Whether it is a Job that only `--filtered-job-annotation` runs. */
export function isFilteredJob(resource: Resource): boolean {
  return isJob(resource) && !ORDINARY.includes(annotationOf(resource, DEPLOY_WHEN));
}

/** A new Job for each CronJob that asks for one. The next deploy makes another, and so prunes this one. */
export function jobsFromCronJobs(manifests: readonly Manifest[]): Manifest[] {
  return manifests
    .filter(
      ({ resource }) => kindOf(resource) === "CronJob.batch" && annotationOf(resource, AUTOCREATE) === "true",
    )
    .filter(({ resource }) => !isLocal(resource))
    .map(({ resource, source }) => {
      const template = objectAt(resource, ["spec", "jobTemplate"]);
      const mapOf = (field: string) => objectAt(template, ["metadata", field]) as StringMap;
      const { name, namespace } = resource.metadata;
      const metadata = {
        name: `${name}-${randomBytes(3).toString("hex").slice(0, 5)}`,
        ...(namespace === undefined ? {} : { namespace }),
        labels: mapOf("labels"),
        annotations: { ...mapOf("annotations"), "cronjob.kubernetes.io/instantiate": "manual" },
      };
      return {
        resource: { apiVersion: "batch/v1", kind: "Job", metadata, spec: template.spec ?? {} },
        source,
      };
    });
}
