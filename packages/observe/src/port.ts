import type { Scripts } from "@davit/core";
import { storeOf } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import {
  type PlanRequest,
  type Port,
  readWorld,
  type Selection,
  type World,
  type WriteOptions,
} from "@davit/plan/internal";
import { readObjects } from "./objects.ts";
import { objectionToReplacement, previewReplacement } from "./replacement.ts";
import { sendWrite, targetOf } from "./requests.ts";
import { readSurroundings } from "./surroundings.ts";

/** Answers the planner's questions from a cluster. It writes nothing. */
export function portOf(cluster: Cluster, { signal }: { readonly signal?: AbortSignal } = {}): Port {
  return {
    server: cluster.server,
    discover: () => cluster.discover({ refresh: true, signal }),
    read: (queries, options) => readObjects(cluster, queries, { ...options, signal }),
    dryRun: (write) => sendWrite(cluster, write, { dryRun: true, force: true, signal }),
    async dryRunRecreate({ body, ...subject }, live) {
      const options = { target: targetOf(subject), live, signal };
      const objection = await objectionToReplacement(cluster, body, options);
      return objection ? { objection } : { preview: await previewReplacement(cluster, body, options) };
    },
    related: (questions, served) => readSurroundings(cluster, questions, { served, signal }),
    store: storeOf(cluster, { signal }),
  };
}

/** What a run is about. */
export type Scope = Pick<PlanRequest, "records" | "inputs" | "served">;

export interface ObserveOptions
  extends Selection,
    WriteOptions,
    Pick<PlanRequest, "wait" | "approximate">,
    Partial<Pick<PlanRequest, "action">> {
  readonly scripts?: Scripts;
  /** As from `Date.now`, which is the default. */
  readonly nowMs?: number;
  readonly signal?: AbortSignal;
}

/** The planner's reading alone: all that `makePlan` needs. */
export function observe(cluster: Cluster, scope: Scope, options: ObserveOptions = {}): Promise<World> {
  const request = {
    ...options,
    ...scope,
    action: options.action ?? "deploy",
    selection: options,
    writes: options,
  };
  return readWorld(request, portOf(cluster, options));
}
