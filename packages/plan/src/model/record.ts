import type { Labelling, Policy, Treatment } from "@davit/config";
import {
  DavitError,
  type FieldPath,
  type JsonObject,
  type Problem,
  type Ref,
  type Resource,
  type StringMap,
} from "@davit/core";
import type { Group } from "./group.ts";

/** An app, or a group of apps, is named by where its record lives. */
export interface AppId {
  readonly namespace: string;
  readonly name: string;
}

/** What the record knows of one object. */
export interface Entry {
  readonly ref: Ref;
  /** Names the kind's CRD, whose absence is the only proof that the objects of an unserved kind are gone. */
  readonly plural: string;
  readonly uid?: string;
  /**
   * A create was about to be sent. An object of another uid is then ours if, and only if, the server's own
   * managedFields say that davit applied this app's mark to it, which copying the label cannot bring about.
   */
  readonly pending?: true;
  /** It existed before the app, and nobody asked for it to be taken. */
  readonly adopted?: true;
  /** Of the desired and the live content at the last apply. While it matches, no dry run is needed. */
  readonly fingerprint?: string;
  /** What its last manifest said in the fields that controllers write too, by their paths. */
  readonly declared?: JsonObject;
  /** The manifest with which this hook or self-removing Job was seen to succeed. */
  readonly completed?: string;
  /** It was imported, and does not have our mark yet: the tool whose it was, or the mark of another davit app. */
  readonly from?: string;
  /** The annotation by which its manifest says keep, where that is not written to the object. */
  readonly kept?: string;
  /** What its last manifest or Config said of deleting it. It outlasts both, since they may be lost together. */
  readonly deletion?: Treatment["deletion"];
  /** A rebase rule copied live values into its data, so davit's owning a key does not show that a manifest had it. */
  readonly rebased?: true;
  /** Other field managers that wrote it from a manifest. Only a record that the caller keeps has them. */
  readonly deployers?: readonly string[];
  /** Something of the app made it, and it asks to go with the app. No deploy prunes it. */
  readonly inherited?: true;
  /** It is no longer wanted, and this is why it was not deleted. */
  readonly held?: string;
  /** While an undo writes it, the fields that are to be davit's again, as in managedFields. */
  readonly restoring?: JsonObject;
}

export interface AppRecord {
  readonly app: AppId;
  readonly group?: string;
  /** The environment of a project that deploys it. */
  readonly project?: Group;
  /** In a project, the apps that must be ready before it starts. */
  readonly needs?: readonly string[];
  readonly entries: readonly Entry[];
  /** Present if the app also labels its pods and selectors. */
  readonly labelling?: Labelling;
  /** The user's own notes on the app. */
  readonly labels?: StringMap;
  /** What is left of an earlier owner's record. */
  readonly retiring?: readonly Retired[];
  /** Oldest first. */
  readonly history?: readonly Revision[];
  /** Those of the last deploy, for judging readiness without the input. */
  readonly waitRules?: Policy["waitRules"];
  /** The ends of the paths of input files that are known to have had none of its objects. */
  readonly blank?: readonly string[];
  /** It has been changed since it was read, so it must be written even if no object changes. */
  readonly amended?: true;
  /** The caller keeps this list, so nothing is stored or locked. */
  readonly unstored?: true;
  /** The stored version, for compare-and-swap. An app that has no record yet has none. */
  readonly revision?: string;
}

/** One object of an earlier owner's record. It is deleted last, without the gate. */
export interface Retired {
  readonly ref: Ref;
  readonly plural: string;
  readonly uid: string;
  /** Set where a change would mean that the owner has run again. */
  readonly resourceVersion?: string;
}

/** One run that changed the app. */
export interface Revision {
  readonly number: number;
  /** In a project, what one run has in common in every app and cluster. */
  readonly run?: string;
  readonly action: "deploy" | "rollback" | "undo" | "adopt" | "forget" | "delete";
  /** A run that was killed stays `running`. */
  readonly outcome: "running" | "succeeded" | "failed";
  readonly startedAt: string;
  readonly finishedAt?: string;
  readonly by: string;
  /** How many objects each operation was done to. While it is running, how many the plan has. */
  readonly counts: Readonly<Record<string, number>>;
  /** The first few changes, such as `update Deployment/web (shop)`. */
  readonly changes: readonly string[];
  /** How the program that ran it put it, such as kapp. */
  readonly description?: string;
  /** Those of the app's objects. Cluster scope is `""`. */
  readonly namespaces: readonly string[];
  /** The Secrets that hold its manifests, while it can be rolled back to. */
  readonly manifests?: readonly string[];
  /** For a rollback, the revision that it returned to. */
  readonly restores?: number;
  /** Objects moved to the app from another member of its group. */
  readonly received?: true;
  /** The Secrets that hold its journal, while it can be undone. One in another namespace is `NAMESPACE/NAME`. */
  readonly journal?: readonly string[];
  /** The keys of the objects that it deleted, and of which the journal has more than a manifest would. */
  readonly fuller?: readonly string[];
  /** The keys of the objects that it took out of an app that stayed. */
  readonly forgot?: readonly string[];
  /** The revision that it took back. */
  readonly undoes?: number;
  /** It is an undo that held something, or left it as it was. */
  readonly incomplete?: true;
  /** It failed before it began to write any object of the app. */
  readonly wroteNothing?: true;
  /** It left no app, but for what was held. */
  readonly ended?: true;
  /** The chart of its input, and whether that had values. */
  readonly chart?: ChartInfo & { readonly hasValues?: true };
  /** Its manifests have hooks for a delete. */
  readonly deleteHooks?: true;
}

