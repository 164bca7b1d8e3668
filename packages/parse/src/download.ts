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

/** The body of a URL. The timeout covers all of it, so that a trickle cannot hold up a run. */
export async function* download(
  address: string,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal | undefined },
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
    const response = await fetch(url, {
      headers: {
        // fetch does not notice if a compressed body is cut short.
        "accept-encoding": "identity",
        ...(login !== undefined && { authorization: `Basic ${Buffer.from(login).toString("base64")}` }),
      },
      signal: signal ? AbortSignal.any([signal, done.signal]) : done.signal,
    });
    if (response.status !== 200) {
      throw new Unreadable(
        `The server answered with status ${response.status}`,
        "Check the URL and your access.",
      );
    }
    if (url.protocol === "https:" && !response.url.startsWith("https:")) {
      throw new Unreadable(
        "The server redirected from HTTPS to plain HTTP",
        "Name that URL if you trust it.",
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
