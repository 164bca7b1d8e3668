import type { MaskRule } from "@davit/diff";
import { treatmentOf } from "@davit/config";
import { kindKey, type Resource } from "@davit/core";
import { CREATE_NAMESPACE } from "../input/namespaces.ts";
import type { Release } from "../model/change.ts";
import { NAMESPACE } from "../model/kinds.ts";
import { describeMark, markOf, markOn } from "../model/mark.ts";
import type { AppId, Entry } from "../model/record.ts";
import { isRecordedAs, otherTool } from "../records/ownership.ts";
import { isNamespaceDefault } from "./namespace-defaults.ts";

/** A recorded object that is up for deletion, with what now has its name. */
export interface Candidate {
  readonly app: AppId;
  readonly entry: Entry;
  readonly live: Resource;
  /** For an object that is being taken, which `live` shows as it will be once it is ours: the object as it is. */
  readonly original?: Resource;
  /** For an object that is recreated or updated: what takes its place. */
  readonly next?: Resource;
  /** What a plan must not show of it. */
  readonly maskRules?: readonly MaskRule[];
}

export type Objection = Pick<Release, "reason" | "message">;

const SYSTEM_NAMESPACES = new Set(["default", "kube-system", "kube-public", "kube-node-lease"]);

/** Why an object is not the app's to delete, if it is not. No flag overrides any of these. */
export function objectionTo({ app, entry, live }: Candidate): Objection | undefined {
  if (!isRecordedAs(live, entry, app)) {
    return { reason: "replaced", message: "someone else's object now has its name" };
  }
  const mark = markOn(live);
  if (mark !== markOf(app)) {
    const message =
      mark === undefined ? "it no longer has this app's label" : `it belongs to ${describeMark(mark)}`;
    return { reason: "taken", message };
  }
  const tool = otherTool(live);
  if (tool) return { reason: "taken", message: `it belongs to ${tool.description}` };
  const { keep = entry.kept } = treatmentOf(live);
  // A project creates namespaces with no flag, so this names none.
  if (keep === CREATE_NAMESPACE)
    return { reason: "kept", message: "davit created it because it was missing, and never deletes it" };
  if (keep !== undefined) return { reason: "kept", message: `it is kept by ${keep}` };
  if (kindKey(entry.ref) === NAMESPACE && SYSTEM_NAMESPACES.has(entry.ref.name)) {
    return { reason: "system", message: "system namespaces are never deleted" };
  }
  if (entry.adopted && isNamespaceDefault(entry.ref))
    return { reason: "system", message: "it belongs to its namespace" };
  return undefined;
}
