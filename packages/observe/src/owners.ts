import {
  cached,
  DavitError,
  formatRef,
  gather,
  hasCode,
  isCustomKind,
  kindOf,
  type OwnerReference,
  refOf,
  refusalOf,
  type Resource,
  splitApiVersion,
  typeLookup,
  uidOf,
} from "@davit/core";
import { ApiError, type Cluster } from "@davit/kube";
import { ownersOf } from "@davit/plan/internal";
import { isFullyListed, type Try, unlessKindGone } from "./discovery.ts";

/** Null if it is proven gone. */
type Reading = Resource | null | "forbidden" | "unavailable";

/** Follows ownerReferences upwards, reading each owner once. */
export class Owners {
  readonly found = new Map<string, Resource | null>();
  /** By uid, the kind of each owner whose API does not answer. */
  readonly unavailable = new Map<string, string>();
  /** What was found, with what was given. */
  readonly known: Map<string, Resource | null>;
  readonly #cluster: Cluster;
  readonly #options: Try;
  readonly #lookUp: ReturnType<typeof typeLookup>;
  readonly #asked: Set<string>;
  readonly #listedGroups = new Map<string, Promise<boolean>>();

  constructor(cluster: Cluster, known: readonly Resource[], options: Try) {
    this.#cluster = cluster;
    this.#options = options;
    this.#lookUp = typeLookup(options.served);
    this.known = new Map(known.map((object) => [uidOf(object), object]));
    this.#asked = new Set(this.known.keys());
  }

  async follow(dependents: readonly Resource[]): Promise<void> {
    await gather(dependents.filter((one) => ownersOf(one).length > 0).map((one) => this.#climb(one)));
  }

  async #climb(dependent: Resource): Promise<void> {
    for (const reference of ownersOf(dependent)) {
      const { uid, kind } = reference;
      if (this.#asked.has(uid)) continue;
      this.#asked.add(uid);
      const reading = await this.#read(reference, dependent);
      if (reading === "unavailable") this.unavailable.set(uid, kind);
      if (typeof reading === "string") continue;
      const owner = reading && uidOf(reading) === uid ? reading : null;
      for (const map of [this.found, this.known]) map.set(uid, owner);
      if (owner && kindOf(owner) !== "Pod") await this.#climb(owner);
    }
  }

  async #read({ apiVersion, kind, name }: OwnerReference, dependent: Resource): Promise<Reading> {
    const { isLastTry, signal } = this.#options;
    const type = this.#lookUp({ group: splitApiVersion(apiVersion).group, kind });
    if (!type) {
      if (await this.#isListed(apiVersion)) return null;
      if (isLastTry) return "unavailable";
      // Its CRD may be coming or going this very moment.
      throw new DavitError({ code: "API_UNAVAILABLE", message: `${kind} is not served.` });
    }
    const namespace = type.namespaced ? dependent.metadata.namespace : "";
    // The garbage collector does not follow a cluster-scoped object's reference into a namespace either.
    if (namespace === undefined) return "forbidden";
    try {
      const reading = this.#cluster.get({ type, namespace, name }, { signal });
      return (await unlessKindGone(this.#cluster, type, reading, signal)) ?? null;
    } catch (cause) {
      if (refusalOf(cause)?.status === 403) return "forbidden";
      if (!(cause instanceof DavitError) || !(cause instanceof ApiError || hasCode(cause, "API_UNAVAILABLE")))
        throw cause;
      if (isCustomKind(type)) {
        if (hasCode(cause, "API_UNAVAILABLE") && !isLastTry) throw cause;
        return "unavailable";
      }
      const owner = `${kind}/${name}, the owner of ${formatRef(refOf(dependent))},`;
      const message = `Cannot tell what a delete would take along: ${owner} cannot be read: ${cause.message}`;
      const hint = cause.problems[0]?.hint ?? "Try again once its API answers.";
      throw new DavitError({ code: cause.code, message, hint }, { cause });
    }
  }

  #isListed(apiVersion: string): Promise<boolean> {
    const ask = () => isFullyListed(this.#cluster, splitApiVersion(apiVersion), this.#options);
    return cached(this.#listedGroups, apiVersion, ask);
  }
}
