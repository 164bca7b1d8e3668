import { type Refusal, refusalOf, type Resource, withValue } from "@davit/core";
import type { Seen } from "../model/change.ts";
import { FIELD_MANAGER, UNDO_MANAGER } from "../model/mark.ts";
import type { Send, WriteRequest } from "../model/port.ts";
import { hasSameContent } from "../undo/content.ts";
import { withoutTaken } from "../undo/deleted.ts";
import { withoutRefusedNulls } from "./rejection.ts";

// A dry run and the real write send the same requests.

type Subject = Pick<WriteRequest, "type" | "ref">;

/** An apply that only succeeds over this version of this object or, given none, if there is no object. */
export async function applyManifest(
  send: Send,
  subject: Subject,
  manifest: Resource,
  over?: Resource | Pick<Seen, "uid" | "resourceVersion">,
): Promise<Resource> {
  const live = over && "metadata" in over ? over : undefined;
  const { uid, resourceVersion } = live?.metadata ?? over ?? {};
  // No stored object has version 1, and the server ignores the version when it creates.
  const precondition = over ? { uid, resourceVersion } : { resourceVersion: "1" };
  // On Node 20, adding keys after a spread is 25 times slower than this.
  const body = { ...manifest, metadata: Object.assign({}, manifest.metadata, precondition) };
  const { type, ref } = subject;
  try {
    return await send({ verb: "apply", type, ref, body, live, fieldManager: FIELD_MANAGER });
  } catch (error) {
    const refusal = refusalOf(error);
    const repaired = refusal ? withoutRefusedNulls(manifest, refusal) : manifest;
    if (repaired === manifest) throw error;
    return applyManifest(send, subject, repaired, over);
  }
}

/**
 * Writes all of an object's values in one request, which an apply cannot: it has one owner, and removes only what that
 * owned. Without `live` it creates. `taken` are the addresses and ports that another Service has got since `before`.
 */
export async function writeWhole(
  send: Send,
  subject: Subject,
  { object, live, before }: { object: Resource; live?: Resource; before: Resource },
): Promise<{ result: Resource; taken: string[] }> {
  if (live && hasSameContent(live, object)) return { result: live, taken: [] };
  // The version in the metadata is its precondition.
  const body = withValue(object, ["metadata", "managedFields"], live?.metadata.managedFields);
  const { type, ref } = subject;
  try {
    const verb = live ? "overwrite" : "create";
    return { result: await send({ verb, type, ref, body, live, fieldManager: UNDO_MANAGER }), taken: [] };
  } catch (error) {
    const refusal = refusalOf(error);
    const without = refusal && withoutTaken(object, refusal, before);
    if (!without || without.service === object) throw error;
    const { result, taken } = await writeWhole(send, subject, { object: without.service, live, before });
    return { result, taken: [...without.taken, ...taken] };
  }
}

/** Whether a precondition failed, as opposed to a clash between field managers. */
export function isStale(error: unknown): boolean {
  const { status, reason, causes = [] } = refusalOf(error) ?? {};
  return (
    status === 409 &&
    reason === "Conflict" &&
    !causes.some((cause) => cause.reason === "FieldManagerConflict")
  );
}

/** These say nothing about the object. */
const NOT_AN_ANSWER = new Set([401, 429, 502, 503, 504]);

type Answer = { result: Resource; refusal?: undefined } | { result?: undefined; refusal: Refusal };

export async function answerTo(request: Promise<Resource>): Promise<Answer> {
  try {
    return { result: await request };
  } catch (error) {
    const refusal = refusalOf(error);
    if (!refusal || isStale(error) || NOT_AN_ANSWER.has(refusal.status)) throw error;
    return { refusal };
  }
}
