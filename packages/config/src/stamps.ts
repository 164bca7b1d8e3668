import { type FieldPath, podTemplatePath, type Resource, refOf, stringAt, withValue } from "@davit/core";
import { LAST_RENEWED, NONCE, textAt } from "./annotations.ts";
import { treatmentOf } from "./treatment.ts";

const annotation = (key: string): FieldPath => ["metadata", "annotations", key];

/** mlp adds these to pod templates, so no manifest has them, and dropping one would roll the pods. */
const CARRIED = ["mia-platform.eu/deploy-checksum", "mia-platform.eu/dependencies-checksum"];

/** A manifest with the annotations whose value comes from the time, or from the live object. */
export function withStamps(desired: Resource, live: Resource | undefined, now: number): Resource {
  let result = desired;
  if (textAt(desired, "annotations", NONCE) === "")
    result = withValue(result, annotation(NONCE), `${now}000000`);
  if (!live) return result;

  const { renewAfterMs } = treatmentOf(desired);
  if (renewAfterMs !== undefined) {
    const stamp = stringAt(live, annotation(LAST_RENEWED));
    const since = Math.max(
      ...[live.metadata.creationTimestamp, stamp].map((time) => Date.parse(time ?? "") || 0),
    );
    const renewed = now > since + renewAfterMs ? new Date(now).toISOString().replace(/\.\d+/, "") : stamp;
    if (renewed !== undefined) result = withValue(result, annotation(LAST_RENEWED), renewed);
  }

  const template = podTemplatePath(refOf(desired));
  for (const path of template ? CARRIED.map((key) => [...template, ...annotation(key)]) : []) {
    const value = stringAt(result, path) ?? stringAt(live, path);
    if (value !== undefined) result = withValue(result, path, value);
  }
  return result;
}
