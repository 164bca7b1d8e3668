import {
  type ApiType,
  DavitError,
  formatRef,
  gather,
  groupBy,
  hasCode,
  isCustomKind,
  kindKey,
  type Ref,
  refKey,
  refusalOf,
  type Resource,
  typeLookup,
  unlessForbidden,
} from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import {
  type LiveObjects,
  type Query,
  type Questions,
  type ReadOptions,
  selectorOfMarks,
  type Served,
  type Surroundings,
} from "@davit/plan/internal";
import { despiteDiscoveryLag, doubtAboutKind } from "./discovery.ts";
import { targetOf } from "./requests.ts";
import { readSurroundingsOnce } from "./surroundings.ts";

export type ReadObjectsOptions = ReadOptions & { readonly signal?: AbortSignal };

/** Objects of one kind, version and namespace. */
type Batch = readonly [Query, ...Query[]];

type ByName = Map<string, Resource | null>;

/** Up to this many objects, reading each costs less than a list. */
const FEW = 2;

/** Reads objects with one list for each kind and namespace. Rejects rather than call an unknown object absent. */
export function readObjects(
  cluster: Cluster,
  queries: readonly Query[],
  options: ReadObjectsOptions,
): Promise<LiveObjects> {
  return inBatches(queries, options, (batch, type) => readAsServed(cluster, type, batch, options));
}

/** By name, what is known of these objects of one kind and namespace without asking. Null is absent. */
type Watched = (type: ApiType, refs: readonly Ref[]) => Promise<ByName | undefined>;

/** An object as the run last saw it, however long ago. */
type Earlier = (ref: Ref) => Resource | undefined;

interface Known {
  readonly watched?: Watched;
  readonly earlier?: Earlier;
}

/** The recorded objects, and the answers to the questions that they raise. A copy only counts while the server has its resourceVersion. */
export async function readAfresh(
  cluster: Cluster,
  queries: readonly Query[],
  options: Known & {
    marks: readonly string[];
    signal: AbortSignal;
    questionsOn: (live: LiveObjects) => Questions;
  },
): Promise<{ live: LiveObjects; surroundings: Surroundings; served: Served }> {
  const { marks, signal, watched, earlier } = options;
  const discovered = await cluster.discover({ refresh: true, signal });
  return despiteDiscoveryLag(cluster, { served: discovered, signal }, async (served, isLastTry) => {
    // A lag in discovery repeats all of these reads together, so none of them waits for it alone.
    const reading = { served, marks, signal, watched, earlier };
    const live = await inBatches(queries, reading, (batch, type) =>
      type ? readBatch(cluster, type, batch, reading) : readUnserved(cluster, type, batch, reading),
    );
    const questions = options.questionsOn(live);
    const surroundings = await readSurroundingsOnce(cluster, questions, { served, isLastTry, signal });
    return { live, surroundings, served };
  });
}

function typesIn(served: Served): (query: Query) => ApiType | undefined {
  const lookUp = typeLookup(served);
  return ({ ref, version }) => lookUp(ref, version) ?? lookUp(ref);
}

async function inBatches(
  queries: readonly Query[],
  { served, partial }: ReadOptions,
  read: (batch: Batch, discovered: ApiType | undefined) => Promise<ByName>,
): Promise<LiveObjects> {
  const typeOf = typesIn(served);
  const batches = groupBy(
    queries,
    (query) => `${kindKey(query.ref)}/${typeOf(query)?.version ?? query.version}/${query.ref.namespace}`,
  );
  const live = new Map<string, Resource | null>();
  await gather(
    [...batches.values()].map(async (batch) => {
      const found = await read(batch, typeOf(batch[0])).catch((error: unknown) => {
        if (!partial || !hasCode(error, "FORBIDDEN", "API_UNAVAILABLE")) throw error;
      });
      if (found) for (const query of batch) live.set(refKey(query.ref), found.get(query.ref.name) ?? null);
    }),
  );
  return live;
}

async function readAsServed(
  cluster: Cluster,
  discovered: ApiType | undefined,
  batch: Batch,
  options: ReadObjectsOptions,
): Promise<ByName> {
  const { served, found } = await despiteDiscoveryLag(cluster, options, async (latest) => {
    const type = latest === options.served ? discovered : typesIn(latest)(batch[0]);
    return { served: latest, found: type && (await readBatch(cluster, type, batch, options)) };
  });
  return found ?? readUnserved(cluster, discovered, batch, { ...options, served });
}

