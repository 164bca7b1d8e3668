import { DavitError, type Problem, refKey, refOf, type Resource } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { AppId, HelmRelease } from "@davit/plan/internal";
import { fluxOwnerOf, getFluxObject } from "./flux.ts";
import { retired, retiredIfUnchanged } from "./found.ts";
import {
  contentOf,
  currentRevisions,
  decodeRelease,
  listReleases,
  revisionsOf,
  STORAGE_TYPES,
  type Stored,
} from "./helm-release.ts";
import { byEvidence, isWrittenBy, readListed } from "./listed.ts";
import type { Reader } from "./source.ts";

const TOOL = "Helm";

export const readHelm: Reader = async (cluster, { name, namespace, ignoreUnavailable }, { signal }) => {
  const revisions = await listRevisions(cluster, { name, namespace }, signal);
  const latest = revisions.at(-1);
  if (!latest) return undefined;
  const owner = `Helm release ${namespace}/${name}`;
  const busy = (state: string) =>
    new DavitError({
      code: "OWNED_ELSEWHERE",
      message: `${owner} is ${state}.`,
      hint: `Wait for Helm to finish. If it was interrupted, see \`helm history ${name} -n ${namespace}\` and roll back.`,
    });
  if (/^(pending-[a-z]+|uninstalling)$/.test(latest.status)) throw busy(latest.status);

  const current = currentRevisions(revisions);
  const releases = await Promise.all(
    current.map(async ({ type, live }) => {
      const whole = await cluster.get({ type, namespace, name: live.metadata.name }, { signal });
      if (!whole) throw busy("changing");
      return decodeRelease(whole);
    }),
  );
  const hooks = releases.flatMap((release) => release.hooks);
  const objects = releases.flatMap((release) => release.objects);
  const listing = await readListed(cluster, [...objects, ...hooks], { owner, ignoreUnavailable, signal });

  const hookKeys = new Set(hooks.flatMap((ref) => [refKey(ref), refKey({ ...ref, namespace: "" })]));
  const namespaces = new Set<string | undefined>(releases.map((release) => release.namespace));
  const isOwned = (live: Resource) => {
    const { "meta.helm.sh/release-name": release, ...annotations } = live.metadata.annotations ?? {};
    if (release !== undefined)
      return release === name && namespaces.has(annotations["meta.helm.sh/release-namespace"]);
    return (
      hookKeys.has(refKey(refOf(live))) &&
      annotations["helm.sh/hook"] !== undefined &&
      (isWrittenBy(live, "helm") || isWrittenBy(live, "helm-controller"))
    );
  };
  const owned = listing.found.map(({ live }) => live).filter(isOwned);
  const obstacle = await driverOf(cluster, owned, { owner, signal });

  // An upgrade changes the deployed revision, so that one goes last.
  const last = current.find(({ status }) => status !== "failed") ?? latest;
  return {
    description: owner,
    obstacle,
    ...byEvidence(listing, { owner, from: TOOL, listsAny: objects.length > 0, isOwned }),
    records: [...revisions.filter((one) => one !== last).map(retired), retiredIfUnchanged(last)],
  };
};

/** The revision that Helm's next upgrade would start from. */
export async function readHelmRelease(
  cluster: Cluster,
  id: AppId,
  { signal }: { readonly signal?: AbortSignal },
): Promise<HelmRelease | undefined> {
  const [base] = currentRevisions(await listRevisions(cluster, id, signal));
  const whole =
    base &&
    (await cluster.get(
      { type: base.type, namespace: id.namespace, name: base.live.metadata.name },
      { signal },
    ));
  return whole && contentOf(whole);
}

/** Oldest first. */
async function listRevisions(
  cluster: Cluster,
  { name, namespace }: AppId,
  signal?: AbortSignal,
): Promise<Stored[]> {
  for (const type of STORAGE_TYPES) {
    const [stored] = await listReleases(cluster, type, { name, namespace, signal });
    if (stored) return revisionsOf(stored);
  }
  return [];
}

/** A HelmRelease installs its release again as soon as that is gone. Its labels outlast it, so they alone prove nothing. */
async function driverOf(
  cluster: Cluster,
  objects: readonly Resource[],
  { owner, signal }: { owner: string; signal?: AbortSignal },
): Promise<Problem | undefined> {
  const driver = objects.map((live) => fluxOwnerOf(live, "HelmRelease")).find(Boolean);
  if (!driver || !(await getFluxObject(cluster, "HelmRelease", { ...driver, signal }))) return undefined;
  const { name, namespace } = driver;
  return {
    code: "OWNED_ELSEWHERE",
    message: `${owner} is driven by Flux HelmRelease ${namespace}/${name}, which would install it again.`,
    hint: `Run \`flux suspend helmrelease ${name} -n ${namespace}\`, and only then delete the HelmRelease: a suspended one uninstalls nothing.`,
  };
}
