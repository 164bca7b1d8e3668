import type { Resource } from "./resource.ts";

/** What a rebase script sees as its data values. */
export interface OverlayValues {
  /** The live object. */
  readonly existing: Resource;
  /** The manifest as it was written. */
  readonly new: Resource;
  /** The manifest after the rules before this one. The overlay is applied to it. */
  readonly _current: Resource;
}

/** What a wait script says of a live object. */
export interface ScriptVerdict {
  readonly done: boolean;
  readonly successful: boolean;
  readonly message: string;
  readonly unblockChanges: boolean;
}

/**
 * Runs the scripts in a Config's rules. Packages that do no I/O are handed one. A failure is a `DavitError`
 * that holds no Secret's value.
 */
export interface Scripts {
  /** `overlayContractV1`: applies the ytt overlay `source` to `values._current`. */
  overlay(source: string, values: OverlayValues): Resource;
  /** `funcContractV1`: calls `is_done` of the Starlark `source`. The times are in seconds since 1970. */
  judge(
    source: string,
    live: Resource,
    times: { readonly startTime: number; readonly currentTime: number },
  ): ScriptVerdict;
  /**
   * Gives what `task` returns, without blocking the process while its scripts run. The task must have no side effect,
   * since it is called again after each script.
   */
  run?<T>(task: (scripts: Scripts) => T): Promise<T>;
}
