import { realpath, stat } from "node:fs/promises";
import { setImmediate as nextTurn } from "node:timers/promises";
import { isUrl } from "./download.ts";
import { encryptedText } from "./encrypted.ts";
import { LimitExceeded } from "./limits.ts";
import { type Parsed, Reader, type ReadOptions } from "./parse.ts";
import { chunksOf, fileChunks, nameOf, type SourceOptions } from "./source.ts";
import { decode } from "./text.ts";
import { unreadable } from "./unreadable.ts";
import { type FolderOptions, walk } from "./walk.ts";

export interface Loaded extends Parsed {
  /** Files, URLs, stdin and named folders that held no document: nothing, or only comments or empty Lists. */
  blank: string[];
  /** What was passed over in folders: other kinds of file, hidden folders, and links to a folder above. */
  skipped: string[];
  /** The inputs that `helm template` wrote. */
  fromHelm: string[];
}

export interface LoadOptions extends ReadOptions, SourceOptions {
  readonly folders?: FolderOptions | undefined;
  /** Reads a file that SOPS has encrypted. Without it, such a file is read as it is. */
  readonly decrypt?: ((text: string, file: string) => Promise<Parsed>) | undefined;
}

/** Reads files, folders, `-` and http(s) URLs, in the order given. Bad input gives problems, never a rejection. */
export async function loadManifests(paths: readonly string[], options: LoadOptions = {}): Promise<Loaded> {
  const { signal } = options;
  signal?.throwIfAborted();
  // A read from a device cannot be cancelled, only abandoned.
  return new Promise((resolve, reject) => {
    const abandon = () => reject(signal?.reason);
    signal?.addEventListener("abort", abandon, { once: true });
    new Loader(options)
      .load(paths)
      .finally(() => signal?.removeEventListener("abort", abandon))
      .then(resolve, reject);
  });
}

const TURN_MS = 2;

class Loader {
  readonly #options: LoadOptions;
  readonly #reader: Reader;
  readonly #blank = new Set<string>();
  readonly #fromHelm: string[] = [];
  readonly #skipped = new Set<string>();
  /** Each input that was read, by its real path or URL, and whether it was blank. */
  readonly #seen = new Map<string, boolean>();
  #pauseAt = 0;
  readonly #scratch = Buffer.allocUnsafe(1 << 18);

  constructor(options: LoadOptions) {
    this.#options = options;
    this.#reader = new Reader(options);
  }

  async load(paths: readonly string[]): Promise<Loaded> {
    for (const path of new Set(paths)) {
      if (this.#reader.stopped) break;
      await this.#path(path);
    }
    const skipped = [...this.#skipped].filter((path) => !paths.includes(path));
    return { ...this.#reader.result(), blank: [...this.#blank], skipped, fromHelm: this.#fromHelm };
  }

  async #path(path: string): Promise<unknown> {
    const isLocal = path !== "-" && !isUrl(path);
    // If it cannot be examined, reading it as a file says why.
    if (isLocal && (await stat(path).catch(() => undefined))?.isDirectory()) return this.#folder(path);
    // The pipe behind a shell's `<(command)` has no real path.
    const identity = isLocal ? await realpath(path).catch(() => path) : path;
    return this.#read(identity, nameOf(path), () => chunksOf(path, this.#options));
  }

  async #folder(folder: string): Promise<void> {
    let blank = true;
    for await (const entry of walk(folder, this.#options.folders)) {
      this.#options.signal?.throwIfAborted();
      if (this.#reader.stopped) return;
      if (entry.type === "unreadable") {
        this.#reader.problem(unreadable(entry.path, entry.error));
        blank = false;
      } else if (entry.type === "skipped") this.#skipped.add(entry.path);
      else if (!(await this.#file(entry.path, entry.real))) blank = false;
    }
    if (blank) this.#blank.add(folder);
  }

  #file(path: string, real: string): Promise<boolean> {
    return this.#read(real, path, () => fileChunks(path, this.#scratch));
  }

  /** Reads an input unless it has been read, and says whether it is blank. */
  async #read(identity: string, file: string, open: () => AsyncIterable<Uint8Array>): Promise<boolean> {
    const known = this.#seen.get(identity);
    if (known !== undefined) return known;
    const before = this.#reader.count;
    const content = await this.#collect(file, open);
    const { decrypt } = this.#options;
    const text = content && decode(content);
    if (text && decrypt && encryptedText(text)) this.#reader.add(await decrypt(text, file));
    else if (text) await this.#parse(text, file);
    if (content?.subarray(0, 200).includes("# Source: ")) this.#fromHelm.push(file);
    const blank = this.#reader.count === before;
    this.#seen.set(identity, blank);
    if (blank) this.#blank.add(file);
    return blank;
  }

  /** Other work goes on meanwhile, such as reading the cluster. */
  async #parse(text: string, file: string): Promise<void> {
    for (const _ of this.#reader.read(text, file)) {
      if (performance.now() < this.#pauseAt) continue;
      await nextTurn();
      this.#pauseAt = performance.now() + TURN_MS;
    }
  }

  /** Undefined after any failure, since a partial input would look like one with fewer objects. */
  async #collect(file: string, open: () => AsyncIterable<Uint8Array>): Promise<Buffer | undefined> {
    const { signal } = this.#options;
    try {
      signal?.throwIfAborted();
      const chunks: Uint8Array[] = [];
      for await (const chunk of open()) {
        signal?.throwIfAborted();
        this.#reader.budget.spend("bytes", chunk.length);
        chunks.push(chunk);
      }
      return Buffer.concat(chunks);
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof LimitExceeded) this.#reader.refuse(error, { file });
      else this.#reader.problem(unreadable(file, error));
      return undefined;
    }
  }
}
