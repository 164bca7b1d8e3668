import type { Labelling } from "@davit/config";
import {
  type ApiType,
  DavitError,
  type FieldPath,
  kindKey,
  kindOf,
  objectAt,
  type Problem,
  refOf,
  withoutControls,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Predecessor } from "@davit/plan";
import { CONFIG_MAPS } from "../api-types.ts";
import {
  type Found,
  isDavits,
  membersOf,
  missingAfter,
  pairSelector,
  retired,
  retiredIfUnchanged,
} from "./found.ts";
import { type KappRecord, readKappChanges, readKappRecord } from "./kapp-record.ts";
import { type Asking, resolveKinds, unavailable } from "./listed.ts";
import { type Gap, gapProblem, isFailure, searchCluster } from "./search.ts";
import type { NamedSource, Reader, SearchOptions } from "./source.ts";

export const TOOL = "kapp";

export const readKapp: Reader = async (cluster, source, { signal }) => {
  if (source.selector !== undefined) return readBySelector(cluster, source.selector, { ...source, signal });
  const record = await readKappRecord(cluster, source, { signal });
  if (!record) return undefined;

  const { app, labelling, labels, group, latest } = record;
  const description = `kapp app ${app.namespace}/${app.name}`;
  const asking = { owner: description, ignoreUnavailable: source.ignoreUnavailable, signal };
  const [{ changes, history }, kinds] = await Promise.all([
    readKappChanges(cluster, record, { signal }),
    resolveKinds(cluster, record.usedKinds ?? [], asking),
  ]);
  const namespaces = [source, latest, ...history].flatMap((one) => one?.namespaces ?? []);
  const { found, gaps } = await searchCluster(cluster, `${labelling.key}=${labelling.value}`, {
    namespaces: [app.namespace, ...namespaces],
    onlyNamespaces: source.onlyNamespaces,
    signal,
  });
  const used = new Set([...kinds.types.values()].map(kindKey));
  const warnings = [
    ...kinds.warnings,
    ...(await silentGroups(cluster, record, asking)),
    ...(source.onlyNamespaces ? unsearched([...kinds.types.values()], description) : []),
    ...judgeGaps(gaps, { record, used, ...asking }),
  ];
  const owned = found.filter(isOwned);
  return {
    description,
    members: membersOf(owned, TOOL),
    records: [
      ...changes.map((live) => retired({ type: CONFIG_MAPS, live })),
      retiredIfUnchanged({ type: CONFIG_MAPS, live: record.live }),
    ],
    missing: missingAfter({
      listsAny: (record.usedKinds ?? record.usedGroups).length > 0,
      foundAny: owned.length > 0 || found.some(({ live }) => isDavits(live)),
      unchecked: kinds.unchecked || gaps.some((gap) => mayHide(gap, record, asking)),
    }),
    labelling: withScoping(labelling, owned),
    labels,
    group,
    history,
    warnings,
  };
};

function unsearched(used: readonly ApiType[], owner: string): Problem[] {
  return used
    .filter(({ namespaced }) => !namespaced)
    .map((type) => ({
      code: "INVALID_OPTION",
      message: `${owner} used ${kindKey(type)}, but the search is limited to namespaces, so none is taken over.`,
      hint: "Search the whole cluster, or deploy those objects with --take-ownership.",
    }));
}

/** Without kinds in the record, any kind of the API groups that it names may have objects. */
function mayHide(gap: Gap, { usedKinds, usedGroups }: KappRecord, { ignoreUnavailable }: Asking): boolean {
  if (usedKinds || (ignoreUnavailable && isFailure(gap))) return false;
  return usedGroups.length === 0 || usedGroups.includes(gap.type.group);
}

/** A record from before kapp noted kinds still names its API groups. */
async function silentGroups(cluster: Cluster, record: KappRecord, asking: Asking): Promise<Problem[]> {
  if (record.usedKinds) return [];
  const served = await cluster.discover({ signal: asking.signal });
  const silent = new Set(served.unavailable.map(({ group }) => group));
  const problems = [...new Set(record.usedGroups)]
    .filter((group) => silent.has(group))
    .map((group) => unavailable(asking.owner, group));
  if (problems.length > 0 && !asking.ignoreUnavailable) throw new DavitError(problems);
  return problems;
}

