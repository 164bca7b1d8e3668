import { objectPolicy } from "@davit/config";
import { type Resource, refKey } from "@davit/core";
import type { Wanted } from "../input/wanted.ts";
import { completionOf } from "../jobs.ts";
import { markOf, markOn } from "../mark.ts";
import type { Ledger, Standing } from "../ownership.ts";
import type { Handover } from "../plan.ts";
import type { Entry } from "../record.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { takeoverOf } from "./handover.ts";
import { rebaseOnto } from "./rebase-onto.ts";

export interface DraftOptions {
  readonly takeOwnership: boolean;
  readonly recreate: boolean;
  /** Whether creates are dry-run. Updates always are, since that is where their diff comes from. */
  readonly validate: boolean;
}

/** All that can be said about a wanted object before the server has been asked. */
export type Draft = Absent | Present;

interface Common extends Wanted {
  readonly needsDryRun: boolean;
}

export interface Absent extends Common {
  readonly live?: undefined;
  /** The app's entry under this name. */
  readonly entry?: Entry;
  /** An object that still has the name, and is on its way out. */
  readonly terminating?: Resource;
  /** A Job that succeeded with this manifest and removed itself. */
  readonly completed: boolean;
}

export interface Present extends Common {
  readonly live: Resource;
  readonly standing: Standing;
  /** It is not fully ours yet, and the user asked for it to be. */
  readonly taken: boolean;
  readonly rebased: Resource;
  readonly handover?: Handover;
  readonly mayRecreate: boolean;
  /** Neither the manifest nor our fields of the object have changed since the last apply. */
  readonly asApplied: boolean;
}

export function draftOf(
  wanted: Wanted,
  live: Resource | undefined,
  ledger: Ledger,
  options: DraftOptions,
): Draft {
  const { app, desired, policy } = wanted;
  if (!live || live.metadata.deletionTimestamp !== undefined) {
    const entry = ledger.entryOf(app, refKey(wanted.ref));
    const completion = completionOf(desired);
    const completed = completion !== undefined && ledger.hasCompleted(refKey(wanted.ref), completion);
    const needsDryRun = options.validate && wanted.served && !completed;
    return { entry, terminating: live, completed, needsDryRun, ...wanted };
  }

  const standing = ledger.standingOf(live, app);
  const recorded = standing.is === "recorded" ? standing.entry : undefined;
  const marked = recorded !== undefined && markOn(live) === markOf(app);
  const taken = options.takeOwnership && (!recorded || recorded.adopted === true);
  const handover = marked && !taken ? undefined : takeoverOf(live);
  const rebased = rebaseOnto(desired, live, { policy, handover });
  const asApplied =
    marked &&
    !taken &&
    recorded.fingerprint !== undefined &&
    recorded.fingerprint === fingerprintOf(rebased, live);
  const needsDryRun = wanted.served && !asApplied && (standing.is !== "foreign" || taken);
  const mayRecreate = needsDryRun && (options.recreate || objectPolicy(desired, policy).recreate);
  // The spread goes last: on Node 20, adding keys after one is 25 times slower.
  return { live, standing, taken, rebased, handover, mayRecreate, asApplied, needsDryRun, ...wanted };
}

/** Set for an object that existed before the app, unless someone asked for it to be taken. */
export function adoptionOf({ standing, taken }: Present): true | undefined {
  return !taken && (standing.is !== "recorded" || standing.entry.adopted) ? true : undefined;
}
