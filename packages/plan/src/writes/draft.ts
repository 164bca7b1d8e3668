import type { Resource } from "@davit/core";
import type { RebaseRule } from "@davit/rebase";
import type { Wanted } from "../input/wanted.ts";
import type { Handover, Phase, Reset, Shared, Skip } from "../model/change.ts";
import type { Entry } from "../model/record.ts";
import type { Ownership } from "../records/ownership.ts";
import type { Restore } from "../undo/steps.ts";

/** All that can be said about a wanted object before the server has been asked. */
export type Draft = Absent | Present;

interface Common extends Wanted {
  readonly needsDryRun: boolean;
  readonly skip?: Skip["reason"];
  /** For a hook that runs. */
  readonly phase?: Phase;
  readonly wait?: boolean;
  readonly restore?: Restore;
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
  readonly ownership: Ownership;
  /** It is not fully ours yet, and the user asked for it to be. */
  readonly taken: boolean;
  readonly rebased: Resource;
  readonly rebaseRules?: readonly RebaseRule[];
  readonly handover?: Handover;
  /** Present if it is known without the server that an apply will not do. */
  readonly resets?: readonly Reset[];
  readonly shared?: Shared;
  /** Its manifest in the last good revision, if people have edited it. */
  readonly previous?: Resource;
  /** When it is deleted and created anew, if ever. */
  readonly recreate?: "if-immutable" | "if-changed" | "always";
  /** Neither the manifest nor our fields of the object have changed since the last apply. */
  readonly asApplied: boolean;
}

export type Overwriting = Pick<
  Present,
  "type" | "ref" | "live" | "rebased" | "handover" | "resets" | "previous"
>;

/** Set for an object that existed before the app, unless someone asked for it to be taken. */
export function adoptionOf({ ownership, taken }: Present): true | undefined {
  return !taken && (ownership.is !== "recorded" || ownership.entry.adopted) ? true : undefined;
}
