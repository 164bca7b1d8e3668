import { announcementsOf } from "./announcements.ts";
import { parseJsonOrText, readAll, type Transport } from "./transport.ts";
import { until } from "./until.ts";

/** Names an object. Any manifest is one. */
export interface Ref {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name: string; readonly namespace?: string };
}

export interface Manifest {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: { readonly name?: string; readonly namespace?: string };
}

export interface KubeObject extends Ref {
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly uid: string;
    readonly resourceVersion: string;
    readonly creationTimestamp: string;
    readonly deletionTimestamp?: string;
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
    readonly [field: string]: unknown;
  };
  readonly [field: string]: unknown;
}

/** A small client with plain JSON in and out. An object that names no namespace is in `default`. */
export interface Api {
  /** Undefined if the object, or its kind, is absent. */
  get<T = KubeObject>(ref: Ref): Promise<T | undefined>;
  /** Across all namespaces, unless one is named. */
  list<T = KubeObject>(
    apiVersion: string,
    kind: string,
    options?: { namespace?: string; labelSelector?: string },
  ): Promise<T[]>;
  create<M extends Manifest>(object: M, options?: { manager?: string }): Promise<KubeObject>;
  /** Forced server-side apply. */
  apply<M extends Ref>(object: M, options?: { manager?: string }): Promise<KubeObject>;
  /** A JSON merge patch. */
  patch(ref: Ref, patch: object, options?: { manager?: string; subresource?: string }): Promise<KubeObject>;
  /** Starts a background delete. An object that is already absent is no failure. */
  delete(ref: Ref): Promise<void>;
  /** A string body is sent as it is, any other as JSON. The answer is parsed if it is JSON. */
  request<T = unknown>(
    method: string,
    path: string,
    options?: { body?: unknown; contentType?: string },
  ): Promise<T>;
}

export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly status: number;
  /** The server's Status object, or its text. */
  readonly body: unknown;

  constructor(what: string, { status, body }: { status: number; body: unknown }) {
    const message = typeof body === "string" ? body.trim() : (body as { message?: string } | null)?.message;
    super(`${what}: ${status} ${message}`);
    this.status = status;
    this.body = body;
  }
}

function undefinedIfAbsent(error: unknown): undefined {
  if (error instanceof ApiError && error.status === 404) return undefined;
  throw error;
}

interface ServedKind {
  readonly name: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

const MANAGER = "testkit";
const NEW_KIND_TIMEOUT_MS = 10_000;
const groupPath = (apiVersion: string) => `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;

export function createApi(transport: Transport): Api {
  const request: Api["request"] = async <T>(
    method: string,
    path: string,
    { body, contentType = "application/json" }: { body?: unknown; contentType?: string } = {},
  ) => {
    const response = await transport.send({
      method,
      path,
      headers: { accept: "application/json, */*", "content-type": contentType, "user-agent": MANAGER },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const answer = parseJsonOrText((await readAll(response)).toString());
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new ApiError(`${method} ${path}`, { status, body: answer });
    return answer as T;
  };

  const served = new Map<string, readonly ServedKind[]>();
  const isAnnounced = announcementsOf(transport);

  async function discover({ apiVersion, kind }: Manifest): Promise<ServedKind | undefined> {
    const find = () => served.get(apiVersion)?.find((one) => one.kind === kind && !one.name.includes("/"));
    if (find()) return find();
    const found = await request<{ resources: ServedKind[] }>("GET", groupPath(apiVersion)).catch(
      undefinedIfAbsent,
    );
    served.set(apiVersion, found?.resources ?? []);
    return find();
  }

  /** Waits a little for an unknown kind, since its CRD may have been created just now. */
  async function pathOf(object: Manifest, fallbackNamespace = "default"): Promise<string> {
    const { apiVersion, kind, metadata } = object;
    const { name, namespaced } = await until(
      `${apiVersion} ${kind} to be served`,
      async () => (await isAnnounced(apiVersion, kind)) && discover(object),
      { timeoutMs: NEW_KIND_TIMEOUT_MS },
    );
    const namespace = namespaced && (metadata.namespace || fallbackNamespace);
    return `${groupPath(apiVersion)}/${namespace ? `namespaces/${encodeURIComponent(namespace)}/` : ""}${name}`;
  }

  async function objectPath(ref: Ref): Promise<string> {
    // Without a name this would be the collection, and a delete would take all of it.
    if (!ref.metadata.name) throw new Error(`This ${ref.kind} has no metadata.name.`);
    return `${await pathOf(ref)}/${encodeURIComponent(ref.metadata.name)}`;
  }

  return {
    request,
    async get<T>(ref: Ref) {
      if (!(await discover(ref))) return undefined;
      return request<T>("GET", await objectPath(ref)).catch(undefinedIfAbsent);
    },
    async list<T>(apiVersion: string, kind: string, { namespace = "", labelSelector = "" } = {}) {
      const path = await pathOf({ apiVersion, kind, metadata: { namespace } }, "");
      const query = new URLSearchParams({ labelSelector }).toString();
      const { items } = await request<{ items: T[] }>("GET", `${path}?${query}`);
      // Items of built-in kinds come without these two, and could not be passed back as refs.
      return items.map((item) => ({ apiVersion, kind, ...item }));
    },
    async create(object, { manager } = {}) {
      const query = manager ? `?fieldManager=${encodeURIComponent(manager)}` : "";
      return request("POST", `${await pathOf(object)}${query}`, { body: object });
    },
    async apply(object, { manager = MANAGER } = {}) {
      const path = `${await objectPath(object)}?force=true&fieldManager=${encodeURIComponent(manager)}`;
      return request("PATCH", path, { body: object, contentType: "application/apply-patch+yaml" });
    },
    async patch(ref, patch, { manager = MANAGER, subresource } = {}) {
      const path = `${await objectPath(ref)}${subresource ? `/${subresource}` : ""}`;
      return request("PATCH", `${path}?fieldManager=${encodeURIComponent(manager)}`, {
        body: patch,
        contentType: "application/merge-patch+json",
      });
    },
    async delete(ref) {
      if (!(await discover(ref))) return;
      const body = { propagationPolicy: "Background" };
      await request("DELETE", await objectPath(ref), { body }).catch(undefinedIfAbsent);
    },
  };
}
