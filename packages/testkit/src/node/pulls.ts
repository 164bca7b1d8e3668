import type { Api } from "../api.ts";
import type { Obstacle } from "./config.ts";
import type { Pod } from "./objects.ts";

/** The kubelet's longest back-off, a hundred times as fast. */
export const PULL_BACK_OFF_MS = 3000;

/** The first image that cannot be pulled now. As on kubelets before 1.32, only the event says why. */
export async function findFailedPull(api: Api, pod: Pod, attempt: number): Promise<Obstacle | undefined> {
  for (const { name, image } of [...(pod.spec.initContainers ?? []), ...pod.spec.containers]) {
    const cause = await causeOf(api, pod, image, attempt);
    if (cause === undefined) continue;
    const message = `Back-off pulling image "${image}"`;
    const events = [
      { type: "Warning", reason: "Failed", message: `Failed to pull image "${image}": ${cause}` },
      { type: "Warning", reason: "Failed", message: "Error: ErrImagePull" },
      { type: "Normal", reason: "BackOff", message },
      { type: "Warning", reason: "Failed", message: "Error: ImagePullBackOff" },
    ] as const;
    return { container: name, reason: "ImagePullBackOff", message, events };
  }
  return undefined;
}

async function causeOf(api: Api, { metadata, spec }: Pod, image: string, attempt: number) {
  const [, host = ""] = /^([^/:]+)(?::\d+)?\//.exec(image) ?? [];
  if (host.endsWith(".invalid")) return "no such host";
  if (host === "busy.test" && attempt === 0) return "unexpected status: 429 Too Many Requests";
  if (host === "slow.test" && attempt === 0) return "dial tcp 192.0.2.1:443: i/o timeout";
  if (host !== "private.test") return undefined;
  for (const { name } of spec.imagePullSecrets ?? []) {
    const ref = { apiVersion: "v1", kind: "Secret", metadata: { name, namespace: metadata.namespace } };
    const secret = await api.get<{ data?: Record<string, string> }>(ref);
    if (secret && !Object.values(secret.data ?? {}).some((value) => atob(value).includes("expired")))
      return undefined;
  }
  return "unexpected status: 401 Unauthorized";
}
