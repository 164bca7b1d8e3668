import type { Cluster } from "@davit/kube";
import type { Predecessor } from "@davit/plan";

/** Where to look for an app's labelled objects. */
export interface SearchOptions {
  /** Where else to look if lists across the cluster are forbidden. */
  readonly namespaces?: readonly string[];
  /** Looks at namespaced kinds only, and only in the known namespaces. */
  readonly onlyNamespaces?: boolean;
  readonly signal?: AbortSignal;
}

/** An owner whose app is to be taken over. */
export interface TakeoverSource extends Omit<SearchOptions, "signal"> {
  readonly tool: "kapp" | "helm" | "mlp" | "applyset" | "flux" | "davit";
  /** Default: the app's. mlp has no names, and an ApplySet's is `[RESOURCE/]NAME`, as for kubectl. */
  readonly name?: string;
  /** Of the owner's record. Default: the app's. */
  readonly namespace?: string;
  /** The label selector of a kapp app that has no record. */
  readonly selector?: string;
  /** Goes on, with a warning, when an API that the app used does not answer. Its objects are left behind. */
  readonly ignoreUnavailable?: boolean;
}

export type NamedSource = TakeoverSource & { readonly name: string; readonly namespace: string };

/** Resolves to undefined if there is no such owner. It never writes. */
export type Reader = (
  cluster: Cluster,
  source: NamedSource,
  options: { readonly signal?: AbortSignal },
) => Promise<Predecessor | undefined>;
