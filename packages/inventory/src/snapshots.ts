import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { joinPolicies } from "@davit/config";
import {
  DavitError,
  isArray,
  isObject,
  parseJson,
  type Resource,
  stringAt,
  stringifyJson,
} from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import {
  type AppId,
  FIELD_MANAGER,
  markOf,
  type Revision,
  SECRETS,
  type Snapshot,
  STATE_LABEL,
  uidOf,
} from "@davit/plan/internal";
import { ROLE_LABEL } from "./names.ts";

interface Options {
  readonly signal?: AbortSignal;
}

/** Format 2 only adds rules to the policy, so one reader opens both. */
const FORMAT = 2;
const PREFIX = "davit.revision.";
const PACKED = "snapshot.json.gz";
/** A Secret holds 1 MiB. */
const PART_BYTES = 900 * 1024;
const LARGEST_UNPACKED_BYTES = 512 * 1024 * 1024;

const targetOf = ({ namespace }: AppId, name: string) => ({ type: SECRETS, namespace, name });

/** Stores a revision's input in as many Secrets as it takes. Returns their names, which only the record keeps. */
export async function writeSnapshot(
  cluster: Cluster,
  app: AppId,
  snapshot: Snapshot,
  { number, signal }: Options & { readonly number: number },
): Promise<string[]> {
  const packed = await promisify(gzip)(stringifyJson({ format: FORMAT, ...snapshot }), { level: 1 });
  // A killed run may have left Secrets for this number.
  const stem = `${PREFIX}${app.name}.${number}.${randomUUID().slice(0, 8)}`;
  return Promise.all(
    Array.from({ length: Math.ceil(packed.length / PART_BYTES) }, async (_, index) => {
      const name = `${stem}.${index}`;
      const secret = {
        apiVersion: "v1",
        kind: "Secret",
        metadata: {
          name,
          namespace: app.namespace,
          labels: { [STATE_LABEL]: markOf(app), [ROLE_LABEL]: "revision" },
        },
        type: "davit.dev/revision",
        immutable: true,
        data: { [PACKED]: packed.toString("base64", index * PART_BYTES, (index + 1) * PART_BYTES) },
      };
      await cluster
        .create(targetOf(app, name), secret, { fieldManager: FIELD_MANAGER, signal })
        .catch((error: unknown) => {
          // The answer to our own first attempt was lost.
          if (!(error instanceof ApiError) || error.refusal.reason !== "AlreadyExists") throw error;
        });
      return name;
    }),
  );
}

/** All of a revision's input, or an error. */
export async function readSnapshot(
  cluster: Cluster,
  app: AppId,
  { number, manifests = [] }: Revision,
  options: Options = {},
): Promise<Snapshot> {
  const parts = await Promise.all(manifests.map((name) => cluster.get(targetOf(app, name), options)));
  const what = `The manifests of revision ${number} of app ${app.name}`;
  const stored = await unpack(parts).catch(() => undefined);
  if (stored && stored.format > FORMAT) {
    const message = `${what} have format ${stored.format}, and this davit reads up to ${FORMAT}.`;
    throw new DavitError({ code: "NEWER_FORMAT", message, hint: "Upgrade davit. They were left untouched." });
  }
  if (!stored || ![1, FORMAT].includes(stored.format) || !isWhole(stored)) {
    const message = `${what} are ${parts.length === 0 || parts.includes(undefined) ? "gone" : "damaged"}.`;
    throw new DavitError({
      code: "NO_REVISION",
      message,
      hint: "Choose another revision, or deploy its files again.",
    });
  }
  return { resources: stored.resources, policy: joinPolicies([stored.policy]), partial: stored.partial };
}

function isWhole({ resources, policy }: Snapshot): boolean {
  const paths = [["apiVersion"], ["kind"], ["metadata", "name"]];
  return (
    isObject(policy) &&
    isArray(resources) &&
    resources.every((resource) => paths.every((path) => stringAt(resource, path)))
  );
}

/** gzip's own checksum shows a part that is damaged or missing. */
async function unpack(parts: readonly (Resource | undefined)[]): Promise<Snapshot & { format: number }> {
  const packed = Buffer.concat(
    parts.map((part) => Buffer.from(stringAt(part, ["data", PACKED]) ?? "", "base64")),
  );
  const text = await promisify(gunzip)(packed, { maxOutputLength: LARGEST_UNPACKED_BYTES });
  return parseJson(text.toString()) as unknown as Snapshot & { format: number };
}

/** The Secrets of the app's revisions, metadata only. */
export async function listSnapshots(cluster: Cluster, app: AppId, { signal }: Options): Promise<Resource[]> {
  const labelSelector = `${STATE_LABEL}=${markOf(app)},${ROLE_LABEL}=revision`;
  const scope = { namespace: app.namespace, labelSelector, metadataOnly: true, signal };
  const listed = await cluster.list(SECRETS, scope);
  return listed.items.filter(({ metadata }) => metadata.name.startsWith(`${PREFIX}${app.name}.`));
}

/** Deletes those that no revision in `kept` names. */
export async function deleteSnapshots(
  cluster: Cluster,
  app: AppId,
  { kept, signal }: Options & { readonly kept: readonly Revision[] },
): Promise<void> {
  const named = new Set(kept.flatMap(({ manifests = [] }) => manifests));
  const unused = (await listSnapshots(cluster, app, { signal })).filter(
    ({ metadata }) => !named.has(metadata.name),
  );
  await Promise.all(
    unused.map((secret) =>
      cluster.delete(targetOf(app, secret.metadata.name), { uid: uidOf(secret), signal }),
    ),
  );
}
