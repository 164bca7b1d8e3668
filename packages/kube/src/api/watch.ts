import { type ApiType, invalidOption, type Json, parseJson, stringAt, valueAt } from "@davit/core";
import { sleep, untilAborted } from "../abort.ts";
import type { WatchEvent, WatchOptions } from "../cluster.ts";
import { ApiError, refusalOf } from "../requests/api-error.ts";
import type { Client } from "../requests/client.ts";
import { backoffMs, retriesForRefusal, RetryBudget } from "../requests/retry.ts";
import { unexpectedAnswer } from "../requests/sender.ts";
import { readLines } from "../transport/body.ts";
import { asResource } from "./encoding.ts";
import { selectionPath } from "./paths.ts";

/** A bookmark usually comes just before the server ends a watch, so that resuming finds the version fresh. */
const QUERY = { watch: true, allowWatchBookmarks: true, timeoutSeconds: 300 };
/** A stream that lasted this long was healthy, even if nothing happened on it. */
const HEALTHY_AFTER_MS = 1000;

type StreamEvent = WatchEvent | { readonly type: "BOOKMARK"; readonly object: WatchEvent["object"] };

export async function* watch(
  client: Client,
  type: ApiType,
  options: WatchOptions,
): AsyncGenerator<WatchEvent> {
  let { resourceVersion } = options;
  // Such a watch first sends all current objects, unordered, so resuming after a cut would miss some.
  if (!resourceVersion || resourceVersion === "0") {
    throw invalidOption("A watch needs the resourceVersion of a list or an object.");
  }
  const call = { method: "GET", streaming: true, unlimited: true } as const;
  let budget = new RetryBudget();
  let emptyStreams = 0;
  yield* untilAborted([options.signal, client.closed], async function* (signal) {
    for (;;) {
      const path = selectionPath(type, options, { ...QUERY, resourceVersion });
      const answer = await client.request({ ...call, path, signal });
      options.onConnection?.(true);
      const opened = { at: performance.now(), resourceVersion };
      let failure: ApiError | undefined;
      for await (const line of readLines(answer)) {
        const event = parseEvent(line);
        if (event instanceof ApiError) {
          failure = event;
          break;
        }
        resourceVersion = event.object.metadata.resourceVersion ?? resourceVersion;
        if (event.type !== "BOOKMARK") yield event;
      }
      options.onConnection?.(false);
      if (resourceVersion !== opened.resourceVersion || performance.now() - opened.at > HEALTHY_AFTER_MS) {
        budget = new RetryBudget();
        emptyStreams = 0;
      }
      if (failure) {
        const delayMs = budget.next(retriesForRefusal(failure.refusal, { ...call, path }).count);
        if (delayMs === undefined) throw failure;
        await sleep(delayMs, signal);
      } else if (emptyStreams++ > 0) await sleep(backoffMs(emptyStreams - 2), signal);
    }
  });
}

/** A watch that fails, as on an expired version, still answers 200 and says so in an event. */
function parseEvent(line: string): StreamEvent | ApiError {
  let event: Json;
  try {
    event = parseJson(line);
  } catch {
    throw unexpectedAnswer("a stream of events");
  }
  const type = stringAt(event, ["type"]);
  const object = valueAt(event, ["object"]);
  if (type === "ERROR") return new ApiError(refusalOf(object));
  if (type === "ADDED" || type === "MODIFIED" || type === "DELETED" || type === "BOOKMARK") {
    return { type, object: asResource(object) };
  }
  throw unexpectedAnswer("a stream of events");
}
