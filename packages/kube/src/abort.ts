interface Subscription {
  readonly callbacks: Set<() => void>;
  readonly listener: () => void;
}

const subscriptions = new WeakMap<AbortSignal, Subscription>();

/**
 * Calls back on abort, or at once if the signal has aborted, and returns a function that unsubscribes. Thousands of
 * requests may share a signal. They also share one listener, since Node's list is slow and warns past ten.
 */
export function onAbort(signal: AbortSignal | undefined, callback: () => void): () => void {
  if (signal?.aborted) callback();
  if (!signal || signal.aborted) return () => {};
  const { callbacks, listener } = subscriptions.get(signal) ?? subscribe(signal);
  callbacks.add(callback);
  return () => {
    if (!callbacks.delete(callback) || callbacks.size > 0) return;
    signal.removeEventListener("abort", listener);
    subscriptions.delete(signal);
  };
}

function subscribe(signal: AbortSignal): Subscription {
  const callbacks = new Set<() => void>();
  const listener = () => {
    for (const callback of callbacks) callback();
  };
  signal.addEventListener("abort", listener);
  subscriptions.set(signal, { callbacks, listener });
  return { callbacks, listener };
}

/** Aborts the controller with the reason of the first signal that aborts, until the result is called. */
export function follow(controller: AbortController, ...signals: (AbortSignal | undefined)[]): () => void {
  const stops = signals.map((signal) => onAbort(signal, () => controller.abort(signal?.reason)));
  return () => {
    for (const stop of stops) stop();
  };
}

/** Yields from a stream, and ends without an error when a signal aborts. The stream's signal aborts at any end. */
export async function* untilAborted<T>(
  signals: readonly (AbortSignal | undefined)[],
  open: (signal: AbortSignal) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const controller = new AbortController();
  const unfollow = follow(controller, ...signals);
  try {
    for await (const item of open(controller.signal)) {
      if (controller.signal.aborted) return;
      yield item;
    }
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  } finally {
    unfollow();
    controller.abort();
  }
}

/** Stops waiting on abort. The work goes on, since others may be waiting for it too. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = onAbort(signal, () => reject(signal?.reason));
    work.finally(stop).then(resolve, reject);
  });
}

export function sleep(durationMs: number, signal: AbortSignal | undefined): Promise<void> {
  let timer: NodeJS.Timeout;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, durationMs);
  });
  return abortable(elapsed, signal).finally(() => clearTimeout(timer));
}
