import {
  arrayAt,
  firstFew,
  isCustomKind,
  kindOf,
  refOf,
  type Resource,
  stringAt,
  valueAt,
  withoutControls,
} from "@davit/core";
import { type DeleteCheck, hold } from "../hold.ts";

/** A kind whose operator may destroy data when an object of it is deleted. */
interface Operated {
  /** Tests `Kind.group`, or the object where its group does not tell. */
  readonly is: RegExp | ((live: Resource) => boolean);
  /** What deleting the object does, by its live policy. Nothing, if that keeps the data. */
  readonly destroys: (live: Resource) => string | false;
  /** The finalizers that do just this, and so are harmless if the policy keeps the data. */
  readonly finalizers?: RegExp;
}

const spec = (live: Resource, ...path: string[]) => valueAt(live, ["spec", ...path]);
const annotation = (live: Resource, key: string) => stringAt(live.metadata.annotations, [key]);
const hasFinalizer = (live: Resource, pattern: RegExp) =>
  live.metadata.finalizers?.some((name) => pattern.test(name)) ?? false;

const CLOUD = "deletes the cloud resource, since its policy is Delete";
const CROSSPLANE = /^finalizer\.managedresource\.crossplane\.io$/;
const ARGO = /^resources-finalizer\.argocd\.argoproj\.io(?:\/(?:back|fore)ground)?$/;
const ROOK = /\.ceph\.rook\.io$/;

/** Management policies other than the default win over `deletionPolicy`. */
function crossplaneDeletes(live: Resource): boolean {
  const policies = arrayAt(live, ["spec", "managementPolicies"]);
  const isDefault =
    spec(live, "managementPolicies") === undefined || (policies.length === 1 && policies[0] === "*");
  return isDefault
    ? spec(live, "deletionPolicy") !== "Orphan"
    : policies.includes("Delete") || policies.includes("*");
}

