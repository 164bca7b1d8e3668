import { DavitError, type Resource, refKey, refOf } from "@davit/core";
import type { Cluster } from "@davit/kube";
import { type AppId, CONFIG_MAPS, SECRETS } from "@davit/plan/internal";
import { fluxOwnerOf, getFluxObject } from "./flux.ts";
import { damaged, type Found, pairSelector, retired, retiredIfUnchanged } from "./found.ts";
import { decodeRelease } from "./helm-release.ts";
import { byEvidence, isWrittenBy, readListed } from "./listed.ts";
import type { Reader } from "./source.ts";

const TOOL = "Helm";

/** One revision's Secret or ConfigMap, without its content. */
interface Stored extends Found {
  readonly number: number;
  readonly status: string;
}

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

  // Every revision since the last that was deployed may have made objects.
  const base =
    revisions.findLast(({ status }) => status === "deployed") ??
    revisions.findLast(({ status }) => status !== "failed");
  const current = revisions.filter(({ number }) => number >= (base?.number ?? 0));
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
  const homes = new Set<string | undefined>(releases.map((release) => release.namespace));
  const isOwned = (live: Resource) => {
    const { "meta.helm.sh/release-name": release, ...annotations } = live.metadata.annotations ?? {};
    if (release !== undefined)
      return release === name && homes.has(annotations["meta.helm.sh/release-namespace"]);
    return (
      hookKeys.has(refKey(refOf(live))) &&
      annotations["helm.sh/hook"] !== undefined &&
      (isWrittenBy(live, "helm") || isWrittenBy(live, "helm-controller"))
    );
  };
  const owned = listing.found.map(({ live }) => live).filter(isOwned);
  await refuseIfDriven(cluster, owned, { owner, signal });

  // An upgrade changes the deployed revision, so that one goes last.
  const last = base ?? latest;
  return {
    description: owner,
    ...byEvidence(listing, { owner, from: TOOL, listsAny: objects.length > 0, isOwned }),
    records: [...revisions.filter((one) => one !== last).map(retired), retiredIfUnchanged(last)],
  };
};

/** Oldest first. `HELM_DRIVER` can have put them in ConfigMaps. */
async function listRevisions(
  cluster: Cluster,
  { name, namespace }: AppId,
  signal?: AbortSignal,
): Promise<Stored[]> {
  const named = pairSelector("name", name);
  if (!named) return [];
  for (const type of [SECRETS, CONFIG_MAPS]) {
    const labelSelector = `owner=helm,${named}`;
    const { items } = await cluster.list(type, { namespace, labelSelector, metadataOnly: true, signal });
    const revisions = items
      .filter(({ metadata }) => metadata.name.startsWith(`sh.helm.release.v1.${name}.v`))
      .map((live) => {
        const { version = "", status } = live.metadata.labels ?? {};
        if (!/^\d+$/.test(version) || !status)
          throw damaged(live, { tool: TOOL, why: "it has no version or status" });
        return { type, live, number: Number(version), status };
      });
    if (revisions.length > 0) return revisions.sort((left, right) => left.number - right.number);
  }
  return [];
}

/** A HelmRelease installs its release again as soon as that is gone. Its labels outlast it, so they alone prove nothing. */
async function refuseIfDriven(
  cluster: Cluster,
  objects: readonly Resource[],
  { owner, signal }: { owner: string; signal?: AbortSignal },
): Promise<void> {
  const driver = objects.map((live) => fluxOwnerOf(live, "HelmRelease")).find(Boolean);
  if (!driver || !(await getFluxObject(cluster, "HelmRelease", { ...driver, signal }))) return;
  const { name, namespace } = driver;
  throw new DavitError({
    code: "OWNED_ELSEWHERE",
    message: `${owner} is driven by Flux HelmRelease ${namespace}/${name}, which would install it again.`,
    hint: `Run \`flux suspend helmrelease ${name} -n ${namespace}\`, and only then delete the HelmRelease: a suspended one uninstalls nothing.`,
  });
}
