import { podTemplatePath, type Resource, refOf, valueAt } from "@davit/core";
import { textAt } from "./annotations.ts";

const DEPLOY_LOGS = "kapp.k14s.io/deploy-logs";
const DEPLOY_LOGS_CONTAINERS = "kapp.k14s.io/deploy-logs-container-names";

/** By the annotation's value: whether new pods, and pods that were there before the deploy, show their logs. */
const SHOWN = new Map([
  ["", { new: true, existing: false }],
  ["for-new", { new: true, existing: false }],
  ["for-existing", { new: false, existing: true }],
  ["for-new-or-existing", { new: true, existing: true }],
]);

/** Whether a manifest's pods ask for their logs to be shown during a deploy. */
export function asksForDeployLogs(manifest: Resource): boolean {
  const path = podTemplatePath(refOf(manifest));
  return (
    path !== undefined && valueAt(manifest, [...path, "metadata", "annotations", DEPLOY_LOGS]) !== undefined
  );
}

/** Which of a pod's containers show their logs during a deploy, if any. With `all`, the pod need not ask. */
export function deployLogContainers(
  pod: Resource,
  { existing, all }: { readonly existing: boolean; readonly all: boolean },
): ((container: string) => boolean) | undefined {
  const value = textAt(pod, "annotations", DEPLOY_LOGS);
  const asks = value !== undefined && SHOWN.get(value)?.[existing ? "existing" : "new"];
  if (!asks && !all) return undefined;
  const names = (textAt(pod, "annotations", DEPLOY_LOGS_CONTAINERS) ?? "")
    .split(",")
    .map((name) => name.trim())
    .filter((name) => name !== "");
  return (container) => names.length === 0 || names.some((name) => matchesName(name, container));
}

/** A `%` or `*` at either end stands for any text. */
function matchesName(pattern: string, name: string): boolean {
  const text = pattern.replace(/^[%*]|[%*]$/g, "");
  const openEnded = /[%*]$/.test(pattern);
  if (/^[%*]/.test(pattern)) return openEnded ? name.includes(text) : name.endsWith(text);
  return openEnded ? name.startsWith(text) : name === text;
}
