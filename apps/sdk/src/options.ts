import type { ApplyEvent, ApplyOptions as ExecutorOptions } from "@davit/apply";
import type { Manifest, Resource } from "@davit/core";
import type { MassDelete, Plan } from "@davit/plan";

export interface AppOptions {
  readonly app: string;
  /** Holds the app's record, and its objects that name no namespace. The default is the connection's. */
  readonly namespace?: string;
  readonly signal?: AbortSignal;
}

export interface GroupOptions extends Omit<AppOptions, "app"> {
  readonly group: string;
}

export interface InputOptions {
  /** Files, folders, URLs, and `-` for `stdin`. */
  readonly files?: readonly string[];
  readonly stdin?: AsyncIterable<Uint8Array>;
  /** Objects that a program made, with or without their place in a file. */
  readonly resources?: readonly (Resource | Manifest)[];
}

export interface RemovalOptions {
  /** `KIND` or `KIND/NAME`: held objects that may be deleted all the same. */
  readonly allowDelete?: readonly string[];
  /** Without waiting, ConfigMaps and Secrets that remaining pods use are held. The default is true. */
  readonly wait?: boolean;
}

export interface PlanningOptions extends RemovalOptions {
  /** Delete and create anew an object whose immutable fields changed, once its replacement is proved valid. */
  readonly recreate?: boolean;
  /** Make objects that exist fully this app's, also those of another app or tool. */
  readonly takeOwnership?: boolean;
  /** Whether declared fields override other managers' values, instead of being refused. The default is true. */
  readonly forceConflicts?: boolean;
  /** Whether creates are dry-run first. Updates always are. The default is true. */
  readonly validate?: boolean;
  readonly allowEmpty?: boolean;
  readonly allowMassDelete?: boolean;
}

export type ApplyOptions = Omit<ExecutorOptions, "replan">;

/** `planned` comes first, and again if another run got in between. */
export type RunEvent = ApplyEvent | { readonly type: "planned"; readonly plan: Plan };

/** For the calls that plan and apply in one go. */
export interface RunOptions extends Omit<ApplyOptions, "onEvent"> {
  readonly onEvent?: (event: RunEvent) => void;
  /** Asked before each plan that changes something. Without it, the plan is applied. */
  readonly confirm?: (plan: Plan) => boolean | Promise<boolean>;
  /** Asked instead of refusing a mass delete that `allowMassDelete` does not cover. */
  readonly confirmMassDelete?: (massDelete: MassDelete) => boolean | Promise<boolean>;
}
