// The fields of built-in kinds that the simulated node reads.
import type { KubeObject } from "../api.ts";

export interface Container {
  readonly name: string;
  readonly image: string;
  readonly command?: readonly string[];
  readonly args?: readonly string[];
  readonly restartPolicy?: string;
  readonly env?: readonly {
    readonly valueFrom?: { readonly secretKeyRef?: ConfigSource; readonly configMapKeyRef?: ConfigSource };
  }[];
  readonly volumeMounts?: readonly { readonly name: string }[];
  readonly envFrom?: readonly { readonly secretRef?: ConfigSource; readonly configMapRef?: ConfigSource }[];
}

/** Any of the ways in which a pod names a Secret or a ConfigMap. */
export interface ConfigSource {
  readonly name?: string;
  readonly secretName?: string;
  readonly optional?: boolean;
  readonly key?: string;
  readonly items?: readonly { readonly key: string }[];
}

interface ConfigSources {
  readonly secret?: ConfigSource;
  readonly configMap?: ConfigSource;
}

interface PodVolume extends ConfigSources {
  readonly name: string;
  readonly persistentVolumeClaim?: { readonly claimName: string };
  readonly projected?: { readonly sources?: readonly ConfigSources[] };
}

export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
  readonly lastTransitionTime?: string;
}

export interface Pod extends KubeObject {
  readonly spec: {
    readonly containers: readonly Container[];
    readonly initContainers?: readonly Container[];
    readonly restartPolicy: string;
    readonly imagePullSecrets?: readonly { readonly name: string }[];
    readonly nodeName?: string;
    readonly nodeSelector?: Readonly<Record<string, string>>;
    readonly schedulingGates?: readonly unknown[];
    readonly readinessGates?: readonly { readonly conditionType: string }[];
    readonly volumes?: readonly PodVolume[];
  };
  readonly status: {
    readonly phase: string;
    readonly podIP?: string;
    readonly startTime?: string;
    readonly conditions?: readonly Condition[];
  };
}

interface Storage {
  readonly storageClassName?: string;
  readonly accessModes: readonly string[];
  readonly volumeMode: string;
}

export interface Claim extends KubeObject {
  readonly spec: Storage & {
    readonly volumeName?: string;
    readonly resources: { readonly requests: { readonly storage: string } };
  };
  readonly status: { readonly phase: string };
}

export interface Volume extends KubeObject {
  readonly spec: Storage & {
    readonly capacity: { readonly storage: string };
    readonly claimRef?: { readonly uid?: string };
    readonly persistentVolumeReclaimPolicy: string;
  };
  readonly status: { readonly phase: string };
}

export interface StorageClass extends KubeObject {
  readonly provisioner: string;
  readonly reclaimPolicy: string;
  readonly volumeBindingMode: string;
}

export interface Service extends KubeObject {
  readonly spec: { readonly type: string; readonly loadBalancerClass?: string };
  readonly status: { readonly loadBalancer?: { readonly ingress?: readonly unknown[] } };
}

export function keyOf({ metadata }: { metadata: { name: string; namespace?: string } }): string {
  return `${metadata.namespace ?? ""}/${metadata.name}`;
}

export function referenceTo({ apiVersion, kind, metadata: { name, namespace, uid } }: KubeObject) {
  return { apiVersion, kind, name, namespace, uid };
}

/** To the second, as the server stores it. */
export function timestamp(ms: number): string {
  return new Date(ms).toISOString().replace(/\.\d+/, "");
}
