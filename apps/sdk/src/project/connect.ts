import { existsSync } from "node:fs";
import { DavitError, formatRef, invalidOption, type Problem, type StringMap } from "@davit/core";
import type { Cluster } from "@davit/kube";
import type { Environment, Pin } from "@davit/project";
import { inEach } from "./clusters.ts";
import { connectAll, type ProjectConnectionOptions } from "./contexts.ts";
import { droppedClusters } from "./dropped.ts";
import { identityOf, isSameCluster } from "./identity.ts";
import type { Project } from "./types.ts";

export interface ProjectOptions extends ProjectConnectionOptions {
  readonly environment: string;
  /** The project's file, or its folder. The default is `davit.yaml` in the working directory. */
  readonly project?: string;
  /** Values that replace those of the file's variables. */
  readonly variables?: StringMap;
}

/** Reads a project's file, and connects to the clusters of one environment. Rejects unless each is the one that it is pinned to. */
export async function connectProject(options: ProjectOptions): Promise<Project> {
  const { environment, pins, lock } = await readProject(options);
  const { project: name, name: own, shortLived } = environment;
  const unpinned = shortLived ? [] : environment.clusters.filter((one) => !pinOf(pins, environment, one));
  if (unpinned.length > 0) {
    const which =
      unpinned.length < environment.clusters.length
        ? `Cluster ${unpinned[0]?.name} of environment`
        : "Environment";
    throw new DavitError({
      code: "NOT_PINNED",
      message: `${which} ${own} is not pinned, so nothing shows that a context leads to the right cluster.`,
      hint: `Run davit pin -e ${own}, and commit ${lock}. If its clusters come and go, give it shortLived: true.`,
    });
  }
  const targets = await connectTo(environment, pins, options);
  const close = () => targets.forEach(({ cluster }) => cluster.close());
  try {
    checkDistinct(
      await inEach(targets, async (target) => ({
        ...target,
        uids: await checkPin(target, { environment, pins, signal: options.signal }),
      })),
    );
  } catch (error) {
    close();
    throw error;
  }
  const clusters = targets.map(({ name: cluster, step, namespace, apps, ...rest }) => ({
    name: cluster,
    step,
    apps,
    cluster: rest.cluster,
    group: { namespace, name, environment: own },
  }));
  return { name, environment: own, clusters, warnings: droppedClusters(pins, environment, lock), close };
}

export async function readProject({ environment: name, project = ".", variables, signal }: ProjectOptions) {
  if (typeof name !== "string" || name === "") throw invalidOption("No environment was named.");
  // Most runs have no project, so its parser is loaded late.
  const { lockFileOf, projectFileIn, readEnvironment, readPins } = await import("@davit/project");
  const file = projectFileIn(project);
  if (!existsSync(file))
    throw new DavitError({
      code: "UNREADABLE_INPUT",
      message: `There is no ${file}.`,
      hint: "Run this in the project's folder, or name its file with --project.",
    });
  const [environment, lock] = [await readEnvironment(file, name, { signal, variables }), lockFileOf(file)];
  return { environment, lock, pins: await readPins(lock) };
}

export const pinOf = (pins: readonly Pin[], environment: Environment, { name }: { readonly name: string }) =>
  pins.find((pin) => pin.environment === environment.name && pin.cluster === name);

export function connectTo(
  environment: Environment,
  pins: readonly Pin[],
  options: ProjectConnectionOptions,
  { isChecked = true } = {},
) {
  const wanted = environment.clusters.map((one) => {
    const pin = pinOf(pins, environment, one);
    return { ...one, server: pin?.server, isChecked: isChecked && pin !== undefined };
  });
  return connectAll(wanted, options);
}

export const uidsIn = (cluster: Cluster, namespace: string, signal?: AbortSignal) =>
  identityOf(cluster, namespace, { keyOf: formatRef, signal });

/** The pins that are this cluster's. */
export async function pinsOn(cluster: Cluster, pins: readonly Pin[], signal?: AbortSignal): Promise<Pin[]> {
  const namespaces = [...new Set(pins.map(({ namespace }) => namespace))];
  const uids = new Map(
    await Promise.all(namespaces.map(async (one) => [one, await uidsIn(cluster, one, signal)] as const)),
  );
  return pins.filter((pin) => isSameCluster(pin.uids, uids.get(pin.namespace) ?? {}));
}

export function describePins(pins: readonly Pin[]): string {
  return pins
    .map(
      ({ environment, cluster }) =>
        `environment ${environment}${cluster === environment ? "" : ` (as ${cluster})`}`,
    )
    .join(" and ");
}

export const placeOf = ({ context, server }: Cluster) =>
  context ? `Context ${context} (${server})` : `The server ${server}`;

/** Resolves to the cluster's uids. A short-lived environment may use any cluster that no other is pinned to. */
async function checkPin(
  target: { name: string; namespace: string; cluster: Cluster },
  { environment, pins, signal }: { environment: Environment; pins: readonly Pin[]; signal?: AbortSignal },
): Promise<StringMap> {
  const { name, cluster } = target;
  const pin = pinOf(pins, environment, target);
  const uids = await uidsIn(cluster, (pin ?? target).namespace, signal);
  const isSame = pin && isSameCluster(pin.uids, uids);
  if (isSame) return uids;
  const others = await pinsOn(
    cluster,
    pins.filter((other) => other !== pin),
    signal,
  );
  if (environment.shortLived && others.length === 0) return uids;

  const again = `davit pin -e ${environment.name}`;
  const choose = `Choose the right context with --context${environment.clusters.length > 1 ? ` ${name}=CONTEXT` : ""}.`;
  const whose =
    others.length > 0 ? `It is pinned to ${describePins(others)}.` : "No environment is pinned to it.";
  const pinned = `${environment.clusters.length > 1 ? `${name} of ` : ""}environment ${environment.name}`;
  const problem: Pick<Problem, "message" | "hint"> = !pin
    ? {
        message: `${placeOf(cluster)} is not for the short-lived environment ${environment.name}. ${whose}`,
        hint: `${choose} To share the cluster, run: ${again}`,
      }
    : isSame === false || others.length > 0
      ? {
          message: `${placeOf(cluster)} is not the cluster that ${pinned} is pinned to. ${whose}`,
          hint: `${choose} If the cluster was built anew, run: ${again}`,
        }
      : {
          message: `${placeOf(cluster)} cannot be shown to be the cluster that ${pinned} is pinned to: this user finds none of ${Object.keys(pin.uids).join(", ")}.`,
          hint: `${choose} If it is the right one, run this again now that namespace ${target.namespace} exists: ${again}`,
        };
  throw new DavitError({ code: "WRONG_CLUSTER", ...problem });
}

/** Two entries on one cluster would share one record, and prune each other's apps. */
export function checkDistinct(
  clusters: readonly { name: string; uids: StringMap; cluster: Cluster }[],
): void {
  for (const [index, one] of clusters.entries()) {
    const twin = clusters
      .slice(0, index)
      .find((other) => isSameCluster(other.uids, one.uids) ?? other.cluster.server === one.cluster.server);
    const message = `The clusters ${twin?.name} and ${one.name} are the same cluster.`;
    if (twin)
      throw new DavitError({
        code: "WRONG_CLUSTER",
        message,
        hint: "Check their contexts. To deploy twice to one cluster, use two environments.",
      });
  }
}
