import type { Ref, Resource } from "@davit/core";

/** "Apply this object after every member of that group", and the like. An empty group constrains nothing. */
export interface OrderRule {
  readonly operation: "apply" | "delete";
  readonly position: "before" | "after";
  /** `kind:Job` is every object of that kind. */
  readonly group: string;
  /** A rule with a priority gives way where it would close a cycle, the lowest first. One without must hold. */
  readonly priority?: number;
}

/** An object, with what its author says about its place in the order. */
export interface OrderNode {
  /** With its final namespace. For deletes, the live object. */
  readonly resource: Resource;
  readonly groups?: readonly string[];
  readonly rules?: readonly OrderRule[];
  /**
   * Applied before this object and deleted after it. A target without a namespace is cluster-scoped, or else in
   * this object's. One that is not among the nodes constrains nothing.
   */
  readonly dependsOn?: readonly Ref[];
  /**
   * Applied after all objects of lower stages, but never before its own Namespace or CRD. Stages compare number by
   * number, and a missing number is 0.
   */
  readonly stage?: readonly number[];
  /** False drops the built-in rules whose subject is this object. Other objects may still wait for it. */
  readonly builtInRules?: boolean;
}
