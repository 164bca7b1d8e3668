// The controller manager binds claims to volumes. This adds the parts of a provisioner and of the scheduler.
import { createController, type NodeContext } from "./controller.ts";
import { type Claim, keyOf, type Pod, referenceTo, type StorageClass, type Volume } from "./objects.ts";
import { NODE_NAME } from "./pods.ts";

const SELECTED_NODE = "volume.kubernetes.io/selected-node";
/** Set by the controller manager once it has found no volume, and wants one made. */
const PROVISIONER = "volume.kubernetes.io/storage-provisioner";
const PROVISIONED_BY = "pv.kubernetes.io/provisioned-by";

export const DEFAULT_CLASS = {
  apiVersion: "storage.k8s.io/v1",
  kind: "StorageClass",
  metadata: { name: "standard", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
  provisioner: "testkit.davit.dev/simulated",
};

export function createStorage(context: NodeContext, { onChange }: { onChange: () => void }) {
  const { api } = context;
  const isPending = ({ status }: Claim) => status.phase === "Pending";

  const claims = createController<Claim>(context, {
    path: "/api/v1/persistentvolumeclaims",
    async reconcile(claim) {
      onChange();
      const wantsVolume = isPending(claim) && claim.metadata.annotations?.[PROVISIONER];
      if (wantsVolume && !claim.metadata.deletionTimestamp) await provision(claim);
    },
  });
  const classes = createController<StorageClass>(context, {
    path: "/apis/storage.k8s.io/v1/storageclasses",
    reconcile() {
      onChange();
      claims.revisit(isPending);
    },
  });
  const volumes = createController<Volume>(context, {
    path: "/api/v1/persistentvolumes",
    async reconcile(volume) {
      const { metadata, spec, status } = volume;
      if (status.phase === "Available") onChange();
      const isOurs = metadata.annotations?.[PROVISIONED_BY] && !metadata.deletionTimestamp;
      const isSpent = status.phase === "Released" && spec.persistentVolumeReclaimPolicy === "Delete";
      if (isOurs && isSpent) await api.delete(volume);
    },
  });

  const classOf = (claim: Claim) => classes.objects.get(`/${classNameOf(claim)}`);
  const hasVolume = ({ metadata }: Claim) =>
    [...volumes.objects.values()].some(({ spec }) => spec.claimRef?.uid === metadata.uid);

  async function provision(claim: Claim) {
    const storageClass = classOf(claim);
    if (!storageClass || hasVolume(claim)) return;
    const storageClassName = classNameOf(claim);
    const { accessModes, volumeMode, resources } = claim.spec;
    const name = `pvc-${claim.metadata.uid}`;
    await api.create({
      apiVersion: "v1",
      kind: "PersistentVolume",
      metadata: { name, annotations: { [PROVISIONED_BY]: storageClass.provisioner } },
      spec: {
        storageClassName,
        accessModes,
        volumeMode,
        capacity: { storage: resources.requests.storage },
        claimRef: referenceTo(claim),
        persistentVolumeReclaimPolicy: storageClass.reclaimPolicy,
        csi: { driver: "testkit.davit.dev", volumeHandle: name },
      },
    });
  }

  /** Gives a claim that waited for its first consumer a free volume, or has one made. */
  async function consume(claim: Claim, { provisioner }: StorageClass) {
    if (hasVolume(claim) || claim.metadata.annotations?.[SELECTED_NODE]) return;
    const free = [...volumes.objects.values()].find((volume) => suits(volume, claim));
    if (free) {
      const metadata = { resourceVersion: free.metadata.resourceVersion };
      await api.patch(free, { metadata, spec: { claimRef: referenceTo(claim) } });
    } else if (provisioner !== "kubernetes.io/no-provisioner") {
      await api.patch(claim, { metadata: { annotations: { [SELECTED_NODE]: NODE_NAME } } });
    }
  }

  async function prepareClaims(pod: Pod): Promise<string | undefined> {
    let obstacle: string | undefined;
    for (const { persistentVolumeClaim } of pod.spec.volumes ?? []) {
      if (!persistentVolumeClaim) continue;
      const name = persistentVolumeClaim.claimName;
      const claim = claims.objects.get(keyOf({ metadata: { name, namespace: pod.metadata.namespace } }));
      if (!claim) return `persistentvolumeclaim "${name}" not found`;
      if (claim.status.phase === "Bound") continue;
      const storageClass = classOf(claim);
      if (storageClass?.volumeBindingMode === "WaitForFirstConsumer") await consume(claim, storageClass);
      obstacle = "pod has unbound PersistentVolumeClaims";
    }
    return obstacle;
  }

  return { controllers: [classes, volumes, claims], prepareClaims };
}

const classNameOf = ({ metadata, spec }: Claim) =>
  metadata.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec.storageClassName;

function suits({ spec, status }: Volume, claim: Claim): boolean {
  return (
    status.phase === "Available" &&
    !spec.claimRef &&
    spec.storageClassName === classNameOf(claim) &&
    spec.volumeMode === claim.spec.volumeMode &&
    claim.spec.accessModes.every((mode) => spec.accessModes.includes(mode)) &&
    bytes(spec.capacity.storage) >= bytes(claim.spec.resources.requests.storage)
  );
}

function bytes(quantity: string): number {
  const [, amount, prefix, binary] = /^([\d.]+)([KMGTPE])(i?)$/i.exec(quantity) ?? [];
  if (!prefix) return Number(quantity);
  return Number(amount) * (binary ? 1024 : 1000) ** ("KMGTPE".indexOf(prefix.toUpperCase()) + 1);
}
