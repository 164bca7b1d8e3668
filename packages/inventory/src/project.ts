import { DavitError, type Resource, stringAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import {
  describeGroup,
  type Group,
  idOfGroup,
  KEPT_MS,
  type ProjectRecord,
  stalePlan,
} from "@davit/plan/internal";
import { appsIn } from "./document.ts";
import { expiryLabel, PLAIN, revisionOf } from "./format.ts";
import { isProjectRecord, labelsOf, projectTarget } from "./names.ts";
import { swap } from "./swap.ts";

// The record of one environment of a project in one cluster.

const FORMAT = 1;

interface Options {
  readonly signal?: AbortSignal;
}

/** A project that was never deployed has a record with no apps and no revision. */
export async function readProject(
  cluster: Cluster,
  group: Group,
  { signal }: Options = {},
): Promise<ProjectRecord> {
  const head = await cluster.get(projectTarget(group), { signal });
  if (!head) return { apps: [] };
  const format = Number(stringAt(head, ["data", "format"]));
  const what = `The record of ${describeGroup(group)}, ConfigMap/${head.metadata.name} (${group.namespace}),`;
  if (format > FORMAT) {
    const message = `${what} has format ${format}, and this davit reads up to ${FORMAT}.`;
    throw new DavitError({
      code: "NEWER_FORMAT",
      message,
      hint: "Upgrade davit. The record was left untouched.",
    });
  }
  try {
    if (format !== FORMAT || !isProjectRecord(head)) throw new Error("It has no known format.");
    return { apps: appsIn(stringAt(head, ["data", PLAIN]) ?? ""), revision: revisionOf(head) };
  } catch (cause) {
    const hint =
      "Restore it, or delete it and deploy. That finds the apps again in the namespaces that the file names.";
    throw new DavitError({ code: "DAMAGED_RECORD", message: `${what} is damaged.`, hint }, { cause });
  }
}

/** Stores the record if the stored one still has its revision, and returns it under the new one. One with no apps is deleted. */
export async function writeProject(
  cluster: Cluster,
  group: Group,
  { apps, revision: expected }: ProjectRecord,
  { signal }: Options = {},
): Promise<ProjectRecord> {
  const target = projectTarget(group);
  const ends = apps.flatMap(({ endedAt }) => (endedAt ? Date.parse(endedAt) : []));
  const expiry = ends.length === apps.length ? Math.max(...ends) + KEPT_MS : undefined;
  const labels = { ...labelsOf(idOfGroup(group), "project"), ...expiryLabel(expiry) };
  const stored: Resource = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: target.name, namespace: target.namespace, labels },
    data: { format: String(FORMAT), updatedAt: new Date().toISOString(), [PLAIN]: JSON.stringify({ apps }) },
  };
  const head = apps.length > 0 ? stored : undefined;
  const read = () => cluster.get(target, { signal });
  await swap(cluster, target, { head, expected, signal, read, stale: () => staleProject(group) });
  return { apps, revision: head && revisionOf(head) };
}

export const staleProject = (group: Group) => stalePlan(`The record of ${describeGroup(group)} has changed`);
