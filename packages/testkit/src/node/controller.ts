import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { type Api, ApiError, type KubeObject } from "../api.ts";
import type { Transport } from "../transport.ts";
import { keyOf } from "./objects.ts";

export interface NodeContext {
  readonly api: Api;
  readonly transport: Transport;
  readonly signal: AbortSignal;
}

export interface Controller<T> {
  readonly objects: ReadonlyMap<string, T>;
  /** Reconciles the objects that `pick` accepts again, because something that they depend on has changed. */
  revisit(pick: (object: T) => boolean): void;
  /** Resolves once the first list is in, and then follows changes until the signal. */
  start(): Promise<void>;
}

interface ControllerOptions<T> {
  readonly path: string;
  /** May return the milliseconds after which to be called again. A failure is retried. */
  reconcile(object: T): Promise<number | void> | void;
  forget?(object: T): void;
}

const CONCURRENCY = 8;
const RETRY_MS = 1000;
const CONFLICT_RETRY_MS = 50;

/** Watches one kind, and reconciles the latest state of each object, never twice at once. */
export function createController<T extends KubeObject>(
  { api, transport, signal }: NodeContext,
  options: ControllerOptions<T>,
): Controller<T> {
  const objects = new Map<string, T>();
  const queued = new Set<string>();
  const running = new Set<string>();
  const timers = new Map<string, NodeJS.Timeout>();

  function enqueue(key: string) {
    queued.add(key);
    dispatch();
  }

  function dispatch() {
    for (const key of queued) {
      if (running.size >= CONCURRENCY || signal.aborted) return;
      if (running.has(key)) continue;
      queued.delete(key);
      running.add(key);
      void work(key).then(() => {
        running.delete(key);
        dispatch();
      });
    }
  }

  async function work(key: string) {
    clearTimeout(timers.get(key));
    timers.delete(key);
    const object = objects.get(key);
    let againMs: number | void;
    try {
      againMs = object && (await options.reconcile(object));
    } catch (error) {
      againMs = error instanceof ApiError && error.status === 409 ? CONFLICT_RETRY_MS : RETRY_MS;
    }
    if (typeof againMs === "number") timers.set(key, setTimeout(enqueue, againMs, key).unref());
  }

  function drop(object: T) {
    objects.delete(keyOf(object));
    options.forget?.(object);
  }

  async function list(): Promise<string> {
    const { apiVersion, kind, metadata, items } = await api.request<KubeObject & { items: T[] }>(
      "GET",
      options.path,
    );
    const uids = new Set(items.map((item) => item.metadata.uid));
    for (const object of objects.values()) if (!uids.has(object.metadata.uid)) drop(object);
    for (const item of items) store({ ...item, apiVersion, kind: kind.replace(/List$/, "") });
    for (const key of objects.keys()) enqueue(key);
    return metadata.resourceVersion;
  }

  async function watch(resourceVersion: string) {
    const path = `${options.path}?watch=true&resourceVersion=${resourceVersion}`;
    const input = await transport.send({ method: "GET", path, signal });
    try {
      for await (const line of createInterface({ input })) {
        const { type, object } = JSON.parse(line) as { type?: string; object: T };
        if (type === "DELETED") drop(object);
        else if (type === "ADDED" || type === "MODIFIED") enqueue(store(object));
        else return;
      }
    } finally {
      input.destroy();
    }
  }

  function store(object: T): string {
    objects.set(keyOf(object), object);
    return keyOf(object);
  }

  /** However a watch ends, a new list makes up for what it missed. */
  async function follow(first: string) {
    await watch(first).catch(() => {});
    while (!signal.aborted) {
      await sleep(100, undefined, { signal })
        .then(list)
        .then(watch)
        .catch(() => {});
    }
  }

  return {
    objects,
    revisit(pick) {
      for (const [key, object] of objects) if (pick(object)) enqueue(key);
    },
    start: async () => void follow(await list()),
  };
}
