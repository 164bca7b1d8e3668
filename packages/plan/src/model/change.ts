import type { Treatment } from "@davit/config";
import type { ApiType, FieldPath, Json, JsonObject, Ref, Resource, Source } from "@davit/core";
import type { Diff } from "@davit/diff";
import type { RebaseRule } from "@davit/rebase";
import type { Assessment } from "@davit/status";
import type { Restore } from "../undo/steps.ts";

export type Change = Upsert | Removal | Retain | Import;
export type Upsert = Write | Unchanged | Skip;
export type Write = Create | Update | Recreate;
export type Removal = Delete | Held | Release;

interface Subject {
  /** The name of one of the plan's apps. */
  readonly app: string;
  readonly ref: Ref;
}

interface Declared extends Subject {
  readonly type: ApiType;
  readonly source: Source;
  /** The manifest, normalised and marked, before any rebase. */
  readonly desired: Resource;
  /** For a version, the identity that the manifest has. */
  readonly basedOn?: Ref;
  /** Whether it is waited for, if a program decided that over its annotations and the run's option. */
  readonly wait?: boolean;
  /** Present if `desired` comes from a journal, and is a whole object. */
  readonly restore?: Restore;
  /** The pods of a StatefulSet that would block its rollout for ever, and so are deleted. */
  readonly stuckPods?: readonly { readonly name: string; readonly uid: string }[];
  /** The Services that are deleted just before the write, since they hold an address or a port that it asks for. */
  readonly displaces?: readonly Ref[];
  /** The fields of `desired` that the server does not know, and that are not sent. */
  readonly unknown?: readonly FieldPath[];
  /** Present for a hook that runs. */
  readonly hook?: { readonly phase: Phase; readonly deleteAfter: NonNullable<Treatment["deleteAfter"]> };
}

/** The live object that a decision was made about. */
export interface Seen {
  readonly uid: string;
  readonly resourceVersion: string;
  readonly createdAt?: string;
  /** For an object that the plan touches: changes with anything but its status. */
  readonly content?: string;
  /** For a delete, which has no diff: the object, masked. */
  readonly shown?: JsonObject;
  readonly mark?: string;
  /** The other tool that claimed it. */
  readonly tool?: string;
}

export interface Create extends Declared {
  readonly op: "create";
  readonly diff: Diff;
  /** What this plan must write before the server can validate the object. */
  readonly deferred?: Ref;
  /** The uid of a terminating object that still has the name. */
  readonly replaces?: string;
  /** The losses that `--allow-delete` agreed to. */
  readonly despite?: readonly Hold[];
}

export interface Update extends Declared {
  /** An `adopt` is an update of an object that the app did not have. */
  readonly op: "update" | "adopt";
  readonly seen: Seen;
  /** `desired` after the rebase. It is only valid under `seen.resourceVersion`. */
  readonly rebased: Resource;
  readonly diff: Diff;
  readonly deferred?: Ref;
  /** Who had the object until now. */
  readonly from?: string;
  /** The manifest is the one that was last applied, so the live object is what has changed. */
  readonly drift?: true;
  /** Rules for this object alone, after the policy's. */
  readonly rebaseRules?: readonly RebaseRule[];
  readonly handover?: Handover;
  /** Present if an apply would not give what a fresh install does, so that the object is first replaced in one write. */
  readonly resets?: readonly Reset[];
  readonly shared?: Shared;
  readonly overrides: readonly FieldOverride[];
  /** What others have set, and stays although the manifest lacks it or has another value. */
  readonly left?: readonly FieldOverride[];
  /** The losses that `--allow-delete` agreed to. */
  readonly despite?: readonly Hold[];
  /** The object alone showed that nothing is lost, so the gate only judges again if it has changed. */
  readonly safe?: true;
}

export interface Recreate extends Declared {
  readonly op: "recreate";
  readonly seen: Seen;
  readonly diff: Diff;
  /** The fields that cannot change in place. There are none if it is replaced on request, or is a hook that runs again. */
  readonly immutable: readonly string[];
  /** The losses that `--allow-delete` agreed to. */
  readonly despite?: readonly Hold[];
}

export interface Unchanged extends Declared {
  readonly op: "unchanged";
  /** Missing for a Job that succeeded and was removed by its TTL. */
  readonly seen?: Seen;
  readonly readiness: Assessment;
  readonly left?: Update["left"];
}

