import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtemp, open, rm, unlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { DavitError, MASK, withoutControls } from "@davit/core";
import { type Environment, findProgram } from "../programs.ts";

/** An argument, or one that names a file with this content. */
export type Argument =
  string | { readonly prefix: string; readonly content: Uint8Array; readonly name: string };

interface Call {
  /** `render ./shop`, for the error. */
  readonly purpose: string;
  readonly env?: Environment;
  readonly input?: string;
}

const FIRST_FILE = 3;
const SHORTEST_MASKED = 4;
const LONGEST_MESSAGE = 2000;

const HINTS: readonly (readonly [RegExp, string])[] = [
  [/missing in charts\/ directory/, "Run `helm dependency build` in the chart's folder."],
  [/specifications of the schema/, "Correct the values. What they hold is masked here."],
  [/HTTP response to HTTPS client/, "If the registry has no TLS, pass --plain-http."],
  [
    /repo \S+ not found|non-absolute URLs/,
    "Name a folder or an archive that exists, an oci:// address, or a chart with --repo.",
  ],
];

/** The `helm` on PATH, with a private folder for as long as it is open. */
export class Helm {
  /** What is masked in its messages. */
  readonly secrets = new Set<string>();
  readonly folder: string;
  readonly #path: string;
  readonly #env: Environment;
  readonly #closed = new AbortController();
  readonly #signal: AbortSignal;
  readonly #running = new Set<Promise<unknown>>();

  static async open(env: Environment, signal?: AbortSignal): Promise<Helm> {
    const path = findProgram("helm", env);
    if (path) return new Helm(path, await mkdtemp(join(env.TMPDIR || tmpdir(), "davit-helm-")), env, signal);
    const message = "A chart needs the program helm, which is not on PATH.";
    throw new DavitError({ code: "PROGRAM_FAILED", message, hint: "Install Helm 3 or 4." });
  }

  private constructor(path: string, folder: string, env: Environment, signal?: AbortSignal) {
    [this.#path, this.folder, this.#env] = [path, folder, env];
    this.#signal = AbortSignal.any([this.#closed.signal, ...(signal ? [signal] : [])]);
  }

  /** Writes a file that holds nothing secret. */
  async write(path: string, content: string): Promise<void> {
    await mkdir(dirname(join(this.folder, path)), { recursive: true });
    await writeFile(join(this.folder, path), content);
  }

  run(args: readonly Argument[], call: Call) {
    const running = this.#run(args, call);
    this.#running.add(running);
    return running;
  }

  async #run(args: readonly Argument[], { purpose, env, input }: Call) {
    const given = args.filter((arg) => typeof arg !== "string");
    const pathOf = (file: (typeof given)[number]) => `/dev/fd/${FIRST_FILE + given.indexOf(file)}`;
    const files = await Promise.all(given.map(({ content }) => this.#nameless(content)));
    try {
      this.#signal.throwIfAborted();
      const child = spawn(
        this.#path,
        args.map((arg) => (typeof arg === "string" ? arg : arg.prefix + pathOf(arg))),
        {
          env: { ...this.#env, HELM_DEBUG: undefined, ...env },
          stdio: ["pipe", "pipe", "pipe", ...files.map(({ fd }) => fd)],
          signal: this.#signal,
          killSignal: "SIGKILL",
        },
      );
      child.stdin?.on("error", () => {}).end(input);
      const outputs = child.stdio.slice(1, FIRST_FILE).map((stream) => text(stream as Readable));
      const [[stdout = "", stderr = ""]] = await Promise.all([Promise.all(outputs), once(child, "close")]);
      if (child.exitCode === 0) return { stdout, stderr };
      const named = given.reduceRight(
        (message, file) => message.replaceAll(pathOf(file), file.name),
        this.mask(stderr),
      );
      throw failure(purpose, named);
    } catch (error) {
      this.#signal.throwIfAborted();
      throw error instanceof DavitError ? error : failure(purpose, String(error));
    } finally {
      await Promise.all(files.map((file) => file.close()));
    }
  }

  /** It loses its name before it gets its content, so not even a kill leaves that behind. */
  async #nameless(content: Uint8Array) {
    const path = join(this.folder, randomUUID());
    const file = await open(path, "wx+", 0o600);
    await unlink(path);
    await file.write(content, 0, content.length, 0);
    return file;
  }

  mask(message: string): string {
    return [...this.secrets]
      .filter((secret) => secret.length >= SHORTEST_MASKED)
      .flatMap((secret) => [
        secret,
        Buffer.from(secret).toString("base64"),
        JSON.stringify(secret).slice(1, -1),
      ])
      .sort((left, right) => right.length - left.length)
      .reduce((masked, secret) => masked.replaceAll(secret, MASK), message);
  }

  /** A failure with what has become known to be secret since. */
  masked(error: unknown): unknown {
    if (!(error instanceof DavitError)) return error;
    const masked = (message: string) => message.replace(/(?<=: ).*/s, (said) => this.mask(said));
    return new DavitError(
      error.problems.map((problem) => ({ ...problem, message: masked(problem.message) })),
    );
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await Promise.allSettled(this.#running);
    await rm(this.folder, { recursive: true, force: true });
  }
}

function failure(purpose: string, stderr: string): DavitError {
  const said = stderr
    .slice(Math.max(0, stderr.search(/^Error: /m)))
    .replace(
      /^Error: (?:(?:INSTALLATION|UPGRADE) FAILED: )?|Use --debug flag to render out invalid YAML/g,
      "",
    );
  const message = withoutControls(said.replace(/\s+/g, " ").trim()).slice(0, LONGEST_MESSAGE);
  return new DavitError({
    code: "PROGRAM_FAILED",
    message: `Helm could not ${purpose}: ${message || "it was stopped"}`,
    hint: HINTS.find(([pattern]) => pattern.test(said))?.[1],
  });
}