/** Where a controller's own settings may keep the data, they cannot be seen, and so do not count. */
const OPERATED: readonly Operated[] = [
  {
    is: (live) =>
      spec(live, "forProvider") !== undefined ||
      hasFinalizer(live, CROSSPLANE) ||
      (/\.(?:crossplane|upbound)\.io$/.test(kindOf(live)) &&
        (spec(live, "deletionPolicy") ?? spec(live, "managementPolicies")) !== undefined),
    destroys: (live) => crossplaneDeletes(live) && CLOUD,
    finalizers: CROSSPLANE,
  },
  {
    is: /^\w+\.[\w-]+\.services\.k8s\.aws$/,
    destroys: (live) => annotation(live, "services.k8s.aws/deletion-policy") !== "retain" && CLOUD,
    finalizers: /^finalizers\.[\w-]+\.services\.k8s\.aws\//,
  },
  {
    is: /^\w+\.(?!(?:customize\.)?core\.)[\w-]+\.cnrm\.cloud\.google\.com$/,
    destroys: (live) => annotation(live, "cnrm.cloud.google.com/deletion-policy") !== "abandon" && CLOUD,
    finalizers: /^cnrm\.cloud\.google\.com\//,
  },
  { is: /^Cluster\.postgresql\.cnpg\.io$/, destroys: () => "deletes the database's claims" },
  {
    is: /^(?:Database|Publication|Subscription)\.postgresql\.cnpg\.io$/,
    destroys: (live) =>
      spec(live, `${live.kind.toLowerCase()}ReclaimPolicy`) === "delete" &&
      `drops the ${live.kind.toLowerCase()}, since its reclaim policy is delete`,
    finalizers: /^cnpg\.io\/delete/,
  },
  {
    is: /^KafkaTopic\.kafka\.strimzi\.io$/,
    destroys: (live) =>
      annotation(live, "strimzi.io/managed") !== "false" && "deletes the topic with its messages",
    finalizers: /^strimzi\.io\/topic-operator$/,
  },
  {
    is: /^Kafka(?:NodePool)?\.kafka\.strimzi\.io$/,
    destroys: (live) =>
      [spec(live, "storage"), spec(live, "kafka", "storage"), spec(live, "zookeeper", "storage")]
        .flatMap((storage) => [storage, ...arrayAt(storage, ["volumes"])])
        .some((storage) => valueAt(storage, ["deleteClaim"]) === true) &&
      "deletes its claims, since deleteClaim is true",
  },
  {
    is: /^Elasticsearch\.elasticsearch\.k8s\.elastic\.co$/,
    destroys: (live) =>
      spec(live, "volumeClaimDeletePolicy") !== "DeleteOnScaledownOnly" &&
      "deletes its claims, since its policy is not DeleteOnScaledownOnly",
  },
  { is: /^postgresql\.acid\.zalan\.do$/, destroys: () => "deletes the database's claims and Secrets" },
  {
    is: /^CephCluster\.ceph\.rook\.io$/,
    destroys: (live) =>
      spec(live, "cleanupPolicy", "confirmation") === "yes-really-destroy-data" &&
      "wipes its disks, since its cleanupPolicy is confirmed",
    finalizers: ROOK,
  },
  {
    is: /^CephFilesystem\.ceph\.rook\.io$/,
    destroys: (live) =>
      spec(live, "preserveFilesystemOnDelete") !== true &&
      "deletes the file system, since preserveFilesystemOnDelete is not set",
    finalizers: ROOK,
  },
  {
    is: /^CephObjectStore\.ceph\.rook\.io$/,
    destroys: (live) =>
      spec(live, "preservePoolsOnDelete") !== true &&
      "deletes its pools, since preservePoolsOnDelete is not set",
    finalizers: ROOK,
  },
  { is: /^CephBlockPool\.ceph\.rook\.io$/, destroys: () => "deletes the pool" },
  {
    is: /^ExternalSecret\.external-secrets\.io$/,
    destroys: (live) =>
      (spec(live, "target", "creationPolicy") ?? "Owner") === "Owner" &&
      "deletes its Secret, since its creationPolicy is Owner",
    finalizers: /^externalsecrets\.external-secrets\.io\//,
  },
  {
    is: /^PushSecret\.external-secrets\.io$/,
    destroys: (live) =>
      spec(live, "deletionPolicy") === "Delete" && "deletes the provider's copy, since its policy is Delete",
    finalizers: /^pushsecret\.externalsecrets\.io\//,
  },
  { is: /^Cluster\.cluster\.x-k8s\.io$/, destroys: () => "destroys the cluster's infrastructure" },
  {
    is: /^Application\.argoproj\.io$/,
    destroys: (live) =>
      hasFinalizer(live, ARGO) && "deletes its objects, since it has the resources finalizer",
    finalizers: ARGO,
  },
  {
    is: /^ApplicationSet\.argoproj\.io$/,
    destroys: (live) =>
      spec(live, "syncPolicy", "preserveResourcesOnDeletion") !== true &&
      "deletes its Applications' objects, since preserveResourcesOnDeletion is not set",
    finalizers: ARGO,
  },
  {
    is: /^Kustomization\.kustomize\.toolkit\.fluxcd\.io$/,
    destroys(live) {
      const policy = spec(live, "deletionPolicy") ?? "MirrorPrune";
      if (spec(live, "suspend") === true || policy === "Orphan") return false;
      if (policy !== "MirrorPrune") return "deletes its objects, since its policy is Delete";
      return spec(live, "prune") === true && "deletes its objects, since prune is true";
    },
  },
  {
    is: /^HelmRelease\.helm\.toolkit\.fluxcd\.io$/,
    destroys: (live) => spec(live, "suspend") !== true && "uninstalls the release, since it is not suspended",
  },
];

/** These only tidy up or guard an order. Flux's kinds that delete more are in the table above. */
const HARMLESS_FINALIZERS = [
  /^(?:foregroundDeletion|orphan)$/,
  /^finalizers\.fluxcd\.io$/,
  /^finalizer\.keda\.sh$/,
  /^gateway-exists-finalizer\.gateway\.networking\.k8s\.io$/,
  /^monitoring\.coreos\.com\/status-cleanup$/,
  /^operator\.grafana\.com\/finalizer$/,
  /^secretstore\.externalsecrets\.io\/finalizer$/,
];

function operatorOf(live: Resource): Operated | undefined {
  if (!isCustomKind(refOf(live))) return undefined;
  return OPERATED.find(({ is }) => (is instanceof RegExp ? is.test(kindOf(live)) : is(live)));
}

export const ownsData: DeleteCheck = ({ live }) => {
  const loss = operatorOf(live)?.destroys(live);
  return loss ? hold("data", `removing it ${loss}`) : undefined;
};

/** A finalizer means that an operator does something on deletion, and nothing tells what. */
export const finalized: DeleteCheck = ({ entry, live }) => {
  const operator = operatorOf(live);
  if (!isCustomKind(entry.ref) || operator?.destroys(live)) return undefined;
  const unknown = (live.metadata.finalizers ?? []).filter(
    (name) => ![operator?.finalizers, ...HARMLESS_FINALIZERS].some((known) => known?.test(name)),
  );
  if (unknown.length === 0) return undefined;
  const names = withoutControls(firstFew(unknown));
  return hold(
    "outside",
    `removing it runs the finalizer ${names}, which may destroy something outside the cluster`,
  );
};
