import {
  type ApiType,
  compareRefs,
  DavitError,
  formatRef,
  type Json,
  refOf,
  type Resource,
  uidOf,
  withoutControls,
} from "@davit/core";
import { APP_LABEL, type Entry, type Predecessor } from "@davit/plan";
import type { Retired } from "../document.ts";
import { stateOf } from "../names.ts";

/** A live object, with the type through which it was read. */
export interface Found {
  readonly type: ApiType;
  readonly live: Resource;
}

/** An object that two API groups serve is one object. */
export function distinct(found: readonly Found[]): Found[] {
  const byUid = new Map<string, Found>();
  for (const one of found) if (!byUid.has(uidOf(one.live))) byUid.set(uidOf(one.live), one);
  return [...byUid.values()];
}

export function isDavits(live: Resource): boolean {
  return (live.metadata.labels?.[APP_LABEL] ?? stateOf(live)) !== undefined;
}

/** What a davit app has already is never imported. */
export function membersOf(found: readonly Found[], from: string): Entry[] {
  return distinct(found)
    .filter(({ live }) => !isDavits(live))
    .map(({ type, live }) => ({ ref: refOf(live), plural: type.plural, uid: uidOf(live), from }))
    .sort((left, right) => compareRefs(left.ref, right.ref));
}

interface Outcome {
  /** Whether the record says that it has objects. */
  readonly listsAny: boolean;
  /** Whether one was found as the owner's, or as davit's after an earlier run. */
  readonly foundAny: boolean;
  readonly unchecked: boolean;
}

export function missingAfter({ listsAny, foundAny, unchecked }: Outcome): Predecessor["missing"] {
  if (unchecked) return "unchecked";
  return listsAny && !foundAny ? "all" : undefined;
}

export function retired({ type, live }: Found): Retired {
  return { ref: refOf(live), plural: type.plural, uid: uidOf(live) };
}

/** For the part of a record that changes when its tool runs again. */
export function retiredIfUnchanged(found: Found): Retired {
  return { ...retired(found), resourceVersion: found.live.metadata.resourceVersion };
}

/** `why` must not quote the record, which may hold Secrets' values. */
export function damaged(record: Resource, { tool, why }: { tool: string; why: string }): DavitError {
  const ref = refOf(record);
  return new DavitError({
    code: "DAMAGED_RECORD",
    message: `${tool}'s record ${withoutControls(formatRef(ref))} is damaged: ${why}.`,
    hint: "Restore it. Or delete that one object with kubectl, and deploy with --take-ownership.",
    ref,
  });
}

/** Undefined if the text is not JSON. The parser's own error would quote it. */
export function jsonIn(text: string | undefined): Json | undefined {
  try {
    return JSON.parse(text ?? "") as Json;
  } catch {
    return undefined;
  }
}

const LABEL_NAME = "[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?";
const LABEL_VALUE = new RegExp(`^${LABEL_NAME}$`);
const LABEL_KEY = new RegExp(`^([-a-z0-9.]{1,253}/)?${LABEL_NAME}$`);

/** The selector for one label, or undefined if the two could mean anything more in a selector. */
export function pairSelector(key: string, value: string): string | undefined {
  return LABEL_KEY.test(key) && LABEL_VALUE.test(value) ? `${key}=${value}` : undefined;
}
