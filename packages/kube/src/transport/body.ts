import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import { withCode } from "../errors.ts";
import type { Incoming } from "./exchange.ts";

const decompress = promisify(gunzip);
/** Each chunk is a trip to the thread pool, and only bodies over 128 kB come compressed. */
const GUNZIP_CHUNK = 1 << 20;

export function cutShort(): Error {
  return withCode("ECONNRESET", "the answer was cut short");
}

export async function readBody(answer: Incoming): Promise<string> {
  const bytes = await collect(answer);
  if (answer.headers["content-encoding"] !== "gzip" || bytes.length === 0) return bytes.toString();
  const plain = await decompress(bytes, { chunkSize: GUNZIP_CHUNK }).catch(() => {
    throw cutShort();
  });
  return plain.toString();
}

function collect(answer: Incoming): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    const { body } = answer;
    const fail = () => reject(cutShort());
    if (body.destroyed) fail();
    body
      .on("data", (chunk: Buffer) => chunks.push(chunk))
      .on("error", fail)
      .on("close", fail)
      .on("end", () => {
        body.off("close", fail);
        if (answer.isComplete()) resolve(Buffer.concat(chunks));
        else fail();
      });
  });
}

/** The complete lines of a streamed body. A cut ends them like any other end. */
export async function* readLines({ body }: Incoming): AsyncGenerator<string> {
  let partial = "";
  try {
    for await (const chunk of body.setEncoding("utf8") as AsyncIterable<string>) {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      yield* lines;
    }
  } catch {
    // The reader resumes from its last line, whatever ended the stream.
  }
}
