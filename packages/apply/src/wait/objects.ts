import { setTimeout as sleep } from "node:timers/promises";
import { type Ref, refKey, type Resource, throwIfAny } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Readiness } from "@davit/status";
import { type ApplyOptions, checkOptions } from "../options.ts";
import { objectFailed, startSession } from "../run.ts";
import { waitFor } from "./waiter.ts";

export interface WaitForAll extends Pick<ApplyOptions, "timeoutMs" | "onEvent" | "signal"> {
  readonly refs: readonly Ref[];
  readonly intervalMs: number;
  readonly event: "ready" | "deleted";
  readonly failFast?: boolean;
  /** An object whose state is not known this time has no key. */
  readonly read: (refs: readonly Ref[], signal: AbortSignal) => Promise<ReadonlyMap<string, Resource | null>>;
  readonly judge: (ref: Ref, live: Resource | undefined) => Promise<Readiness> | Readiness;
}

const UNSERVED: Readiness = { state: "progressing", message: "an API that the wait needs is not served" };

/** Waits for objects outside a run. They need have no mark for a watch to select by, so all are polled in one read. */
export async function waitForAll(cluster: Cluster, options: WaitForAll): Promise<void> {
  const { refs, intervalMs, event, failFast, timeoutMs, onEvent, signal } = options;
  const settings = {
    timeoutMs,
    onEvent,
    signal,
    graceMs: 0,
    continueAfter: failFast ? [] : (["wait"] as const),
  };
  checkOptions({ ...settings, intervalMs });
  const session = startSession(cluster, {
    ...settings,
    onEvent: (one) => one.type !== "failed" && onEvent?.(one),
  });
  const { control } = session;
  const open = new Set(refs);
  let next: ReturnType<WaitForAll["read"]> | undefined;
  async function poll(pauseMs: number) {
    await sleep(pauseMs, undefined, { signal: control.stop });
    return options.read([...open], control.stop).finally(() => (next = undefined));
  }

  const waits = refs.map(async (ref) => {
    let isKnown = false;
    await waitFor(session, ref, {
      signal: control.stop,
      isDiagnosed: event === "ready",
      async *states(ended) {
        for (let pauseMs = 0; ; pauseMs = intervalMs) {
          const live = (await (next ??= poll(pauseMs))).get(refKey(ref));
          ended.throwIfAborted();
          isKnown = live !== undefined;
          yield live ?? undefined;
        }
      },
      judge: (live) => (isKnown ? options.judge(ref, live) : UNSERVED),
    }).finally(() => open.delete(ref));
    session.emit({ type: event, ref });
  });
  await Promise.all(waits.map((wait) => wait.catch((error: unknown) => objectFailed(session, error))));
  control.dispose();
  throwIfAny(control.problems);
}
