import type { Deletion } from "../policy.ts";

/** What happens when an object that exists differs from its manifest. */
export type UpdateStrategy = "in-place" | "recreate-if-immutable" | "recreate" | "never";

/** The kind of run that a hook runs in, and whether it runs before, with or after the other objects. */
export type HookEvent = "install" | "upgrade" | "rollback" | "delete" | "test" | "failure";
export type Phase = "pre" | "with" | "post";

/** What an object's annotations, ours and other tools', ask for. */
export interface Treatment {
  /** The key of the annotation that says never to delete the object. */
  readonly keep?: string;
  readonly deletion?: Deletion;
  readonly update?: UpdateStrategy;
  /** If someone else creates the object just before davit does, it is adopted. */
  readonly adoptsLatecomer?: true;
  /** It is not written. `frozen` is also honoured on the live object. davit waits for an `external` one to exist. */
  readonly untouched?: "ignored" | "frozen" | "external";
  /** No deploy writes it, as with a Helm test hook. */
  readonly leftOut?: true;

  /** Overrides the run's own setting. */
  readonly wait?: boolean;
  readonly timeoutMs?: number;
  readonly minimumAvailable?: string;

  readonly versioned?: true;
  readonly versionsKept?: number;
  readonly keepsOriginal?: true;
  readonly renewAfterMs?: number;
  readonly restartsWithConfig?: true;

  /** When a hook runs. */
  readonly hook?: Readonly<Partial<Record<HookEvent, Phase>>>;
  /** The hook asks in so many words to be deleted before it runs again. */
  readonly deleteBefore?: true;
  readonly deleteAfter?: readonly ("succeeded" | "failed")[];
  readonly weight?: number;
  readonly wave?: number;
  readonly beforeKinds?: readonly string[];
  readonly builtInOrder?: false;
}
