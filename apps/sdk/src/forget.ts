import { DavitError } from "@davit/core";
import { readRecord, readRevision } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import { type AppRecord, type Plan, planForget, selectEntries } from "@davit/plan/internal";
import { appIdOf, notFound } from "./app-id.ts";
import type { AppOptions, RunOptions } from "./options.ts";
import { readWhatCanBe } from "./read-only.ts";
import { planAndApply, type RunResult } from "./run.ts";

export interface ForgetOptions extends AppOptions, Omit<RunOptions, "wait" | "confirmMassDelete"> {
  /** `KIND` or `KIND/NAME`. With none, the whole record goes, even a damaged one. */
  readonly objects?: readonly string[];
}

/** Releases objects from an app, or removes its record. It deletes no object. */
export function forget(cluster: Cluster, options: ForgetOptions): Promise<RunResult> {
  return planAndApply(cluster, (signal) => planRelease(cluster, { ...options, signal }), options);
}

async function planRelease(cluster: Cluster, options: ForgetOptions): Promise<Plan> {
  const { objects: selectors = [], signal } = options;
  const app = appIdOf(cluster, options);
  const record = await readRecord(cluster, app, { signal }).catch(
    async (error: unknown): Promise<AppRecord> => {
      if (!(error instanceof DavitError) || error.code !== "DAMAGED_RECORD" || selectors.length > 0)
        throw error;
      return { app, entries: [], revision: await readRevision(cluster, app, { signal }) };
    },
  );
  if (record.revision === undefined) throw notFound(app);
  // Forgetting is the way out for objects that cannot be read, so those must not stop it.
  const served = await cluster.discover({ refresh: true, signal });
  const live = await readWhatCanBe(
    cluster,
    { ...record, entries: selectEntries(record, selectors) },
    { served, signal },
  );
  return planForget(record, { server: cluster.server, selectors, live });
}
