import type { Api } from "../api.ts";
import type { PodEvent } from "./containers.ts";
import type { ConfigSource, Pod } from "./objects.ts";

/** What a pod cannot start without: a Secret, a ConfigMap, a key or an image. */
export interface Obstacle {
  /** The container that needs it. A volume shows in no container's status. */
  readonly container?: string;
  readonly reason: string;
  readonly message: string;
  readonly events: readonly PodEvent[];
}

type Kind = "Secret" | "ConfigMap";

interface Need {
  readonly kind: Kind;
  readonly source?: ConfigSource;
  readonly volume?: string;
  readonly container?: string;
}

/** Every pod mounts it, and it is in every namespace within moments. */
const ROOT_CERTIFICATE = "kube-root-ca.crt";

/** The first thing that is missing, in the kubelet's words. */
export async function findMissingConfig(api: Api, pod: Pod): Promise<Obstacle | undefined> {
  const { namespace } = pod.metadata;
  for (const { kind, source, volume, container } of needsOf(pod)) {
    const name = source?.name ?? source?.secretName;
    if (!source || !name || source.optional || name === ROOT_CERTIFICATE) continue;
    const object = await api.get<{ data?: object; binaryData?: object }>({
      apiVersion: "v1",
      kind,
      metadata: { name, namespace },
    });
    const keys = source.key === undefined ? (source.items ?? []).map(({ key }) => key) : [source.key];
    const absent = keys.find((key) => !Object.hasOwn({ ...object?.data, ...object?.binaryData }, key));
    if (object && absent === undefined) continue;

    const noKey = container
      ? `couldn't find key ${absent} in ${kind} ${namespace}/${name}`
      : `${kind === "Secret" ? "references non-existent secret" : "configmap references non-existent config"} key: ${absent}`;
    const message = object ? noKey : `${kind.toLowerCase()} "${name}" not found`;
    const event = container
      ? { reason: "Failed", message: `Error: ${message}` }
      : { reason: "FailedMount", message: `MountVolume.SetUp failed for volume "${volume}" : ${message}` };
    return {
      container,
      reason: "CreateContainerConfigError",
      message,
      events: [{ type: "Warning", ...event }],
    };
  }
  return undefined;
}

function needsOf({ spec }: Pod): Need[] {
  const containers = [...(spec.initContainers ?? []), ...spec.containers];
  const both = (
    secret: ConfigSource | undefined,
    configMap: ConfigSource | undefined,
    user: object,
  ): Need[] => [
    { kind: "Secret", source: secret, ...user },
    { kind: "ConfigMap", source: configMap, ...user },
  ];
  // The kubelet sets up only the volumes that a container mounts.
  const mounted = new Set(
    containers.flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name)),
  );
  const volumes = (spec.volumes ?? [])
    .filter(({ name }) => mounted.has(name))
    .flatMap((volume) =>
      [volume, ...(volume.projected?.sources ?? [])].flatMap(({ secret, configMap }) =>
        both(secret, configMap, { volume: volume.name }),
      ),
    );
  const variables = containers.flatMap(({ name: container, envFrom = [], env = [] }) => [
    ...envFrom.flatMap(({ secretRef, configMapRef }) => both(secretRef, configMapRef, { container })),
    ...env.flatMap(({ valueFrom }) =>
      both(valueFrom?.secretKeyRef, valueFrom?.configMapKeyRef, { container }),
    ),
  ]);
  return [...volumes, ...variables];
}
