import { arrayAt, isCustomKind, kindOf, matches, type Resource, refOf } from "@davit/core";
import { judgeCustom } from "./custom.ts";
import { isBehind } from "./generation.ts";
import { KINDS } from "./kinds.ts";
import { progressing, type Readiness, ready } from "./verdict.ts";
import { judgeByRule, type WaitRule } from "./wait-rules.ts";

export interface ReadinessOptions {
  /** The first rule that matches replaces the built-in one. */
  readonly waitRules?: readonly WaitRule[];
  /** The generation that was applied: an older object or status is progressing. By default, the object's own. */
  readonly generation?: number;
}

/** Judges an object by what the server says of it. Never throws, and reads no clock. */
export function readiness(live: Resource, options: ReadinessOptions = {}): Readiness {
  const { waitRules = [], generation = live.metadata.generation } = options;
  if (isBehind(live.metadata.generation, generation)) return progressing("waiting for the change to show");

  const kind = KINDS.get(kindOf(live));
  if (live.metadata.deletionTimestamp) return kind?.terminating?.(live) ?? terminating(live);
  const rule = waitRules.find(({ match }) => matches(match, live));
  if (rule) return judgeByRule(live, rule, generation);
  if (isCustomKind(refOf(live))) return judgeCustom(live, generation);
  return kind?.judge?.(live) ?? ready("exists");
}

/** From the manifest alone: false if the object is ready as soon as it is written, and so needs no watch. */
export function hasReadiness(resource: Resource, waitRules: readonly WaitRule[] = []): boolean {
  if (isCustomKind(refOf(resource)) || waitRules.some(({ match }) => matches(match, resource))) return true;
  const kind = KINDS.get(kindOf(resource));
  return kind?.judge !== undefined && (kind.waits?.(resource) ?? true);
}

function terminating(live: Resource): Readiness {
  // A Namespace keeps its own finalizers in its spec.
  const finalizers = ["metadata", "spec"]
    .flatMap((field) => arrayAt(live, [field, "finalizers"]))
    .filter((finalizer) => typeof finalizer === "string");
  if (finalizers.length === 0) return progressing("terminating");
  const noun = finalizers.length === 1 ? "finalizer" : "finalizers";
  return progressing(`terminating, waiting for ${noun} ${finalizers.join(", ")}`);
}
