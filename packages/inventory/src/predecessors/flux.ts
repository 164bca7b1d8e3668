import {
  arrayAt,
  DavitError,
  type Problem,
  type Ref,
  refKey,
  refOf,
  type Resource,
  stringAt,
  typeLookup,
  valueAt,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { AppId } from "@davit/plan";
import { damaged, type Found, retiredIfUnchanged } from "./found.ts";
import { byEvidence, parseInventoryId, readListed, unavailable } from "./listed.ts";
import type { Reader } from "./source.ts";

const TOOL = "Flux";
const GROUPS = { Kustomization: "kustomize.toolkit.fluxcd.io", HelmRelease: "helm.toolkit.fluxcd.io" };
type FluxKind = keyof typeof GROUPS;

export const readFlux: Reader = async (cluster, source, { signal }) => {
  const { name, namespace, ignoreUnavailable } = source;
  const kustomization = await getFluxObject(cluster, "Kustomization", { name, namespace, signal });
  if (!kustomization) return undefined;
  const { live } = kustomization;
  const owner = `Flux Kustomization ${namespace}/${name}`;
  const refuse = (why: string, hint: string) =>
    new DavitError({ code: "OWNED_ELSEWHERE", message: `${owner} ${why}.`, hint, ref: refOf(live) });
  if (valueAt(live, ["spec", "kubeConfig"]) != null) {
    const hint = "Suspend and delete it, then deploy to that cluster with --take-ownership.";
    throw refuse("applies its objects to another cluster", hint);
  }
  const hint = `Run \`flux suspend kustomization ${name} -n ${namespace}\`, or set its spec.suspend to true.`;
  const active = refuse(
    "is not suspended, so it would undo the takeover and delete its objects as it goes",
    hint,
  );

  const refs = inventoryOf(live);
  const isOwned = (object: Resource) => {
    const driver = fluxOwnerOf(object, "Kustomization");
    return driver?.name === name && driver.namespace === namespace;
  };
  const listing = await readListed(cluster, refs, { owner, ignoreUnavailable, signal });
  // The one that bootstraps Flux lists itself.
  const found = listing.found.filter((one) => one.live.metadata.uid !== live.metadata.uid);
  const listsAny = refs.some((ref) => refKey(ref) !== refKey(refOf(live)));
  const evidence = { owner, from: TOOL, listsAny, isOwned };
  const { members, missing, warnings } = byEvidence({ ...listing, found }, evidence);
  // A restore from a backup drops the status, and leaves the objects.
  const gaps = valueAt(live, ["status", "inventory"]) == null ? [noInventory(live, owner)] : [];
  return {
    description: owner,
    obstacle: valueAt(live, ["spec", "suspend"]) === true ? undefined : active.problems[0],
    members,
    records: [retiredIfUnchanged(kustomization)],
    missing: gaps.length > 0 ? "unchecked" : missing,
    warnings: [...warnings, ...gaps, ...(isOwned(live) ? [] : parentWarnings(live, owner))],
  };
};

export function inventoryOf(kustomization: Resource): Ref[] {
  return arrayAt(kustomization, ["status", "inventory", "entries"]).map((entry, index) => {
    const ref = parseInventoryId(stringAt(entry, ["id"]) ?? "");
    if (!ref)
      throw damaged(kustomization, { tool: TOOL, why: `entry ${index} of its inventory names no object` });
    return { ...ref, namespace: ref.namespace || refOf(kustomization).namespace };
  });
}

function noInventory(kustomization: Resource, owner: string): Problem {
  return {
    code: "DAMAGED_RECORD",
    message: `${owner} has no inventory in its status.`,
    hint: "Resume it until it has reconciled once, and suspend it again.",
    ref: refOf(kustomization),
  };
}

function parentWarnings(kustomization: Resource, owner: string): Problem[] {
  const parent = fluxOwnerOf(kustomization, "Kustomization");
  if (!parent) return [];
  return [
    {
      code: "OWNED_ELSEWHERE",
      message: `${owner} is itself applied by Kustomization ${parent.namespace}/${parent.name}, which would bring it back.`,
      hint: "Remove it from that Kustomization's source, or suspend that one too.",
      ref: refOf(kustomization),
    },
  ];
}

/** The Kustomization or HelmRelease that an object's labels name. */
export function fluxOwnerOf({ metadata: { labels } }: Resource, kind: FluxKind): AppId | undefined {
  const [name, namespace] = [labels?.[`${GROUPS[kind]}/name`], labels?.[`${GROUPS[kind]}/namespace`]];
  return name && namespace ? { name, namespace } : undefined;
}

/** Undefined too where Flux is not installed. */
export async function getFluxObject(
  cluster: Cluster,
  kind: FluxKind,
  { name, namespace, signal }: AppId & { readonly signal?: AbortSignal },
): Promise<Found | undefined> {
  const group = GROUPS[kind];
  const served = await cluster.discover({ refresh: true, signal });
  const type = typeLookup(served)({ group, kind });
  if (!type && served.unavailable.some((silent) => silent.group === group)) {
    throw new DavitError(unavailable(`Flux ${kind} ${namespace}/${name}`, group));
  }
  const live = type && (await cluster.get({ type, namespace, name }, { signal }));
  return type && live && { type, live };
}
