import { podTemplatePath, type Resource, refOf, valueAt } from "@davit/core";
import { itemsOf, textAt } from "../annotations/keys.ts";
import { wildcard } from "./kapp-wildcard.ts";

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
  const tests = itemsOf(textAt(pod, "annotations", DEPLOY_LOGS_CONTAINERS) ?? "").map(wildcard);
  return (container) => tests.length === 0 || tests.some((test) => test(container));
}
