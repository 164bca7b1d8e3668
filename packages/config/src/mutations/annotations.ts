import { type FieldPath, podTemplatePath, type Resource, refOf, stringAt, withValue } from "@davit/core";
import { LAST_RENEWED, NONCE, textAt } from "../annotations/keys.ts";
import { treatmentOf } from "../annotations/read.ts";

const annotation = (key: string): FieldPath => ["metadata", "annotations", key];

/** mlp adds these to pod templates, so no manifest has them, and dropping one would roll the pods. */
const MLP_CHECKSUMS = ["mia-platform.eu/deploy-checksum", "mia-platform.eu/dependencies-checksum"];

/** A manifest with the annotations whose value comes from the time. */
export function withStamps(desired: Resource, live: Resource | undefined, nowMs: number): Resource {
  let result = desired;
  if (textAt(desired, "annotations", NONCE) === "")
    result = withValue(result, annotation(NONCE), `${nowMs}000000`);
  if (!live) return result;

  const { renewAfterMs } = treatmentOf(desired);
  if (renewAfterMs !== undefined) {
    const stamp = stringAt(live, annotation(LAST_RENEWED));
    const since = Math.max(
      ...[live.metadata.creationTimestamp, stamp].map((time) => Date.parse(time ?? "") || 0),
    );
    const renewed = nowMs > since + renewAfterMs ? new Date(nowMs).toISOString().replace(/\.\d+/, "") : stamp;
    if (renewed !== undefined) result = withValue(result, annotation(LAST_RENEWED), renewed);
  }
  return result;
}

/** A manifest with the annotations that its live pod template has, and must not lose. */
export function withCarried(desired: Resource, live: Resource | undefined): Resource {
  let result = desired;
  const template = live && podTemplatePath(refOf(desired));
  for (const path of template ? MLP_CHECKSUMS.map((key) => [...template, ...annotation(key)]) : []) {
    const value = stringAt(result, path) ?? stringAt(live, path);
    if (value !== undefined) result = withValue(result, path, value);
  }
  return result;
}
