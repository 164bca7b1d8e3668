import { type ApiType, DavitError, invalidOption } from "@davit/core";
import { untilAborted } from "../abort.ts";
import type { LogOptions, Target } from "../cluster.ts";
import type { Client } from "../requests/client.ts";
import type { Incoming } from "../transport/exchange.ts";
import { objectPath, withQuery } from "./paths.ts";

const PODS: ApiType = { group: "", version: "v1", kind: "Pod", plural: "pods", namespaced: true };
const LONGEST_LINE = 16_384;

export async function* logs(
  client: Client,
  { namespace, name }: Pick<Target, "namespace" | "name">,
  options: LogOptions = {},
): AsyncGenerator<string> {
  const { container, tailLines, sinceTime, previous, timestamps } = options;
  if (tailLines !== undefined && !(Number.isSafeInteger(tailLines) && tailLines >= 0)) {
    throw invalidOption("The number of log lines must be a whole number, 0 or more.");
  }
  const query = { container, follow: options.follow, tailLines, sinceTime, previous, timestamps };
  const path = withQuery(`${objectPath({ type: PODS, namespace, name })}/log`, query);
  const headers = { accept: "application/json, */*" };
  const call = { method: "GET", path, headers, streaming: true, unlimited: options.follow } as const;
  yield* untilAborted([options.signal, client.closed], async function* (signal) {
    yield* boundedLines(await client.request({ ...call, signal }));
  });
}

/** A container may write gigabytes with no line end, so what is past the limit is dropped as it arrives. */
async function* boundedLines(answer: Incoming): AsyncGenerator<string> {
  let partial = "";
  try {
    for await (const chunk of answer.body.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = (lines.pop() ?? "").slice(0, LONGEST_LINE + 2);
      yield* lines.map(finish);
    }
  } catch (cause) {
    throw cutShort(cause);
  }
  if (!answer.isComplete()) throw cutShort();
  if (partial !== "") yield finish(partial);
}

function finish(text: string): string {
  const line = text.endsWith("\r") ? text.slice(0, -1) : text;
  return line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE - 1)}…` : line;
}

function cutShort(cause?: unknown): DavitError {
  const problem = { code: "UNREACHABLE", message: "The log was cut short.", hint: "Try again." } as const;
  return new DavitError(problem, { cause });
}
