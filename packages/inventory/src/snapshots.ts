import { joinPolicies } from "@davit/config";
import { arrayAt, isArray, isObject, type Json, stringAt, valueAt } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { AppId, Revision, Snapshot } from "@davit/plan";
import { type Options, readParts, writeParts } from "./secrets.ts";

/** Stores a revision's input. Returns what its `manifests` must be. */
export function writeSnapshot(
  cluster: Cluster,
  app: AppId,
  snapshot: Snapshot,
  options: Options & { readonly number: number },
): Promise<string[]> {
  return writeParts(cluster, app, snapshot, { ...options, role: "revision" });
}

/** All of a revision's input, or an error. */
export async function readSnapshot(
  cluster: Cluster,
  app: AppId,
  revision: Revision,
  { signal }: Options = {},
): Promise<Snapshot> {
  const [stored] = await readParts(cluster, app, revision, { role: "revision", isWhole, signal });
  const { resources, policy, partial } = stored as unknown as Snapshot;
  return { resources, policy: joinPolicies([policy]), partial };
}

function isWhole(stored: Json): boolean {
  const paths = [["apiVersion"], ["kind"], ["metadata", "name"]];
  return (
    isObject(valueAt(stored, ["policy"])) &&
    isArray(valueAt(stored, ["resources"])) &&
    arrayAt(stored, ["resources"]).every((resource) => paths.every((path) => stringAt(resource, path)))
  );
}