/** Rejects where the record says that the app has objects, and returns warnings for the rest. */
function judgeGaps(
  gaps: readonly Gap[],
  { record, used, owner, ignoreUnavailable }: Asking & { record: KappRecord; used: ReadonlySet<string> },
): Problem[] {
  const places = record.latest?.namespaces.length ? record.latest.namespaces : [record.app.namespace];
  const isFatal = (gap: Gap) =>
    used.has(kindKey(gap.type)) &&
    (gap.namespace === "" || places.includes(gap.namespace)) &&
    !(ignoreUnavailable && isFailure(gap));
  const fatal = gaps.filter(isFatal);
  if (fatal.length > 0) throw new DavitError(fatal.map((gap) => gapProblem(gap, owner)));
  const warnings = gaps.filter(isFailure).map((gap) => gapProblem(gap, owner));
  if (!record.usedKinds && gaps.some((gap) => !isFailure(gap))) {
    warnings.push({
      code: "FORBIDDEN",
      message: `The record of ${owner} names no kinds, and some cannot be listed, so objects may be left behind.`,
      hint: "Deploy once with a recent kapp, or take the app over with the right to list every kind.",
    });
  }
  return warnings;
}

async function readBySelector(
  cluster: Cluster,
  selector: string,
  { namespace, namespaces = [], onlyNamespaces, ignoreUnavailable, signal }: NamedSource & SearchOptions,
): Promise<Predecessor | undefined> {
  const description = `kapp app label:${withoutControls(selector)}`;
  const options = { namespaces: [namespace, ...namespaces], onlyNamespaces, signal };
  const { found, gaps } = await searchCluster(cluster, selector, options);
  const warnings = gaps.filter(isFailure).map((gap) => gapProblem(gap, description));
  if (warnings.length > 0 && !ignoreUnavailable) throw new DavitError(warnings);
  const owned = found.filter(isOwned);
  const members = membersOf(owned, TOOL);
  if (members.length === 0) return undefined;
  const pair = pairIn(selector);
  return { description, members, records: [], labelling: pair && withScoping(pair, owned), warnings };
}

/** `k=v`, `k==v` or `k in (v)`. */
function pairIn(selector: string): { key: string; value: string } | undefined {
  const text = selector.trim();
  const [, key = "", value = ""] =
    /^([^\s=]+)\s*==?\s*(\S+)$/.exec(text) ?? /^(\S+)\s+in\s*\(\s*([^\s)]+)\s*\)$/.exec(text) ?? [];
  return pairSelector(key, value) ? { key, value } : undefined;
}

/** Controllers copy labels and annotations to what they make, so the identity must name its carrier. */
function isOwned({ live }: Found): boolean {
  const { namespace, group, kind, name } = refOf(live);
  const [version, key, ...rest] = live.metadata.annotations?.["kapp.k14s.io/identity"]?.split(";") ?? [];
  return version === "v1" && key === `${namespace}/${group}/${kind}/${name}` && rest.length === 1;
}

const MATCH_LABELS = ["spec", "selector", "matchLabels"];
/** A Job is missing because its selector is generated, and so tells nothing. */
const SELECTORS = new Map<string, FieldPath>([
  ["Service", ["spec", "selector"]],
  ["DaemonSet.apps", MATCH_LABELS],
  ["Deployment.apps", MATCH_LABELS],
  ["ReplicaSet.apps", MATCH_LABELS],
  ["StatefulSet.apps", MATCH_LABELS],
]);
const OPT_OUTS = ["kapp.k14s.io/disable-default-label-scoping-rules", "kapp.k14s.io/disable-label-scoping"];

/** kapp does not record `--default-label-scoping-rules`, but the selectors that it left show it. */
function withScoping({ key, value }: { key: string; value: string }, owned: readonly Found[]): Labelling {
  const selectors = owned
    .filter(({ live }) => OPT_OUTS.every((optOut) => live.metadata.annotations?.[optOut] === undefined))
    .map(({ live }) => {
      const path = SELECTORS.get(kindOf(live));
      return path ? objectAt(live, path) : {};
    })
    .filter((selector) => Object.keys(selector).length > 0);
  const scopesSelectors = selectors.length === 0 || selectors.some((selector) => selector[key] === value);
  return { key, value, scopesSelectors };
}
