import { type Json, objectAt, podTemplatePath, refKey, stringAt, valueAt } from "@davit/core";
import type { App, Member } from "./app.ts";

/** A Job may share the backend's labels, and may itself be waiting for the webhook, to patch its CA in. */
const NEVER_SERVING = new Set(["Job", "CronJob", "PodTemplate"]);

/** The ids of the Service that a `{namespace, name}` names, and of the long-running workloads that it selects. */
export function backendOf(reference: Json | undefined, app: App): string[] {
  const namespace = stringAt(reference, ["namespace"]);
  const name = stringAt(reference, ["name"]);
  if (namespace === undefined || name === undefined) return [];
  const service = app.byId.get(refKey({ group: "", kind: "Service", namespace, name }));
  if (!service) return [];
  const selector = Object.entries(objectAt(service.node.resource, ["spec", "selector"]));
  const workloads = selector.length === 0 ? [] : (app.byCategory.get("workloads") ?? []);
  const selected = workloads.filter(
    (workload) => workload.ref.namespace === namespace && serves(workload, selector),
  );
  return [service, ...selected].map(({ id }) => id);
}

function serves({ ref, node }: Member, selector: readonly (readonly [string, Json | undefined])[]): boolean {
  const pod = valueAt(node.resource, podTemplatePath(ref) ?? []);
  return (
    !NEVER_SERVING.has(ref.kind) &&
    (stringAt(pod, ["spec", "restartPolicy"]) ?? "Always") === "Always" &&
    selector.every(([key, value]) => valueAt(pod, ["metadata", "labels", key]) === value)
  );
}
