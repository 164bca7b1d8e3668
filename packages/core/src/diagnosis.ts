import type { Ref } from "./identity.ts";

/** Why an object is not ready, in the cluster's words. Every text is one line, free of control characters. */
export interface Diagnosis {
  /** At most two, the worst first. */
  readonly pods: readonly {
    readonly ref: Ref;
    readonly container?: string;
    readonly reason: string;
    readonly message: string;
    /** The container's last lines: those of the run that crashed, if one did. */
    readonly logs: readonly string[];
  }[];
  /** Warnings about the object, its current ReplicaSet and those pods, oldest first. */
  readonly events: readonly {
    readonly ref: Ref;
    readonly reason: string;
    readonly message: string;
    readonly count: number;
  }[];
}
