import { unescape } from "node:querystring";
import { Unreadable } from "./unreadable.ts";

export function isUrl(path: string): boolean {
  return /^https?:\/\//i.test(path);
}

/** The URL without its password, query and fragment, any of which may be a credential. */
export function nameOfUrl(url: string): string {
  const userInfo = URL.canParse(url) ? /\/\/[^/?#]*@/ : /\/\/.*@/s;
  return url.replace(userInfo, "//").replace(/[?#].*/s, "");
}

/** The part of the standard `fetch` that a download uses. */
export type Fetch = (
  url: URL,
  init: { headers: Record<string, string>; redirect: "manual"; signal: AbortSignal },
) => Promise<{
  readonly status: number;
  readonly headers: { get(name: string): string | null };
  readonly body: AsyncIterable<Uint8Array> | null;
}>;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const MOST_REDIRECTS = 10;

/** The body of a URL. The timeout covers all of it, so that a trickle cannot hold up a run. */
export async function* download(
  address: string,
  { fetch, timeoutMs, signal }: { fetch: Fetch; timeoutMs: number; signal: AbortSignal | undefined },
): AsyncGenerator<Uint8Array> {
  if (!URL.canParse(address)) throw new Unreadable("This is not a valid URL", "Check its host and port.");
  const url = new URL(address);
  const login = url.username || url.password ? unescape(`${url.username}:${url.password}`) : undefined;
  url.username = "";
  url.password = "";
  const done = new AbortController();
  const timer = setTimeout(() => {
    const hint = "Try again, or download the file first.";
    done.abort(new Unreadable(`The download did not finish within ${timeoutMs / 1000} s`, hint));
  }, timeoutMs);
  try {
    const response = await follow(url, {
      fetch,
      login,
      signal: signal ? AbortSignal.any([signal, done.signal]) : done.signal,
    });
    if (response.status !== 200) {
      throw new Unreadable(
        `The server answered with status ${response.status}`,
        "Check the URL and your access.",
      );
    }
    if (/gzip|deflate|br|zstd/i.test(response.headers.get("content-encoding") ?? "")) {
      throw new Unreadable(
        "The server sent it compressed, so a cut would go unnoticed",
        "Download and unpack the file first.",
      );
    }
    if (response.body) yield* response.body;
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}

async function follow(
  first: URL,
  { fetch, login, signal }: { fetch: Fetch; login?: string; signal: AbortSignal },
) {
  for (let [url, count] = [first, 0]; count <= MOST_REDIRECTS; count++) {
    const headers = {
      // fetch does not notice if a compressed body is cut short.
      "accept-encoding": "identity",
      ...(login !== undefined &&
        url.origin === first.origin && { authorization: `Basic ${Buffer.from(login).toString("base64")}` }),
    };
    const response = await fetch(url, { headers, redirect: "manual", signal });
    const location = REDIRECTS.has(response.status) && response.headers.get("location");
    if (!location) return response;
    const next = new URL(location, url);
    if (next.protocol !== "https:" && next.protocol !== url.protocol)
      throw new Unreadable(
        "The server redirected from HTTPS to plain HTTP",
        "Name that URL if you trust it.",
      );
    url = next;
  }
  throw new Unreadable(`The server redirected more than ${MOST_REDIRECTS} times`, "Check the URL.");
}
