import { randomUUID } from "node:crypto";
import {
  arrayAt,
  clusterType,
  type Json,
  kindOf,
  numberAt,
  objectAt,
  parseJson,
  type Refusal,
  type Resource,
  stringAt,
  stringifyJson,
  uidOf,
  unlessForbidden,
  withValue,
} from "@davit/core";
import { ApiError, type Cluster, type Target } from "@davit/kube";
import { FIELD_MANAGER } from "@davit/plan";
import { CLAIMS } from "./api-types.ts";

interface Options {
  readonly target: Target;
  readonly live: Resource;
  readonly signal?: AbortSignal;
}

const DRY_RUN = { fieldManager: FIELD_MANAGER, dryRun: true };
/** A dry run does not reach etcd, which refuses more than this. */
const LARGEST_STORED_BYTES = 1.5 * 1024 * 1024;

/**
 * Why deleting `live` and creating `replacement` might fail half way, or undefined if it is proved not to: a strict
 * dry-run create under the same name fails for that name alone, and a dry-run delete passes.
 */
export async function objectionToReplacement(
  cluster: Cluster,
  replacement: Resource,
  options: Options,
): Promise<Refusal | undefined> {
  const { target, live, signal } = options;
  if (Buffer.byteLength(stringifyJson(replacement)) > LARGEST_STORED_BYTES)
    return objection("it is too large to be stored");
  const probe = kindOf(live) === "Service" ? withoutOwnNodePorts(replacement, live) : replacement;

  const created = await refusalTo(cluster.create(target, probe, { ...DRY_RUN, signal }));
  if (created?.reason !== "AlreadyExists") return created ?? objection("the object is no longer there");
  const unseen = await BLIND_SPOTS.get(kindOf(live))?.(cluster, probe, options);
  return unseen ?? refusalTo(cluster.delete(target, { uid: uidOf(live), dryRun: true, signal }));
}

/** The replacement with the server's defaults, from a dry run under a free name. Undefined if that is refused. */
export async function previewReplacement(
  cluster: Cluster,
  replacement: Resource,
  { target, live, signal }: Options,
): Promise<Resource | undefined> {
  const name = `davit-${randomUUID()}`;
  const renamed = withValue(replacement, ["metadata", "name"], name);
  try {
    const created = await cluster.create({ ...target, name }, renamed, { ...DRY_RUN, signal });
    // A Job's generated labels have the name too, and a uid that will not be the real one.
    return parseJson(
      stringifyJson(created)
        .replaceAll(name, stringifyJson(target.name).slice(1, -1))
        .replaceAll(uidOf(created), uidOf(live)),
    ) as Resource;
  } catch (error) {
    if (error instanceof ApiError) return undefined;
    throw error;
  }
}

/** What a dry run passes and the real create may not. */
const BLIND_SPOTS = new Map([
  ["Service", objectionToAllocations],
  ["StatefulSet.apps", objectionToClaimTemplates],
  ["RoleBinding.rbac.authorization.k8s.io", objectionToLockOut],
  ["ClusterRoleBinding.rbac.authorization.k8s.io", objectionToLockOut],
]);

async function refusalTo(request: Promise<unknown>): Promise<Refusal | undefined> {
  try {
    await request;
    return undefined;
  } catch (error) {
    if (error instanceof ApiError) return error.refusal;
    throw error;
  }
}

function objection(message: string): Refusal {
  return { status: 422, reason: "Invalid", message, causes: [] };
}

function nodePortsOf(service: Resource) {
  const paths = [
    ["spec", "healthCheckNodePort"],
    ...arrayAt(service, ["spec", "ports"]).map((_, index) => ["spec", "ports", index, "nodePort"]),
  ];
  return paths.map((path) => ({ path, port: numberAt(service, path) })).filter(({ port }) => port);
}

/** The live Service's own ports would be refused as taken, which hides every other error. The delete frees them. */
function withoutOwnNodePorts(service: Resource, live: Resource): Resource {
  const own = new Set(nodePortsOf(live).map(({ port }) => port));
  return nodePortsOf(service)
    .filter(({ port }) => own.has(port))
    .reduce((result, { path }) => withValue(result, path, undefined), service);
}

function addressesOf(service: Resource) {
  const all = [stringAt(service, ["spec", "clusterIP"]), ...arrayAt(service, ["spec", "clusterIPs"])];
  return all.filter((address) => address && address !== "None");
}

/** A dry run passes a node port outside the range, and an address that another Service has. */
async function objectionToAllocations(
  cluster: Cluster,
  service: Resource,
  { target, live, signal }: Options,
) {
  if (nodePortsOf(service).length > 0)
    return objection("a dry run cannot check a new node port; set it in a later deploy");
  const addresses = addressesOf(service).filter((address) => !addressesOf(live).includes(address));
  if (addresses.length === 0) return undefined;
  const others = await unlessForbidden(cluster.list(target.type, { signal }));
  if (!others)
    return objection("whether its new cluster IP is free cannot be checked without listing all Services");
  const taken = others.items.some((other) =>
    addressesOf(other).some((address) => addresses.includes(address)),
  );
  return taken ? objection("its new cluster IP belongs to another Service") : undefined;
}

/** Older servers accept any claim template, and only the controller finds that it cannot make the claim. */
async function objectionToClaimTemplates(
  cluster: Cluster,
  statefulSet: Resource,
  { target, signal }: Options,
) {
  const refusals = await Promise.all(
    arrayAt(statefulSet, ["spec", "volumeClaimTemplates"]).map((template) => {
      const name = `davit-${randomUUID()}`;
      const claim = {
        apiVersion: "v1",
        kind: CLAIMS.kind,
        metadata: { name },
        spec: objectAt(template, ["spec"]),
      };
      return refusalTo(cluster.create({ ...target, type: CLAIMS, name }, claim, { dryRun: true, signal }));
    }),
  );
  const complaints = refusals
    .find((refusal) => refusal?.status === 422)
    ?.causes.map(({ field, message }) => `${field}: ${message}`);
  return complaints && objection(`a claim template is invalid: ${complaints.join("; ")}`);
}

const SELF_REVIEWS = clusterType("authentication.k8s.io", "SelfSubjectReview");

/** The dry runs were made with the rights of the binding, which the create would no longer have. */
async function objectionToLockOut(cluster: Cluster, _binding: Resource, { live, signal }: Options) {
  const question = {
    apiVersion: "authentication.k8s.io/v1",
    kind: "SelfSubjectReview",
    metadata: { name: "davit" },
  };
  const review = await cluster.create({ type: SELF_REVIEWS, namespace: "", name: "davit" }, question, {
    dryRun: true,
    signal,
  });
  const groups = arrayAt(review, ["status", "userInfo", "groups"]);
  const isUser = (subject: Json) => {
    const [kind, name, namespace] = ["kind", "name", "namespace"].map((key) => stringAt(subject, [key]));
    if (kind === "Group") return groups.includes(name ?? "");
    const user =
      kind === "User" ? name : `system:serviceaccount:${namespace ?? live.metadata.namespace}:${name}`;
    return user === stringAt(review, ["status", "userInfo", "username"]);
  };
  if (groups.includes("system:masters") || !arrayAt(live, ["subjects"]).some(isUser)) return undefined;
  return objection(
    "it gives this user rights that its replacement may need; add a binding of another name instead",
  );
}
