import type { Api } from "../api.ts";
import { until } from "../until.ts";
import type { Pod } from "./objects.ts";

/** The readiness gate of an `unready` pod, and the annotation that holds the exit code of a `running` one. */
export const RELEASE = "testkit.davit.dev/released";
export const WAIT_FOR_RELEASE = "until [ -s /release/code ]; do sleep 1; done; exit $(cat /release/code)";

const main = { name: "main", image: "registry.k8s.io/e2e-test-images/busybox:1.36.1-1" };
const shell = (script: string) => ({ ...main, command: ["sh", "-c", script] });
const server = shell("sleep 86400");

const specs = {
  ready: { containers: [server] },
  unready: { containers: [server], readinessGates: [{ conditionType: RELEASE }] },
  crashing: { containers: [shell("exit 1")] },
  // No name under .invalid ever resolves.
  unpullable: { containers: [{ ...main, image: "registry.invalid/missing:1" }] },
  unschedulable: { containers: [server], nodeSelector: { "testkit.davit.dev/node": "none" } },
  succeeding: { containers: [shell("exit 0")], restartPolicy: "Never" },
  failing: { containers: [shell("exit 1")], restartPolicy: "Never" },
  running: {
    containers: [{ ...shell(WAIT_FOR_RELEASE), volumeMounts: [{ name: "release", mountPath: "/release" }] }],
    volumes: [
      {
        name: "release",
        downwardAPI: {
          items: [{ path: "code", fieldRef: { fieldPath: `metadata.annotations['${RELEASE}']` } }],
        },
      },
    ],
    restartPolicy: "Never",
  },
};

/** The last three are for Jobs. `unready` and `running` pods stay so until `releasePods`. */
export type PodBehaviour = keyof typeof specs;

interface PodSpecOptions {
  /** What the container prints each time it starts. */
  readonly logs?: readonly string[];
  /** A shell script to run instead of the behaviour's own. */
  readonly script?: string;
}

/** A pod spec that behaves as named, on the simulated node and by the same means on a real one. */
export function podSpec<Behaviour extends PodBehaviour>(behaviour: Behaviour, options: PodSpecOptions = {}) {
  if (!Object.hasOwn(specs, behaviour)) {
    throw new Error(`Unknown pod behaviour "${behaviour}". Use one of ${Object.keys(specs).join(", ")}.`);
  }
  const spec = structuredClone(specs[behaviour]);
  for (const container of spec.containers) {
    if (!("command" in container)) continue;
    container.command[2] = [...(options.logs ?? []).map(echo), options.script ?? container.command[2]].join(
      "; ",
    );
  }
  // A shell that is process 1 ignores SIGTERM, and would hold up every delete for 30 seconds.
  return { ...spec, terminationGracePeriodSeconds: 1 };
}

function echo(line: string): string {
  if (/['\n]/.test(line)) throw new Error("A log line cannot hold a single quote or a line end.");
  return `echo '${line}'`;
}

export interface ReleaseOptions {
  readonly namespace: string;
  readonly labelSelector?: string;
  /** How many held pods to wait for. Defaults to 1. */
  readonly count?: number;
  /** What `running` pods exit with. Defaults to 0. */
  readonly exitCode?: number;
}

const isGated = ({ spec }: Pod) =>
  spec.readinessGates?.some(({ conditionType }) => conditionType === RELEASE);

function isHeld(pod: Pod): boolean {
  if (pod.metadata.deletionTimestamp || pod.status.phase !== "Running") return false;
  if (isGated(pod)) return !pod.status.conditions?.some(({ type }) => type === RELEASE);
  const waits = pod.spec.containers.some(({ command }) => command?.at(-1)?.endsWith(WAIT_FOR_RELEASE));
  return waits && pod.metadata.annotations?.[RELEASE] === undefined;
}

export async function releasePods(api: Api, options: ReleaseOptions): Promise<void> {
  const { namespace, count = 1, exitCode = 0 } = options;
  const pods = await until(`${count} held pod(s) in ${namespace}`, async () => {
    const held = (await api.list<Pod>("v1", "Pod", options)).filter(isHeld);
    return held.length >= count && held;
  });
  const release = (pod: Pod) =>
    isGated(pod)
      ? api.request("PATCH", `/api/v1/namespaces/${namespace}/pods/${pod.metadata.name}/status`, {
          body: { status: { conditions: [{ type: RELEASE, status: "True" }] } },
          contentType: "application/strategic-merge-patch+json",
        })
      : api.patch(pod, { metadata: { annotations: { [RELEASE]: String(exitCode) } } });
  await Promise.all(pods.map(release));
}
