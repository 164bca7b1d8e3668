import type { ApplyResult } from "@davit/apply";
import { DavitError, type Problem } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Group, Plan } from "@davit/plan";
import type { ProjectApp } from "@davit/project";
import type { RunEvent } from "../options/options.ts";

/** One environment of a project, connected to the clusters that it is pinned to. */
export interface Project {
  readonly name: string;
  readonly environment: string;
  readonly clusters: readonly ProjectTarget[];
  /** Of clusters that are still pinned, and no longer in the file. Each plan has these too. */
  readonly warnings?: readonly Problem[];
  close(): void;
}

export interface ProjectTarget {
  /** As the project's file calls it. */
  readonly name: string;
  /** Clusters of one step are deployed side by side. */
  readonly step: number;
  readonly cluster: Cluster;
  readonly group: Group;
  readonly apps: readonly ProjectApp[];
}

/** All that a run will do in an environment. */
export interface ProjectPlan {
  readonly project: string;
  readonly environment: string;
  /** In the order in which they are carried out. */
  readonly clusters: readonly ClusterPlan[];
}

export interface ClusterPlan extends Pick<ProjectTarget, "name" | "step"> {
  readonly context?: string;
  readonly plan: Plan;
}

/** `project-planned` comes first. `planned` only comes if one cluster is planned again, or a failure is undone there. */
export type ProjectEvent =
  | { readonly type: "project-planned"; readonly plan: ProjectPlan }
  | (RunEvent & { readonly cluster: string });

export interface ClusterResult {
  readonly name: string;
  readonly outcome: "succeeded" | "failed" | "not-started";
  /** The last plan that was made for it. */
  readonly plan: Plan;
  readonly result?: ApplyResult;
}

export interface ProjectResult {
  /** What the history calls the run. */
  readonly run: string;
  readonly plan: ProjectPlan;
  readonly clusters: readonly ClusterResult[];
}

/** A run that stopped part way. */
export class ProjectError extends DavitError {
  override readonly name: string = "ProjectError";
  readonly result: ProjectResult;

  constructor(problems: readonly Problem[], result: ProjectResult, options?: ErrorOptions) {
    super(problems, options);
    this.result = result;
  }
}
