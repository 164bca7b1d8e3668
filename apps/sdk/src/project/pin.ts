import { DavitError } from "@davit/core";
import type { Pin } from "@davit/project";
import { replaceFile } from "../saved-plan/files.ts";
import { inEach } from "./clusters.ts";
import {
  checkDistinct,
  connectTo,
  describePins,
  pinOf,
  pinsOn,
  placeOf,
  type ProjectOptions,
  readProject,
  uidsIn,
} from "./connect.ts";
import { isSameCluster } from "./identity.ts";

export interface PinOptions extends ProjectOptions {
  /** Asked before a pin is replaced by a cluster that another environment has. Without it, that is done. */
  readonly confirm?: (doubts: readonly string[]) => boolean | Promise<boolean>;
}

export interface PinResult {
  /** The lock file. */
  readonly file: string;
  readonly environment: string;
  readonly clusters: readonly {
    readonly name: string;
    readonly context?: string;
    readonly server: string;
    readonly outcome: "new" | "unchanged" | "replaced";
    /** The other environments that are pinned to it. */
    readonly sharedWith: readonly string[];
  }[];
}

/** Writes the identity of each cluster of an environment to the lock file. It writes nothing to a cluster. */
export async function pin(options: PinOptions): Promise<PinResult> {
  const { signal, confirm } = options;
  const { environment, pins, lock } = await readProject(options);
  const others = pins.filter((one) => one.environment !== environment.name);
  const targets = await connectTo(environment, pins, options, { isChecked: false });
  const found = await inEach(targets, async (target) => {
    const { cluster, namespace } = target;
    const [uids, shared] = await Promise.all([
      uidsIn(cluster, namespace, signal),
      pinsOn(cluster, others, signal),
    ]);
    if (Object.keys(uids).length === 0) {
      throw new DavitError({
        code: "FORBIDDEN",
        message: `${placeOf(cluster)} shows this user nothing to know the cluster by.`,
        hint: `Namespace ${namespace} must exist, and the user must be able to get its ConfigMaps.`,
      });
    }
    const old = pinOf(pins, environment, target);
    const isSame = old && isSameCluster(old.uids, uids);
    const outcome = !old ? "new" : isSame ? "unchanged" : "replaced";
    // Someone with wider rights may have pinned it, and a colleague may reach it at another address.
    const kept = isSame && old.namespace === namespace ? old.uids : {};
    return {
      ...target,
      uids: { ...kept, ...uids },
      shared,
      outcome,
      server: isSame ? old.server : cluster.server,
    } as const;
  }).finally(() => targets.forEach(({ cluster }) => cluster.close()));
  checkDistinct(found);

  const doubts = found
    .filter(({ outcome, shared }) => outcome === "replaced" && shared.length > 0)
    .map(
      ({ name, cluster, shared }) =>
        `${placeOf(cluster)} is pinned to ${describePins(shared)}, and ${name} was another cluster until now.`,
    );
  if (confirm && doubts.length > 0 && !(await confirm(doubts)))
    throw new DavitError({
      code: "NOT_CONFIRMED",
      message: `${doubts.join(" ")} Nothing was pinned.`,
      hint: "Check the context. If it is right, pass --yes.",
    });

  const own = found.map(
    ({ name, namespace, server, uids }): Pin => ({
      environment: environment.name,
      cluster: name,
      server,
      namespace,
      uids,
    }),
  );
  const { formatPins } = await import("@davit/project");
  // A cluster that has left the file may still have apps. Its pin only goes if it has merely got another name.
  const dropped = pins.filter(
    (old) =>
      old.environment === environment.name &&
      !own.some(({ cluster, uids }) => cluster === old.cluster || isSameCluster(old.uids, uids)),
  );
  const text = formatPins([...others, ...own, ...dropped]);
  if (text !== formatPins(pins)) await replaceFile(lock, text);
  return {
    file: lock,
    environment: environment.name,
    clusters: found.map(({ name, cluster: { context, server }, outcome, shared }) => ({
      name,
      context,
      server,
      outcome,
      sharedWith: [...new Set(shared.map((one) => one.environment))],
    })),
  };
}
