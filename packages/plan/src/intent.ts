import type { AppId } from "./record.ts";
import type { Journal } from "./undo/journal.ts";

/** What a run is asked for. */
export type Intent =
  | { readonly action: "deploy" | "adopt" }
  /** With `purge`, nothing is kept from which the app could come back. */
  | { readonly action: "delete"; readonly purge?: boolean }
  | { readonly action: "rollback"; readonly restores: number }
  | Undo;

export interface Undo {
  readonly action: "undo";
  readonly runs: readonly UndoneRun[];
  /** `KIND` or `KIND/NAME`. By default, every object of the run. */
  readonly objects?: readonly string[];
  /** Whether what others have changed since is overwritten. */
  readonly force?: boolean;
  /** The run has just failed, and nobody is asked. */
  readonly atomic?: boolean;
  /** The keys of the objects that the server or the gate refuses to put back. */
  readonly left?: ReadonlySet<string>;
}

/** One app's part in the run that is taken back. */
export interface UndoneRun {
  readonly app: AppId;
  readonly revision: number;
  readonly journal: Journal;
}
