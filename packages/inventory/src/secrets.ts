import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import {
  DavitError,
  type Json,
  numberAt,
  parseJson,
  type Resource,
  stringAt,
  stringifyJson,
  uidOf,
} from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import { type AppId, FIELD_MANAGER, markOf, type Revision } from "@davit/plan";
import { SECRETS } from "./api-types.ts";
import { labelsOf, selectorFor, stateOf } from "./names.ts";

// A revision's manifests and its journal: lines of JSON, gzipped and split over as many Secrets as it takes.

export interface Options {
  readonly signal?: AbortSignal;
}

/** Each has its key in the Secret, and the newest format that can be read. */
const ROLES = {
  revision: { key: "snapshot.json.gz", format: 2, noun: "manifests" },
  journal: { key: "journal.json.gz", format: 1, noun: "copies" },
};
type Role = keyof typeof ROLES;

/** A Secret holds 1 MiB. */
const PART_BYTES = 900 * 1024;
const LARGEST_UNPACKED_BYTES = 512 * 1024 * 1024;

/** An address is a name in the app's namespace, or `NAMESPACE/NAME`. */
function targetOf(app: AppId, address: string) {
  const [name = "", namespace = app.namespace] = address.split("/").reverse();
  return { type: SECRETS, namespace, name };
}

/** Returns the addresses, which only the record keeps. */
export async function writeParts(
  cluster: Cluster,
  app: AppId,
  content: object,
  options: Options & { role: Role; number: number; namespace?: string; dryRun?: boolean },
): Promise<string[]> {
  const { role, number, namespace = app.namespace, dryRun, signal } = options;
  const { key, format } = ROLES[role];
  const packed = await promisify(gzip)(`${stringifyJson({ format, ...content })}\n`, { level: 1 });
  // A killed run may have left Secrets for this number.
  const stem = `davit.${role}.${app.name}.${number}.${randomUUID().slice(0, 8)}`;
  return Promise.all(
    Array.from({ length: Math.ceil(packed.length / PART_BYTES) }, async (_, index) => {
      const name = `${stem}.${index}`;
      const secret = {
        apiVersion: "v1",
        kind: "Secret",
        metadata: { name, namespace, labels: labelsOf(app, role) },
        type: `davit.dev/${role}`,
        immutable: true,
        data: { [key]: packed.toString("base64", index * PART_BYTES, (index + 1) * PART_BYTES) },
      };
      await cluster
        .create({ type: SECRETS, namespace, name }, secret, { fieldManager: FIELD_MANAGER, dryRun, signal })
        .catch((error: unknown) => {
          // The answer to our own first attempt was lost.
          if (!(error instanceof ApiError) || error.refusal.reason !== "AlreadyExists") throw error;
        });
      return namespace === app.namespace ? name : `${namespace}/${name}`;
    }),
  );
}

/** What each call of `writeParts` stored, or an error. */
export async function readParts(
  cluster: Cluster,
  app: AppId,
  revision: Revision,
  { role, isWhole, signal }: Options & { role: Role; isWhole: (line: Json) => boolean },
): Promise<Json[]> {
  const { key, format, noun } = ROLES[role];
  const addresses = (role === "journal" ? revision.journal : revision.manifests) ?? [];
  const parts = await Promise.all(addresses.map((one) => cluster.get(targetOf(app, one), { signal })));
  const isGone = parts.length === 0 || parts.includes(undefined);
  const lines = isGone ? [] : await unpack(parts, key).catch(() => []);
  const what = `The ${noun} of revision ${revision.number} of app ${app.name}`;
  const formats = lines.map((line) => numberAt(line, ["format"]) ?? 0);
  if (Math.max(...formats) > format) {
    const message = `${what} have format ${Math.max(...formats)}, and this davit reads up to ${format}.`;
    throw new DavitError({ code: "NEWER_FORMAT", message, hint: "Upgrade davit. They were left untouched." });
  }
  if (lines.length > 0 && Math.min(...formats) >= 1 && lines.every(isWhole)) return lines;
  throw new DavitError({
    code: "NO_REVISION",
    message: `${what} are ${isGone ? "gone" : "damaged"}.`,
    hint: "Choose another revision, or deploy its files again.",
  });
}

/** gzip's own checksum shows a part that is damaged. */
async function unpack(parts: readonly (Resource | undefined)[], key: string): Promise<Json[]> {
  const packed = Buffer.concat(
    parts.map((part) => Buffer.from(stringAt(part, ["data", key]) ?? "", "base64")),
  );
  const text = await promisify(gunzip)(packed, { maxOutputLength: LARGEST_UNPACKED_BYTES });
  return text.toString().trimEnd().split("\n").map(parseJson);
}

/** The Secrets of the app's revisions in its own namespace, metadata only. */
export async function listParts(cluster: Cluster, app: AppId, { signal }: Options): Promise<Resource[]> {
  const roles = Object.keys(ROLES);
  const labelSelector = selectorFor(app, roles);
  const scope = { namespace: app.namespace, labelSelector, metadataOnly: true, signal };
  const { items } = await cluster.list(SECRETS, scope);
  return items.filter(({ metadata }) =>
    roles.some((role) => metadata.name.startsWith(`davit.${role}.${app.name}.`)),
  );
}

export function partsOf(history: readonly Revision[] = []): Set<string> {
  return new Set(history.flatMap(({ manifests = [], journal = [] }) => [...manifests, ...journal]));
}

/** Deletes the app's Secrets that no revision in `kept` names. Those in other namespaces are found through `all`. */
export async function deleteParts(
  cluster: Cluster,
  app: AppId,
  options: Options & {
    readonly kept: readonly Revision[];
    readonly all?: readonly Revision[];
    /** Spares what no revision names, if it is from after this time. Without the lock, a run may just be storing it. */
    readonly until?: string;
  },
): Promise<void> {
  const { until, signal } = options;
  const [kept, all] = [partsOf(options.kept), partsOf(options.all)];
  const elsewhere = [...all].filter((address) => address.includes("/") && !kept.has(address));
  const [own, others] = await Promise.all([
    listParts(cluster, app, { signal }),
    Promise.all(elsewhere.map((address) => cluster.get(targetOf(app, address), { signal }))),
  ]);
  const unused = [
    ...own.filter(
      ({ metadata: { name, creationTimestamp = "" } }) =>
        !kept.has(name) && (!until || all.has(name) || creationTimestamp <= until),
    ),
    ...others.flatMap((part) => (part && stateOf(part) === markOf(app) ? part : [])),
  ];
  await Promise.all(
    unused.map((part) => {
      const { name, namespace = "" } = part.metadata;
      return cluster.delete({ type: SECRETS, namespace, name }, { uid: uidOf(part), signal });
    }),
  );
}
