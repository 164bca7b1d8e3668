import {
  type ApiType,
  DavitError,
  formatRef,
  groupBy,
  kindKey,
  type Ref,
  type Resource,
  refKey,
} from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import { unlessForbidden } from "@davit/kube/internal";
import {
  APP_LABEL,
  crdRef,
  CRDS,
  type Entry,
  type LiveObjects,
  type Served,
  typeLookup,
  type Wanted,
} from "@davit/plan/internal";
import { gather, targetOf } from "./requests.ts";

export interface Query {
  readonly ref: Ref;
  readonly plural: string;
  /** The version of the manifest. Without one, any served version will do. */
  readonly version?: string;
  /** Whether a record lists it. Only the server's NotFound for that very object then proves its absence. */
  readonly recorded: boolean;
}

export interface ReadObjectsOptions {
  readonly served: Served;
  /** The marks of the apps that most of the objects belong to. */
  readonly marks: readonly string[];
  readonly signal?: AbortSignal;
}

/** Up to this many objects, reading each costs less than a list. */
const FEW = 2;

/** Reads objects with one list for each kind and namespace. Rejects rather than call an unknown object absent. */
export async function readObjects(
  cluster: Cluster,
  queries: readonly Query[],
  options: ReadObjectsOptions,
): Promise<LiveObjects> {
  const lookUp = typeLookup(options.served);
  const typeOf = ({ ref, version }: Query) => lookUp(ref, version) ?? lookUp(ref);
  const batches = groupBy(
    queries,
    (query) => `${kindKey(query.ref)}/${typeOf(query)?.version ?? query.version}/${query.ref.namespace}`,
  );
  const live = new Map<string, Resource | null>();
  await gather(
    [...batches.values()].map(async (batch) => {
      const type = typeOf(batch[0]);
      const found = type
        ? await readBatch(cluster, type, batch, options)
        : await proveKindGone(cluster, batch[0], options);
      for (const query of batch) live.set(refKey(query.ref), found.get(query.ref.name) ?? null);
    }),
  );
  return live;
}

/** One query for each object that is recorded or wanted. */
export function queriesFor(entries: readonly Entry[], wanted: readonly Wanted[] = []): Query[] {
  const queries = new Map<string, Query>(
    entries.map(({ ref, plural }) => [refKey(ref), { ref, plural, recorded: true }]),
  );
  for (const { ref, type } of wanted) {
    queries.set(refKey(ref), {
      ref,
      plural: type.plural,
      version: type.version,
      recorded: queries.has(refKey(ref)),
    });
  }
  return [...queries.values()];
}

export function markSelector(marks: readonly string[]): string {
  return `${APP_LABEL} in (${marks.join(",")})`;
}

type ByName = Map<string, Resource>;

async function readBatch(
  cluster: Cluster,
  type: ApiType,
  batch: readonly [Query, ...Query[]],
  { marks, signal }: ReadObjectsOptions,
): Promise<ByName> {
  const namespace = batch[0].ref.namespace || undefined;
  const list = async (options: { labelSelector?: string; metadataOnly?: boolean }) => {
    const listed = await unlessForbidden(cluster.list(type, { namespace, signal, ...options }));
    return listed && new Map(listed.items.map((item) => [item.metadata.name, item]));
  };

  const worthListing = batch.length > FEW && batch.some(({ recorded }) => recorded);
  const found: ByName =
    (worthListing && (await list({ labelSelector: markSelector(marks) }))) || new Map<string, Resource>();
  let missing = batch.filter(({ ref }) => !found.has(ref.name));
  // Missing from the labelled list proves nothing. New objects are mostly absent, which one list of names shows.
  if (missing.filter(({ recorded }) => !recorded).length > FEW) {
    const existing = await list({ metadataOnly: true });
    if (existing) missing = missing.filter(({ ref, recorded }) => recorded || existing.has(ref.name));
  }
  await gather(
    missing.map(async (query) => {
      const object = await cluster.get(targetOf({ type, ref: query.ref }), { signal }).catch(explain(query));
      if (object) found.set(query.ref.name, object);
    }),
  );
  return found;
}

function explain({ ref, version }: Query) {
  return (error: unknown): never => {
    if (!(error instanceof ApiError) || error.refusal.status !== 403) throw error;
    const hint =
      version === undefined ? forgetHint(ref, "Grant the right to get it") : "Grant the right to get it.";
    const message = `${formatRef(ref)} cannot be read: ${error.refusal.message}`;
    throw new DavitError({ code: "FORBIDDEN", message, hint, ref }, { cause: error });
  };
}

/** Discovery does not list the kind. That alone may mean that its API is down, or that no version is served. */
async function proveKindGone(
  cluster: Cluster,
  { ref, plural, version }: Query,
  { served, signal }: ReadObjectsOptions,
): Promise<ByName> {
  // A wanted object of a kind that the input defines: its create is create-only, so nothing rests on this.
  if (version !== undefined) return new Map();
  const unknown = (why: string) =>
    new DavitError({
      code: "API_UNAVAILABLE",
      message: `Cannot tell whether ${formatRef(ref)} still exists: ${why}.`,
      hint: forgetHint(ref, "Try again once its API is served"),
      ref,
    });
  if (served.unavailable.some(({ group }) => group === ref.group))
    throw unknown(`the API group ${ref.group} does not answer`);
  const crd = crdRef({ group: ref.group, plural });
  const exists = await unlessForbidden(
    cluster.get(targetOf({ type: CRDS, ref: crd }), { signal }).then(Boolean),
  );
  if (exists === undefined) throw unknown("its kind is not served, and reading its CRD is forbidden");
  if (exists) throw unknown(`the CRD ${crd.name} exists but serves no version`);
  return new Map();
}

function forgetHint({ kind, name }: Ref, remedy: string): string {
  return `${remedy}, or stop tracking it with \`davit forget ${kind}/${name}\` and the app's -a and -n.`;
}