export interface ChartInfo {
  readonly name: string;
  readonly version: string;
  readonly appVersion?: string;
}

/** The values that a chart was given, merged. */
export interface ChartValues {
  readonly values: JsonObject;
  /** Those that SOPS had encrypted. They stay masked when they are reused. */
  readonly encrypted?: readonly { readonly path: FieldPath; readonly ciphertext: string }[];
}

/** The input of one revision. It holds Secrets' values. */
export interface Snapshot {
  readonly resources: readonly Resource[];
  readonly policy: Policy;
  /** The app had further objects, which the run was not about. */
  readonly partial: boolean;
  /** The hooks that no deploy runs. */
  readonly hooks?: readonly Resource[];
  readonly chart?: ChartInfo & ChartValues;
}

/** An app as another tool, or another davit app, has it. */
export interface Predecessor {
  /** `Helm release shop/web`, for people. */
  readonly description: string;
  /** What exists and is that owner's by its own evidence. Each has a `uid` and `from`. */
  readonly members: readonly Entry[];
  /** In the order of deletion, so the one by which the owner is found comes last. */
  readonly records: readonly Retired[];
  /** Why `records` must stay: none of the objects that they list was found, or some could not be looked for. */
  readonly missing?: "all" | "unchecked";
  readonly labelling?: Labelling;
  readonly labels?: StringMap;
  readonly group?: string;
  /** Present for a davit app that a project deploys. */
  readonly app?: AppId;
  readonly project?: Group;
  readonly history?: readonly Revision[];
  /** Why it cannot be taken over yet. Only a preview gets this far. */
  readonly obstacle?: Problem;
  readonly warnings: readonly Problem[];
}

/** When the app was deleted, if that is the last that happened to it. */
export function deletedAt({ history }: AppRecord): string | undefined {
  const latest = history?.at(-1);
  return latest?.ended && (latest.finishedAt ?? latest.startedAt);
}

/** A record that is only kept for an undo is no app. */
export function exists(record: AppRecord): boolean {
  return record.revision !== undefined && (record.entries.length > 0 || deletedAt(record) === undefined);
}

export const KEPT_MS = 7 * 24 * 3600 * 1000;

/** From when what is left of a deleted app may be cleared, as from `Date.now`. */
export function expiryOf(record: AppRecord): number | undefined {
  const since = record.entries.length === 0 ? deletedAt(record) : undefined;
  return since === undefined ? undefined : Date.parse(since) + KEPT_MS;
}

/** On what is left of a deleted app. The value is its expiry, in seconds. */
export const EXPIRY_LABEL = "davit.dev/expires";

/** On davit's own ConfigMaps and Secrets. The value is the mark of their app. */
export const STATE_LABEL = "davit.dev/state-of";

/** `record`, `deleted`, `shard`, `revision`, `journal`, `project` or `lock`. */
export const ROLE_LABEL = "davit.dev/role";

/** Of the ConfigMap that holds an app's record. */
export function recordName({ name }: AppId): string {
  return `davit.app.${name}`;
}

/** Of the ConfigMap that locks an app, a group or a project. */
export function lockName({ name }: AppId, of: "app" | "group" | "project"): string {
  return `davit.lock.${of}.${name}`;
}

/** A deploy under the name of a deleted app is a fresh install. Only its history goes on, until that has expired. */
export function asNew(record: AppRecord): AppRecord {
  const expiry = expiryOf(record);
  if (expiry === undefined) return record;
  const { app, revision, history } = record;
  return { app, revision, entries: [], history: expiry < Date.now() ? [] : history, amended: true };
}

/** For a hint: the flags with which a command may change this app alone. */
export function flagsToChange({ app, project }: Pick<AppRecord, "app" | "project">): string {
  return `-a ${app.name} -n ${app.namespace}${project ? " --allow-outside-project" : ""}`;
}

export function notFound({ name, namespace }: AppId, what = "app"): DavitError {
  const message = `There is no ${what} ${name} in namespace ${namespace}.`;
  const hint = "See the apps with: davit list --all-namespaces";
  return new DavitError({ code: "APP_NOT_FOUND", message, hint });
}

/** Throws unless the record is that of an app or, with `deleted`, of one that is kept for an undo. */
export function existing(record: AppRecord, { deleted = false } = {}): AppRecord {
  if (record.revision === undefined) throw notFound(record.app);
  if (deleted || exists(record)) return record;
  const { name, namespace } = record.app;
  const message = `There is no app ${name} in namespace ${namespace} any more.`;
  const hint = `To bring it back, run: davit undo ${flagsToChange(record)}`;
  throw new DavitError({ code: "APP_NOT_FOUND", message, hint });
}