/** In the input, and not written. */
export interface Skip extends Declared {
  readonly op: "skip";
  /** Someone else makes an `external` object, and the run waits for it. A `hook` is not due. */
  readonly reason: "filtered" | "ignored" | "external" | "create-only" | "hook";
  readonly seen?: Seen;
  readonly readiness: Assessment;
}

/** Not in the input, and wanted all the same. */
export interface Retain extends Subject {
  readonly op: "retain";
  readonly reason: "version" | "out-of-scope";
}

/** Another owner's object that gets our mark and no other change. */
export interface Import extends Subject {
  readonly op: "import";
  readonly from: string;
  readonly seen: Seen;
}

export interface Delete extends Subject {
  readonly op: "delete";
  readonly seen: Seen;
  /** The holds that `--allow-delete` lifted, and those that do not stop the deletion of an app. */
  readonly despite: readonly Hold[];
}

/** Unwanted, but not deleted. It stays in the record. */
export interface Held extends Subject {
  readonly op: "hold";
  readonly holds: readonly Hold[];
  /** The values of `--allow-delete` that together let it go. Empty if nothing does. */
  readonly allowDelete: readonly string[];
  /** Those flags as a sentence, or else the way out. */
  readonly hint: string;
}

export interface Hold {
  readonly reason:
    | "data"
    | "contents"
    | "dependents"
    | "adopted"
    | "in-use"
    | "only-copy"
    | "outside"
    | "unchecked"
    | "record"
    | "kept";
  readonly message: string;
  /** What would be lost with it. */
  readonly protects: readonly Ref[];
  /** No flag lifts it: what it protects is wanted or kept, or is the record of an app that stays. */
  readonly binding?: true;
}

/** Leaves the record and stays in the cluster. */
export interface Release extends Subject {
  readonly op: "release";
  readonly reason: "kept" | "system" | "forgotten" | "replaced" | "taken";
  readonly message: string;
  /** Present if the object still has our mark, which is then removed. */
  readonly unmark?: Seen;
}

/** Field ownership that becomes ours just before the apply, so that the apply can remove what it omits. */
export interface Handover {
  /** All that these field managers own. */
  readonly managers: readonly string[];
  /** Entries of those managers that stay theirs all the same. */
  readonly spared?: readonly { readonly manager?: string; readonly operation?: string }[];
  /** Every entry is relabelled with this, since the server reads the object in each version that an entry names. */
  readonly apiVersion?: string;
  /** These fields, whoever owns them. */
  readonly fields: readonly FieldPath[];
  /** Single fields, as members of their managers' field sets. */
  readonly edits?: readonly { readonly manager: string; readonly members: readonly (readonly string[])[] }[];
}

/** A field that the manifest lacks and that an apply would leave. It is removed, or gets the value of a fresh install. */
export interface Reset {
  /** As in a field set. */
  readonly member: readonly string[];
  readonly value?: Json;
}

/** What decides whether a field that a controller writes too keeps its live value. */
export interface Shared {
  /** What the last manifest said in such fields, if that is known. */
  readonly last?: JsonObject;
  /** An autoscaler targets the workload, and the manifest's count has not changed. */
  readonly autoscaled?: true;
}

/** Fields whose value another manager set. */
export interface FieldOverride {
  readonly manager: string;
  readonly fields: readonly string[];
}

export function isUpsert(change: Change): change is Upsert {
  return "desired" in change;
}

export function isWrite(change: Change): change is Write {
  return isUpsert(change) && change.op !== "unchanged" && change.op !== "skip";
}

export function isRemoval(change: Change): change is Removal {
  return change.op === "delete" || change.op === "hold" || change.op === "release";
}

/** Whether the run does anything to this object. */
export function isAction({ op }: Change): boolean {
  return op !== "unchanged" && op !== "skip" && op !== "retain" && op !== "hold";
}

/** Why an object is held, as a clause. */
export function reasonsOf({ holds }: Pick<Held, "holds">): string {
  return holds.map(({ message }) => message).join("; ");
}

export type HookEvent = keyof NonNullable<Treatment["hook"]>;
export type Phase = NonNullable<NonNullable<Treatment["hook"]>[HookEvent]>;
