import { DavitError } from "@davit/core";
import { readRecord, readRevision } from "@davit/inventory/internal";
import type { Cluster } from "@davit/kube";
import {
  type AppRecord,
  exists,
  observedIn,
  type Plan,
  planRelease,
  selectEntries,
} from "@davit/plan/internal";
import { appIdOf, notFound } from "./app-id.ts";
import { withJournal } from "./journal.ts";
import type { AppOptions, RunOptions } from "./options.ts";
import { readWhatCanBe } from "./read-only.ts";
import { planAndApply, type RunResult } from "./run.ts";

export interface PlanForgetOptions extends AppOptions {
  /** `KIND` or `KIND/NAME`, at least one. Without the option, the whole record goes, even a damaged one. */
  readonly objects?: readonly string[];
}
export type ForgetOptions = PlanForgetOptions & Omit<RunOptions, "atomic" | "wait" | "confirmMassDelete">;

/** Releases objects from an app, or removes its record. It deletes no object. */
export function forget(cluster: Cluster, options: ForgetOptions): Promise<RunResult> {
  return planAndApply(cluster, (context) => planForget(cluster, { ...options, ...context }), options);
}

/** What `forget` would do. It writes nothing. */
export async function planForget(cluster: Cluster, options: PlanForgetOptions): Promise<Plan> {
  const { objects: selectors = [], signal } = options;
  if (options.objects?.length === 0) {
    const hint = "To forget the whole app, leave the option out.";
    throw new DavitError({ code: "INVALID_OPTION", message: "objects names no object.", hint });
  }
  const app = appIdOf(cluster, options);
  let isDamaged = false;
  const record = await readRecord(cluster, app, { signal }).catch(
    async (error: unknown): Promise<AppRecord> => {
      if (!(error instanceof DavitError) || error.code !== "DAMAGED_RECORD" || selectors.length > 0)
        throw error;
      isDamaged = true;
      return { app, entries: [], revision: await readRevision(cluster, app, { signal }) };
    },
  );
  if (!exists(record)) throw notFound(app);
  // Forgetting is the way out for objects that cannot be read, so those must not stop it.
  const served = await cluster.discover({ refresh: true, signal });
  const live = await readWhatCanBe(
    cluster,
    { ...record, entries: selectEntries(record, selectors) },
    { served, signal },
  );
  const plan = planRelease(record, { server: cluster.server, selectors, live });
  if (isDamaged) return { ...plan, purge: true, undoable: false };
  const observed = () => observedIn({ live, rehearsed: [] });
  return withJournal(cluster, (undoable) => ({ ...plan, undoable }), { ...options, observed });
}
