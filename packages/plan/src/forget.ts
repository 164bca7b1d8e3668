import { defaultPolicy } from "@davit/config";
import { type Ref, refKey, throwIfAny } from "@davit/core";
import { selectorOf } from "./guard/allow-delete.ts";
import { releaseOf } from "./guard/guard.ts";
import type { Plan, Release } from "./plan.ts";
import type { AppRecord, Entry } from "./record.ts";
import type { LiveObjects } from "./observed.ts";

/** The entries that `KIND[/NAME]` selectors name, or all of them if there is no selector. */
export function selectEntries({ app, entries }: AppRecord, selectors: readonly string[]): readonly Entry[] {
  if (selectors.length === 0) return entries;
  const tests = selectors.map((text) => ({ text, selects: selectorOf(text) }));
  throwIfAny(
    tests
      .filter(({ selects }) => !entries.some(({ ref }) => selects(ref)))
      .map(({ text }) => ({
        code: "INVALID_OPTION",
        message: `App ${app.name} has no ${text}.`,
        hint: `See its objects with: davit status -a ${app.name} -n ${app.namespace}`,
      })),
  );
  return entries.filter(({ ref }) => tests.some(({ selects }) => selects(ref)));
}

/** Releases objects, or with no selector a whole record. An object that could not be read just keeps its label. */
export function planRelease(
  record: AppRecord,
  { server, selectors, live }: { server: string; selectors: readonly string[]; live: LiveObjects },
): Plan {
  const objection = { reason: "forgotten", message: "it is forgotten" } as const;
  const { app } = record;
  const remove = selectors.length === 0;
  const unseen = (ref: Ref): Release => ({ op: "release", app: app.name, ref, ...objection });
  const changes = selectEntries(record, selectors).map((entry) => {
    const object = live.get(refKey(entry.ref));
    return object ? releaseOf({ app, entry, live: object }, objection) : unseen(entry.ref);
  });
  return {
    server,
    action: "forget",
    // A takeover that was cut short is given up, and the earlier owner keeps its record.
    apps: [
      {
        record: remove ? { ...record, retiring: undefined } : record,
        unsettled: false,
        remove,
        policy: defaultPolicy,
        takeovers: [],
      },
    ],
    changes,
    steps: [],
    waves: [],
    forceConflicts: true,
    validate: true,
    allowDelete: [],
    warnings: [],
    skipped: [],
  };
}
