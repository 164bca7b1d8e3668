import { createHash } from "node:crypto";
import {
  type ApiType,
  DavitError,
  formatRef,
  type GroupKind,
  invalidOption,
  isCustomKind,
  kindKey,
  kindOf,
  objectAt,
  type Problem,
  refOf,
  type Resource,
} from "@davit/core";
import type { Cluster } from "@davit/kube";
import { CONFIG_MAPS, SECRETS } from "../api-types.ts";
import { damaged, type Found, membersOf, missingAfter, retiredIfUnchanged } from "./found.ts";
import { resolveKinds } from "./listed.ts";
import { gapProblem, isFailure, searchIn } from "./search.ts";
import type { NamedSource, Reader } from "./source.ts";

const TOOL = "ApplySet";
const PREFIX = "applyset.kubernetes.io";

export const readApplySet: Reader = async (cluster, source, { signal }) => {
  const parent = await findParent(cluster, source, signal);
  if (!parent) return undefined;
  const { live } = parent;
  const owner = `kubectl ApplySet ${formatRef(refOf(live))}`;
  const id = idOf(live);
  // A copy of a parent would otherwise claim the original's members.
  if (live.metadata.labels?.[`${PREFIX}/id`] !== id) {
    throw damaged(live, { tool: "kubectl", why: "its id is that of another ApplySet" });
  }
  const { ignoreUnavailable } = source;
  const listed = await kindsOf(cluster, live, signal);
  const kinds = await resolveKinds(cluster, listed, { owner, ignoreUnavailable, signal });
  const own = live.metadata.namespace ?? source.namespace;
  const namespaces = [...new Set([own, ...(listAt(live, "additional-namespaces") ?? [])])];
  const places = [...kinds.types.values()].flatMap((type) =>
    (type.namespaced ? namespaces : [""]).map((namespace) => ({ type, namespace })),
  );
  const { found, gaps } = await searchIn(cluster, places, { selector: `${PREFIX}/part-of=${id}`, signal });
  const problems = gaps.map((gap) => gapProblem(gap, owner));
  if (gaps.some((gap) => !ignoreUnavailable || !isFailure(gap))) throw new DavitError(problems);

  const stays = isCustomKind(parent.type) || hasData(live);
  const owned = found.filter((one) => !isInherited(one.live) && one.live.metadata.uid !== live.metadata.uid);
  return {
    description: owner,
    members: membersOf(owned, TOOL),
    missing: missingAfter({
      listsAny: listed.length > 0,
      foundAny: owned.length > 0,
      unchecked: kinds.unchecked,
    }),
    records: stays ? [] : [retiredIfUnchanged(parent)],
    warnings: [...kinds.warnings, ...problems, ...(stays ? [parentStays(live)] : [])],
  };
};

/** Without a resource, kubectl means a Secret. A ConfigMap is the only other parent that it makes by itself. */
async function findParent(
  cluster: Cluster,
  source: NamedSource,
  signal?: AbortSignal,
): Promise<Found | undefined> {
  const slash = source.name.indexOf("/");
  const name = source.name.slice(slash + 1);
  const types =
    slash < 0 ? [SECRETS, CONFIG_MAPS] : [await typeNamed(cluster, source.name.slice(0, slash), signal)];
  for (const type of types) {
    const live = await cluster.get(
      { type, namespace: type.namespaced ? source.namespace : "", name },
      { signal },
    );
    if (live?.metadata.labels?.[`${PREFIX}/id`] !== undefined) return { type, live };
  }
  return undefined;
}

async function typeNamed(cluster: Cluster, resource: string, signal?: AbortSignal): Promise<ApiType> {
  const type = await lookUpResource(cluster, resource, signal);
  if (type && (isCustomKind(type) || ["Secret", "ConfigMap"].includes(kindKey(type)))) return type;
  throw invalidOption(
    `${JSON.stringify(resource)} is not a resource that can be an ApplySet's parent.`,
    "Write NAME, secrets/NAME, configmaps/NAME or PLURAL.GROUP/NAME.",
  );
}

async function lookUpResource(cluster: Cluster, resource: string, signal?: AbortSignal) {
  const { types } = await cluster.discover({ signal });
  return types.find(
    ({ preferred, group, kind, plural }) =>
      preferred &&
      [plural, kind.toLowerCase()].some((name) => kindKey({ group, kind: name }) === resource.toLowerCase()),
  );
}

function idOf(parent: Resource): string {
  const { name, namespace, kind, group } = refOf(parent);
  return `applyset-${createHash("sha256").update([name, namespace, kind, group].join(".")).digest("base64url")}-v1`;
}

function listAt(parent: Resource, key: string): string[] | undefined {
  return parent.metadata.annotations?.[`${PREFIX}/${key}`]?.split(",").filter(Boolean);
}

async function kindsOf(cluster: Cluster, parent: Resource, signal?: AbortSignal): Promise<GroupKind[]> {
  const split = (text: string) => {
    const [kind = "", ...group] = text.split(".");
    return { kind, group: group.join(".") };
  };
  const kinds = listAt(parent, "contains-group-kinds");
  if (kinds) return kinds.map(split);
  // kubectl 1.27 named resources instead.
  const resources = listAt(parent, "contains-group-resources");
  if (!resources) throw damaged(parent, { tool: "kubectl", why: "it does not say which kinds it contains" });
  return Promise.all(
    resources.map(async (name) => (await lookUpResource(cluster, name, signal)) ?? split(name)),
  );
}

/** Controllers copy labels to what they make, and an Endpoints has no ownerReference to show it. */
function isInherited(live: Resource): boolean {
  const { ownerReferences = [], managedFields = [] } = live.metadata;
  if (ownerReferences.length === 0 && kindOf(live) !== "Endpoints") return false;
  const appliers = managedFields.filter(
    ({ manager, operation }) =>
      manager === "kubectl-client-side-apply" || (manager === "kubectl" && operation === "Apply"),
  );
  return appliers.length === 0;
}

function hasData(parent: Resource): boolean {
  return ["data", "binaryData"].some((field) => Object.keys(objectAt(parent, [field])).length > 0);
}

function parentStays(parent: Resource): Problem {
  const ref = refOf(parent);
  return {
    code: "HELD",
    message: `${formatRef(ref)} is more than the ApplySet's parent, so it is not deleted.`,
    hint: `Remove its label ${PREFIX}/id afterwards, and stop applying with --applyset.`,
    ref,
  };
}
