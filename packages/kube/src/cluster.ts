import type { ApiType, Json, Resource } from "@davit/core";

/** Where one object lives. A cluster-scoped object has namespace `""`. */
export interface Target {
  readonly type: ApiType;
  readonly namespace: string;
  readonly name: string;
}

export interface DiscoveredType extends ApiType {
  readonly verbs: readonly string[];
  /** It has the subresource `status`. */
  readonly hasStatus?: boolean;
  /** True for exactly one version of each group and kind. */
  readonly preferred: boolean;
}

export interface Discovery {
  /** Without subresources. */
  readonly types: readonly DiscoveredType[];
  /** Group versions that are stale or failing: their kinds are unknown, not absent. */
  readonly unavailable: readonly { readonly group: string; readonly version: string }[];
}

export interface Abortable {
  readonly signal?: AbortSignal;
}

export interface Selection {
  /** Default, or `""`: every namespace. */
  readonly namespace?: string;
  /** An empty selector is refused, since the server would match everything. */
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
}

export interface ListOptions extends Selection, Abortable {
  readonly metadataOnly?: boolean;
}

export interface WatchOptions extends Selection {
  /** From a list or an object. Changes after it are reported. */
  readonly resourceVersion: string;
  readonly signal: AbortSignal;
  /** Told when the server has accepted the watch, and when its stream has ended and is yet to be resumed. */
  readonly onConnection?: (isOpen: boolean) => void;
}

/** An object that stops matching the selector also arrives as `DELETED`. */
export interface WatchEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED";
  readonly object: Resource;
}

export interface RequestOptions extends Abortable {
  /** Does not queue behind other requests. For the few that cannot wait, such as a lock's renewal. */
  readonly urgent?: boolean;
  /** Each attempt, a retry too, is sent only once this has resolved. */
  readonly beforeAttempt?: () => Promise<void>;
}

export interface WriteOptions extends RequestOptions {
  readonly fieldManager?: string;
  readonly dryRun?: boolean;
}

export interface DeleteOptions extends RequestOptions {
  /** Only the object with this uid is deleted; any other gives 409. */
  readonly uid: string;
  readonly resourceVersion?: string;
  /** Default: `Background`, also for kinds whose own default is to orphan. */
  readonly propagation?: "Background" | "Foreground" | "Orphan";
  readonly dryRun?: boolean;
}

export interface LogOptions extends Abortable {
  /** May be left out if the pod has only one. */
  readonly container?: string;
  /** Goes on until the container ends. */
  readonly follow?: boolean;
  /** Start this many lines before the end. Default: at the beginning. */
  readonly tailLines?: number;
  /** RFC 3339. The server drops fractions of a second. */
  readonly sinceTime?: string;
  /** The run before the last restart. */
  readonly previous?: boolean;
  /** Starts each line with its time and a space. */
  readonly timestamps?: boolean;
}

export interface Column {
  readonly name: string;
  /** Such as `string` or `integer`. */
  readonly type: string;
  readonly description: string;
  /** Missing if the object lacks the field. */
  readonly value?: Json;
}

/** Who the server takes the caller for, after impersonation. */
export interface UserInfo {
  readonly username: string;
  readonly uid?: string;
  readonly groups: readonly string[];
}

/**
 * A refusal rejects with `ApiError`, a network failure with `UNREACHABLE`, an abort with the signal's reason.
 * Writes are retried like reads, so a write whose answer was lost can be refused because of its own first attempt.
 */
export interface Cluster {
  readonly server: string;
  readonly context: string | undefined;
  /** The default namespace, as kubectl resolves it. */
  readonly namespace: string;
  /** Whether the credentials come from a program, which may ask the user to sign in. */
  readonly hasPlugin?: boolean;
  /** Cached in memory. A refresh sees the cluster as it was at some moment after the call. */
  discover(options?: Abortable & { readonly refresh?: boolean }): Promise<Discovery>;
  /** `undefined` only for the server's own NotFound about this very object. Any other 404 rejects. */
  get(target: Target, options?: RequestOptions): Promise<Resource | undefined>;
  /** What `kubectl get` shows of an object. There are none if it is absent. */
  columns(target: Target, options?: Abortable): Promise<Column[]>;
  /** Every page. Items have the type's `apiVersion` and `kind`. */
  list(type: ApiType, options?: ListOptions): Promise<{ items: Resource[]; resourceVersion: string }>;
  /** Resumes after a cut, throws a 410 `ApiError` once the version has expired, and ends on abort or close. */
  watch(type: ApiType, options: WatchOptions): AsyncIterable<WatchEvent>;
  /** Server-side apply. Like every write, it refuses unknown fields. */
  apply(
    target: Target,
    resource: Resource,
    options: WriteOptions & { readonly fieldManager: string; readonly force: boolean },
  ): Promise<Resource>;
  create(target: Target, resource: Resource, options?: WriteOptions): Promise<Resource>;
  replace(target: Target, resource: Resource, options?: WriteOptions): Promise<Resource>;
  patch(
    target: Target,
    patch: Json,
    options: WriteOptions & { readonly type: "merge" | "json" },
  ): Promise<Resource>;
  /** The object if it lingers for finalizers or a grace period; `undefined` if it is gone, or already was. */
  delete(target: Target, options: DeleteOptions): Promise<Resource | undefined>;
  /** A container's lines, without their line ends and cut at 16,384 characters. Ends on abort or close. */
  logs(pod: Pick<Target, "namespace" | "name">, options?: LogOptions): AsyncIterable<string>;
  /** `undefined` if the server does not say: before Kubernetes 1.28, or without the right to ask. */
  whoAmI(options?: Abortable): Promise<UserInfo | undefined>;
  /** What the server gives at `/version`. */
  version(options?: Abortable): Promise<Json>;
  /** Ends every request, watch and connection. An idle cluster does not keep the process alive. */
  close(): void;
}
