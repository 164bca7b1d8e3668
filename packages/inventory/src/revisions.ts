import { joinPolicies } from "@davit/config";
import {
  arrayAt,
  groupBy,
  isArray,
  isObject,
  isSecret,
  type Json,
  refKey,
  stringAt,
  valueAt,
} from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import {
  type AppId,
  type Copy,
  type Journal,
  type Revision,
  type Snapshot,
  storable,
} from "@davit/plan/internal";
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
  const { resources, policy, partial, hooks, chart } = stored as unknown as Snapshot;
  return { resources, policy: joinPolicies([policy]), partial, hooks, chart };
}

function isWhole(stored: Json): boolean {
  const paths = [["apiVersion"], ["kind"], ["metadata", "name"]];
  return (
    isObject(valueAt(stored, ["policy"])) &&
    isArray(valueAt(stored, ["resources"])) &&
    arrayAt(stored, ["resources"]).every((resource) => paths.every((path) => stringAt(resource, path)))
  );
}

/** Stores a journal, or further copies for one. Returns what the revision's `journal` must gain. */
export async function writeJournal(
  cluster: Cluster,
  app: AppId,
  { copies, ...head }: Pick<Journal, "copies"> & Partial<Journal>,
  options: Options & { readonly number: number },
): Promise<string[]> {
  // An earlier owner's record is of no use without its values, so its copy stays beside where it was.
  const placeOf = ({ retired, before, ref }: Copy) =>
    retired && before && isSecret(before) ? ref.namespace : app.namespace;
  const places = groupBy(copies, placeOf);
  const addresses = [...new Set([app.namespace, ...places.keys()])].map((namespace) => {
    const own = (places.get(namespace) ?? []).map((copy) => storable(copy, app));
    const content = { ...(namespace === app.namespace && head), copies: own };
    return writeParts(cluster, app, content, { ...options, role: "journal", namespace });
  });
  return (await Promise.all(addresses)).flat();
}

/** All of a revision's journal, or an error. Of two copies of one object, the later counts. */
export async function readJournal(
  cluster: Cluster,
  app: AppId,
  revision: Revision,
  { signal }: Options = {},
): Promise<Journal> {
  const lines = (await readParts(cluster, app, revision, {
    role: "journal",
    isWhole: (line) => isArray(valueAt(line, ["copies"])),
    signal,
  })) as unknown as Journal[];
  const copies = new Map(lines.flatMap((line) => line.copies).map((copy) => [refKey(copy.ref), copy]));
  return {
    record: lines[0]?.record,
    policy: joinPolicies([lines[0]?.policy ?? {}]),
    copies: [...copies.values()],
  };
}

/** Whether the user has the right. A quota or an admission rule is no lack of that, and stops the run when it is met. */
export async function mayStoreJournal(cluster: Cluster, app: AppId, { signal }: Options): Promise<boolean> {
  try {
    await writeParts(cluster, app, {}, { role: "journal", number: 0, dryRun: true, signal });
    return true;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return error.refusal.status !== 403 || /quota|denied/.test(error.refusal.message);
  }
}