/** Finds nothing, or rejects if objects may exist although discovery does not list their kind now. */
async function readUnserved(
  cluster: Cluster,
  discovered: ApiType | undefined,
  batch: Batch,
  options: ReadObjectsOptions,
): Promise<ByName> {
  // A wanted object's create is create-only, and a plan keeps its entry if it knows the kind to be unserved.
  const unwanted = batch.find(({ version }) => version === undefined);
  const doubtful = unwanted ?? (discovered && batch.find(({ recorded }) => recorded));
  if (doubtful) {
    const kind = { group: doubtful.ref.group, plural: doubtful.plural };
    const doubt = await doubtAboutKind(cluster, kind, options);
    if (doubt) throw unknown(doubtful, doubt);
  }
  return new Map();
}

async function readBatch(
  cluster: Cluster,
  type: ApiType,
  batch: Batch,
  { marks, signal, watched, earlier }: ReadObjectsOptions & Known,
): Promise<ByName> {
  const namespace = batch[0].ref.namespace || undefined;
  const list = async (options: { labelSelector?: string; metadataOnly?: boolean }) => {
    const listing = unlessForbidden(cluster.list(type, { namespace, signal, ...options }));
    return (await listing.catch(explain(batch[0])))?.items;
  };
  const byName = (items: readonly Resource[] = []) =>
    new Map(items.map((item) => [item.metadata.name, item]));

  const labelSelector = selectorOfMarks(marks);
  const worthListing = batch.length > FEW && batch.some(({ recorded }) => recorded);
  const refs = batch.map(({ ref }) => ref);
  async function listed(): Promise<ByName> {
    // A custom resource also changes with its CRD's defaults, and keeps its version.
    const copies = earlier && !isCustomKind(type) ? refs.flatMap((ref) => earlier(ref) ?? []) : [];
    const isMost = (some: readonly Resource[]) =>
      refs.length - some.length <= Math.max(FEW, refs.length / 10);
    const current = isMost(copies)
      ? stillCurrent(copies, await list({ labelSelector, metadataOnly: true }))
      : [];
    return byName(isMost(current) ? current : await list({ labelSelector }));
  }
  const found: ByName = worthListing ? ((await watched?.(type, refs)) ?? (await listed())) : byName();
  let missing = batch.filter(({ ref }) => !found.has(ref.name));
  // Missing from the labelled list proves nothing. New objects are mostly absent, which one list of names shows.
  if (missing.filter(({ recorded }) => !recorded).length > FEW) {
    const existing = await list({ metadataOnly: true });
    const names = byName(existing);
    if (existing) missing = missing.filter(({ ref, recorded }) => recorded || names.has(ref.name));
  }
  await gather(
    missing.map(async (query) => {
      const object = await cluster.get(targetOf({ type, ref: query.ref }), { signal }).catch(explain(query));
      if (object) found.set(query.ref.name, object);
    }),
  );
  return found;
}

function stillCurrent(copies: readonly Resource[], listed: readonly Resource[] = []): Resource[] {
  const versionOf = ({ apiVersion, metadata }: Resource) =>
    `${apiVersion} ${metadata.uid} ${metadata.resourceVersion}`;
  const versions = new Set(listed.map(versionOf));
  return copies.filter((copy) => versions.has(versionOf(copy)));
}

function explain(query: Query) {
  const { ref } = query;
  return (error: unknown): never => {
    if (refusalOf(error)?.status === 404 && isCustomKind(ref))
      throw unknown(query, "discovery lists its kind, but the server answers 404 for it");
    if (!(error instanceof ApiError) || error.refusal.status !== 403) throw error;
    const message = `${formatRef(ref)} cannot be read: ${error.refusal.message}`;
    const hint = hintFor(query, "Grant the right to get it");
    throw new DavitError({ code: "FORBIDDEN", message, hint, ref }, { cause: error });
  };
}

function unknown(query: Query, why: string): DavitError {
  const { ref, recorded } = query;
  return new DavitError({
    code: "API_UNAVAILABLE",
    message: `Cannot tell whether ${formatRef(ref)} ${recorded ? "still " : ""}exists: ${why}.`,
    hint: hintFor(query, "Try again once its API is served"),
    ref,
  });
}

/** Forgetting is no way out for an object that the input still has. */
function hintFor({ ref: { kind, name }, version }: Query, remedy: string): string {
  if (version !== undefined) return `${remedy}.`;
  return `${remedy}, or stop tracking it with \`davit forget ${kind}/${name}\` and the app's -a and -n. An app of a project also needs --allow-outside-project.`;
}
