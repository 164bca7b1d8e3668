import { compareText } from "@davit/core";
import { type AppRecord, markOf, type Revision } from "@davit/plan";
import { CREATE_NAMESPACE } from "@davit/plan/internal";
import { inEach } from "../project/clusters.ts";
import { recordsOf } from "../project/intents.ts";
import type { ProjectAppsOptions } from "../project/options.ts";
import type { Project } from "../project/types.ts";
import { type AppStatus, statusOf } from "./status.ts";

export interface ProjectStatus {
  readonly project: string;
  readonly environment: string;
  /** Every app of the file is deployed, and every app that is deployed is ready. */
  readonly ready: boolean;
  readonly clusters: readonly {
    readonly name: string;
    readonly context?: string;
    readonly server: string;
    readonly apps: readonly AppStatus[];
    /** The apps that the file has and the cluster lacks. */
    readonly notDeployed: readonly string[];
    /** Those of `apps` that the file no longer has. */
    readonly notInFile: readonly string[];
  }[];
}

/** The status of each app in each cluster. */
export async function projectStatus(
  project: Project,
  options: ProjectAppsOptions = {},
): Promise<ProjectStatus> {
  const records = await recordsOf(project, options, { deleted: false });
  const clusters = await inEach(project.clusters, async (target) => {
    const wanted = target.apps.filter(({ name }) => options.apps?.includes(name) ?? true);
    const turns = new Map(wanted.map((app, index) => [markOf(app), index]));
    const turnOf = (app: AppStatus) => turns.get(markOf(app)) ?? wanted.length;
    const own = (records[project.clusters.indexOf(target)] ?? []).map(withoutCreatedNamespaces);
    const apps = await statusOf(target.cluster, own, options);
    const deployed = new Set(apps.map(markOf));
    return {
      name: target.name,
      context: target.cluster.context,
      server: target.cluster.server,
      apps: apps.sort((left, right) => turnOf(left) - turnOf(right)),
      notDeployed: wanted.filter((app) => !deployed.has(markOf(app))).map(({ name }) => name),
      notInFile: apps.filter((app) => !turns.has(markOf(app))).map(({ name }) => name),
    };
  });
  const ready = clusters.every(
    ({ apps, notDeployed }) => notDeployed.length === 0 && apps.every((app) => app.ready),
  );
  return { project: project.name, environment: project.environment, ready, clusters };
}

/** Such a Namespace is the project's, whichever app's record lists it. Those who deploy into it need not be able to read it. */
function withoutCreatedNamespaces(record: AppRecord): AppRecord {
  return { ...record, entries: record.entries.filter(({ kept }) => kept !== CREATE_NAMESPACE) };
}

export interface ProjectRevision extends Revision {
  readonly cluster: string;
  readonly app: string;
}

/** The revisions of every app in every cluster, oldest first. Those of one run have the same `run`. */
export async function projectHistory(
  project: Project,
  options: ProjectAppsOptions = {},
): Promise<ProjectRevision[]> {
  const records = await recordsOf(project, options, { deleted: true });
  return project.clusters
    .flatMap(({ name: cluster }, index) =>
      (records[index] ?? []).flatMap(({ app, history = [] }) =>
        history.map((revision) => ({ cluster, app: app.name, ...revision })),
      ),
    )
    .sort((left, right) => compareText(left.startedAt, right.startedAt));
}
