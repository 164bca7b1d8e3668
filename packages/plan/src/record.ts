import type { Ref } from "@davit/core";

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
  /** The manifest with which this self-removing Job was seen to succeed. */
  readonly completed?: string;
}

export interface AppRecord {
  readonly app: AppId;
  readonly group?: string;
  readonly entries: readonly Entry[];
  /** The stored version, for compare-and-swap. An app that has no record yet has none. */
  readonly revision?: string;
}

/** On davit's own ConfigMaps and Leases. The value is the mark of their app. */
export const STATE_LABEL = "davit.dev/state-of";
