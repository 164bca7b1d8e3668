import {
  equalJson,
  type FieldPath,
  type Json,
  kindKey,
  numberAt,
  podTemplatePath,
  valueAt,
} from "@davit/core";
import type { Write } from "@davit/plan";

type Brake = readonly [FieldPath, Json];

const PAUSED: Brake = [["spec", "paused"], true];
const ON_DELETE: Brake = [["spec", "updateStrategy", "type"], "OnDelete"];

/** The kinds that replace their pods when their template changes, each with the setting that keeps it from doing so. */
const ROLLING = new Map([
  ["Deployment.apps", PAUSED],
  ["StatefulSet.apps", ON_DELETE],
  ["DaemonSet.apps", ON_DELETE],
  ["Rollout.argoproj.io", PAUSED],
]);

const WITHOUT_PODS_OF_ITS_OWN = new Set(["PodTemplate", "CronJob.batch"]);

/** Whether pods that exist now are replaced or restarted. What an operator does about a custom resource is unknown. */
export function restarts({ op, ref, diff, hook }: Write): boolean {
  const { before, after } = diff;
  if (op === "create" || hook) return false;
  if ([before, after].some((side) => numberAt(side, ["spec", "replicas"]) === 0)) return false;
  const kind = kindKey(ref);
  const brake = ROLLING.get(kind);
  if (op === "recreate")
    return brake !== undefined || (podTemplatePath(ref) !== undefined && !WITHOUT_PODS_OF_ITS_OWN.has(kind));
  if (kind === "Pod")
    return diff.fields.some(({ path }) => path[1] === "containers" && path.at(-1) === "image");
  if (!brake || valueAt(after, brake[0]) === brake[1]) return false;
  return !equalJson(valueAt(before, ["spec", "template"]), valueAt(after, ["spec", "template"]));
}
