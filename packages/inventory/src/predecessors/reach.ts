import { foreignOwner } from "@davit/config";
import {
  cached,
  DavitError,
  formatRef,
  groupBy,
  hasCode,
  type Problem,
  type Ref,
  refOf,
  refusalOf,
  throwIfAny,
  typeLookup,
  uidOf,
  unlessForbidden,
  valueAt,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { AppId, Taken } from "@davit/plan";
import { fluxOwnerOf, getFluxObject, inventoryOf } from "./flux.ts";
import {
  currentRevisions,
  decodeRelease,
  listReleases,
  revisionsOf,
  STORAGE_TYPES,
  type StoredRelease,
} from "./helm-release.ts";
import { currentGroup, isWrittenBy, unavailable } from "./listed.ts";
import { namespacesWithInventory, readInventories } from "./mlp.ts";

/**
 * Rejects if another tool could still delete one of these objects. It reads only for those that such a tool has marked
 * or written. Resolves to what could not be checked.
 */
export async function checkOutOfReach(
  cluster: Cluster,
  objects: readonly Taken[],
  options: { readonly retiring: readonly { readonly uid: string }[]; readonly signal?: AbortSignal },
): Promise<Problem[]> {
  const retiring = new Set(options.retiring.map(({ uid }) => uid));
  const lookup: Lookup = { cluster, signal: options.signal, answers: new Map() };
  const indexes = new Map<readonly Ref[], Map<string, Ref[]>>();

  async function check(taken: Taken): Promise<{ refused?: Problem; unknown?: Problem }> {
    const ref = refOf(taken.live);
    const about = ({ why, hint }: Claim): Problem => ({
      code: "OWNED_ELSEWHERE",
      message: withoutControls(`${formatRef(ref)} ${why}.`),
      hint: withoutControls(hint),
      source: taken.source,
      ref,
    });
    const isAmong = (refs: readonly Ref[]) => {
      const byName = cached(indexes, refs, () => groupBy(refs, ({ name }) => name));
      return byName.get(ref.name)?.some((listed) => isListedAs(ref, listed)) ?? false;
    };
    const claims = declaredMarks(taken);
    let unknown: Problem | undefined;
    for (const { name, claimsOn, rights } of TOOLS) {
      try {
        claims.push(...(await claimsOn(taken, lookup, isAmong)));
      } catch (error) {
        if (refusalOf(error)?.status !== 403) throw error;
        const why = `may still be listed by ${name}, which could delete it: reading that record is forbidden`;
        unknown = about({ why, hint: `Take it with the right to ${rights}.` });
      }
    }
    const claim = claims.find(({ uid }) => uid === undefined || !retiring.has(uid));
    return claim ? { refused: about(claim) } : { unknown };
  }

  const results = await Promise.all(objects.map(check));
  throwIfAny(results.flatMap((result) => result.refused ?? []));
  return results.flatMap((result) => result.unknown ?? []);
}

/** A record may give a cluster-scoped object a namespace. */
function isListedAs({ group, kind, namespace, name }: Ref, listed: Ref): boolean {
  return (
    name === listed.name &&
    kind === listed.kind &&
    group === currentGroup(listed) &&
    (namespace === "" || namespace === listed.namespace)
  );
}

/** A way in which another tool could delete an object after davit has taken it. */
interface Claim {
  /** Of the record that makes the claim, which ends once that is retired. */
  readonly uid?: string;
  /** Follows the object's name in a sentence. */
  readonly why: string;
  readonly hint: string;
}

interface Lookup {
  readonly cluster: Cluster;
  readonly signal?: AbortSignal;
  /** Many objects share one record, which is read once. */
  readonly answers: Map<string, Promise<unknown>>;
}

/** Rejects with the server's 403 if a record that must be read may not be. */
type ClaimsOn = (
  taken: Taken,
  lookup: Lookup,
  isAmong: (refs: readonly Ref[]) => boolean,
) => Promise<Claim[]>;

function once<T>({ answers }: Lookup, key: string, read: () => Promise<T>): Promise<T> {
  return cached(answers, key, read) as Promise<T>;
}

/** For a place where nothing says that there is a record. */
async function ifAllowed<T>(request: Promise<T[]>): Promise<T[]> {
  return (await unlessForbidden(request)) ?? [];
}

const asRequired = <T>(request: Promise<T[]>) => request;

/** A damaged record that the object does not name is no concern of this run, and its own tool cannot read it either. */
function noneIfDamaged(error: unknown): never[] {
  if (hasCode(error, "DAMAGED_RECORD")) return [];
  throw error;
}

function adoptCommand(app: AppId, from: string, namespace: string): string {
  const elsewhere = namespace === app.namespace ? "" : ` --from-namespace ${namespace}`;
  return `\`davit adopt -a ${app.name} -n ${app.namespace} --from ${from}${elsewhere}\``;
}

/** An uninstall deletes what the release lists, and an upgrade its hooks, whatever marks they have. */
const helm: ClaimsOn = async ({ app, live, tools, from }, lookup, isAmong) => {
  const isFromFlux = isWrittenBy(live, "helm-controller") || fluxOwnerOf(live, "HelmRelease") !== undefined;
  if (!tools.includes("Helm") && !isWrittenBy(live, "helm") && !isWrittenBy(live, "helm-controller"))
    return [];
  const { cluster, signal } = lookup;
  const { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": marked } =
    live.metadata.annotations ?? {};
  const own = refOf(live).namespace || app.namespace;
  const releaseNamespace = marked || own;

  async function claimOf(release: StoredRelease): Promise<Claim[]> {
    const isNamed = release.name === name && release.namespace === releaseNamespace;
    const reading = readCurrent(release, lookup);
    const revisions = await (isNamed ? reading : reading.catch(noneIfDamaged));
    return revisions
      .filter(({ refs }) => isAmong(refs))
      .map(({ uid }) => ({
        uid,
        why: `is still listed by Helm release ${release.namespace}/${release.name}, which could delete it`,
        hint:
          `To take the whole release, run ${adoptCommand(app, `helm:${release.name}`, release.namespace)}. ` +
          "To take this object alone, annotate it helm.sh/resource-policy=keep, and upgrade the release without it.",
      }));
  }
  async function claimsAmong(which: Partial<AppId>, reading: typeof ifAllowed): Promise<Claim[]> {
    const lists = STORAGE_TYPES.map(async (type) => {
      const key = `helm ${type.kind} ${which.namespace ?? ""} ${which.name ?? ""}`;
      const releases = await once(lookup, key, () => listReleases(cluster, type, { ...which, signal }));
      return (await Promise.all(releases.map(claimOf))).flat();
    });
    return (await Promise.all(lists.map(reading))).flat();
  }

  const claims = await claimsAmong({ namespace: releaseNamespace }, from === "Helm" ? ifAllowed : asRequired);
  if (own !== releaseNamespace) claims.push(...(await claimsAmong({ namespace: own }, ifAllowed)));
  if (claims.length > 0 || from === "Helm" || !(name || isFromFlux)) return claims;
  // The helm program stores a release in the release's namespace. Flux may store it in any.
  return claimsAmong({ name }, isFromFlux ? asRequired : ifAllowed);
};

/** What each revision that counts lists. None does once the release is uninstalled. */
function readCurrent(release: StoredRelease, lookup: Lookup): Promise<{ uid: string; refs: Ref[] }[]> {
  const { cluster, signal } = lookup;
  const { namespace, name, parts } = release;
  return once(lookup, `release ${parts[0]?.type.kind} ${namespace} ${name}`, async () => {
    const revisions = revisionsOf(release);
    if (revisions.at(-1)?.status === "uninstalled") return [];
    const read = currentRevisions(revisions).map(async ({ type, live }) => {
      const whole = await cluster.get({ type, namespace, name: live.metadata.name }, { signal });
      if (!whole) return [];
      const { objects, hooks } = await decodeRelease(whole);
      return [{ uid: uidOf(whole), refs: [...objects, ...hooks] }];
    });
    return (await Promise.all(read)).flat();
  });
}

/** Version 2 prunes what its inventory, or that of version 1, lists, whatever marks it has. */
const mlp: ClaimsOn = async ({ app, live, tools, from }, lookup, isAmong) => {
  if (!tools.includes("mlp") && !isWrittenBy(live, "mlp")) return [];
  const { cluster, signal } = lookup;
  async function claimsIn(namespace: string): Promise<Claim[]> {
    const inventories = await once(lookup, `mlp ${namespace}`, () =>
      readInventories(cluster, namespace, signal),
    );
    return inventories
      .filter(({ refs }) => isAmong(refs))
      .map((inventory) => ({
        uid: uidOf(inventory.live),
        why: `is still listed by mlp in namespace ${namespace}, which could delete it`,
        hint:
          `To take all that mlp has there, run ${adoptCommand(app, "mlp", namespace)}. ` +
          `To take this object alone, remove it from mlp's input and from ${inventory.type.kind} ${inventory.live.metadata.name}.`,
      }));
  }
  const { namespace } = refOf(live);
  const reading = from === "mlp" ? ifAllowed : asRequired;
  const claims = await reading(claimsIn(namespace || app.namespace));
  if (claims.length > 0 && namespace) return claims;
  const listing = once(lookup, "mlp", () => namespacesWithInventory(cluster, signal));
  // Nothing says where the inventory of a cluster-scoped object is, so it must be possible to look everywhere.
  const places = await (namespace || claims.length > 0 ? ifAllowed : reading)(listing);
  const others = await Promise.all(places.map((place) => ifAllowed(claimsIn(place)).catch(noneIfDamaged)));
  return [...claims, ...others.flat()];
};

/** It deletes only what has its labels, but puts those back each time that it reconciles. */
const flux: ClaimsOn = async ({ app, live, tools }, lookup, isAmong) => {
  const owner = tools.includes("Flux") && fluxOwnerOf(live, "Kustomization");
  if (!owner) return [];
  const { name, namespace } = owner;
  const found = await once(lookup, `flux ${namespace} ${name}`, () =>
    getFluxObject(lookup.cluster, "Kustomization", { ...owner, signal: lookup.signal }),
  );
  if (!found || valueAt(found.live, ["spec", "suspend"]) === true) return [];
  if (valueAt(found.live, ["status", "inventory"]) != null) {
    const listed = once(lookup, `inventory ${namespace} ${name}`, () =>
      Promise.resolve(inventoryOf(found.live)),
    );
    if (!isAmong(await listed)) return [];
  }
  return [
    {
      why: `is still applied by Flux Kustomization ${namespace}/${name}, which would take it back and could delete it`,
      hint:
        `Run \`flux suspend kustomization ${name} -n ${namespace}\`. Then take it whole with ${adoptCommand(app, `flux:${name}`, namespace)}, ` +
        "or take this object alone, and remove it from the source before you resume.",
    },
  ];
};

const INSTANCE = "app.kubernetes.io/instance";

/** Before 3.0 it tracked by a label that charts set too, so the manifest may keep it. */
const argo: ClaimsOn = async ({ live, tools, desired }, lookup) => {
  const instance = desired?.metadata.labels?.[INSTANCE];
  const isTrackedByIt =
    tools.includes("Argo CD") && foreignOwner(live)?.marks.some(([, , key]) => key === INSTANCE);
  if (!instance || !isTrackedByIt || instance !== live.metadata.labels?.[INSTANCE]) return [];
  // An Application outside Argo CD's namespace is `NAMESPACE_NAME`.
  const name = instance.slice(instance.indexOf("_") + 1);
  const exists = await once(lookup, `argo ${name}`, async () => {
    const { cluster, signal } = lookup;
    const [served, group] = [await cluster.discover({ signal }), "argoproj.io"];
    const type = typeLookup(served)({ group, kind: "Application" });
    if (!type && served.unavailable.some((silent) => silent.group === group))
      throw new DavitError(unavailable(`Argo CD application ${name}`, group));
    const options = { fieldSelector: `metadata.name=${name}`, metadataOnly: true, signal };
    return type !== undefined && (await cluster.list(type, options)).items.length > 0;
  });
  const why = `would keep the label ${INSTANCE}, by which Argo CD application ${name} could delete it`;
  const hint =
    "Remove the Application's finalizer and delete it, or give the label another value in the manifest.";
  return exists ? [{ why, hint }] : [];
};

const FINDING_BY_MARKS = ["Argo CD", "ApplySet", "kapp", "kpt"];

/** A takeover removes these tools' marks, but not those that the manifest has, as one copied from a cluster does. */
function declaredMarks({ live, tools, from, desired }: Taken): Claim[] {
  const declared = desired && tools.length > 0 ? foreignOwner(desired) : undefined;
  const tool = FINDING_BY_MARKS.find(
    (one) => one !== from && tools.includes(one) && declared?.tools.includes(one),
  );
  const kept = declared?.marks.filter((path) => valueAt(desired, path) === valueAt(live, path)) ?? [];
  if (!tool || kept.length === 0) return [];
  const why = `would keep the marks by which ${tool} finds and deletes it, since its manifest has them`;
  return [{ why, hint: `Remove ${kept.map(([, , key]) => key).join(", ")} from the manifest.` }];
}

const TOOLS: readonly { name: string; claimsOn: ClaimsOn; rights: string }[] = [
  {
    name: "Helm",
    claimsOn: helm,
    rights: "list and get Secrets and ConfigMaps where the release may be stored",
  },
  { name: "mlp", claimsOn: mlp, rights: "list and get Secrets and ConfigMaps where mlp's inventory may be" },
  { name: "Flux", claimsOn: flux, rights: "get the Kustomization that its labels name" },
  { name: "Argo CD", claimsOn: argo, rights: "list Applications in all namespaces" },
];
