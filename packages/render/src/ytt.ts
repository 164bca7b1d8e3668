import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  DavitError,
  isObject,
  isSecret,
  type Json,
  type JsonObject,
  type OverlayValues,
  parseJson,
  type Resource,
  redactSecrets,
  refOf,
  type Scripts,
  type ScriptVerdict,
  stringAt,
  stringifyJson,
} from "@davit/core";
import { type Environment, findProgram } from "./programs.ts";

export interface YttOptions {
  /** By default, the process's own. */
  readonly env?: Environment | undefined;
  /** For each run of a script. 30 seconds by default. */
  readonly timeoutMs?: number | undefined;
}

interface Program {
  readonly path: string;
  readonly env: Environment;
  readonly timeoutMs: number;
}

/** Runs kapp's script contracts with the `ytt` on PATH. Undefined if there is none. */
export function yttScripts({ env = process.env, timeoutMs = 30_000 }: YttOptions = {}): Scripts | undefined {
  const path = findProgram("ytt", env);
  if (path === undefined) return undefined;
  const program = { path, env, timeoutMs };
  return {
    overlay: (source, values) => overlay(program, source, values),
    judge: (source, live, times) => judge(program, source, live, times),
  };
}

const DATA = '#@ load("@ytt:data", "data")\n';

function overlay(program: Program, source: string, values: OverlayValues): Resource {
  const subject = values._current;
  const files = { "resource.yml": `${DATA}--- #@ data.values._current\n`, "overlay.yml": source };
  const result = run(program, { subject, files, values: { ...values } });
  if (isResource(result)) return result;
  throw failure(subject, "The ytt overlay must leave exactly one object.");
}

function isResource(value: Json | undefined): value is Resource {
  return [["apiVersion"], ["kind"], ["metadata", "name"]].every((path) => stringAt(value, path));
}

function judge(
  program: Program,
  source: string,
  live: Resource,
  times: Parameters<Scripts["judge"]>[2],
): ScriptVerdict {
  const files = {
    "resource.star": source,
    "config.yml": `${DATA}#@ load("resource.star", "is_done")\n--- #@ is_done(data.values)\n`,
  };
  const values = {
    ...live,
    startTime: String(Math.floor(times.startTime)),
    currentTime: String(Math.floor(times.currentTime)),
  };
  const result = run(program, { subject: live, files, values });
  const answer: JsonObject = isObject(result) ? result : {};
  const flags = [answer.done, answer.successful, answer.unblockChanges];
  const message = answer.message ?? "";
  // A function that returns nothing means "not yet".
  const usable = result === null || isObject(result);
  if (!usable || typeof message === "object" || flags.some((flag) => typeof (flag ?? false) !== "boolean"))
    throw failure(live, "is_done must return a dict of done, successful, unblockChanges and message.");
  const [done = false, successful = false, unblockChanges = false] = flags.map((flag) => flag === true);
  return { done, successful, unblockChanges, message: redactSecrets(String(message), [live]) };
}

interface Run {
  readonly subject: Resource;
  readonly files: Readonly<Record<string, string>>;
  readonly values: JsonObject;
}

/** The one document that ytt prints: null for none, undefined for several. Objects travel through pipes only. */
function run({ path, env, timeoutMs }: Program, { subject, files, values }: Run): Json | undefined {
  const folder = mkdtempSync(join(tmpdir(), "davit-ytt-"));
  try {
    for (const [name, text] of Object.entries(files))
      writeFileSync(join(folder, name), text, { mode: 0o600 });
    const flags = [
      ...Object.keys(files).map((name) => `--file=${name}`),
      "--data-values-file=-",
      "--output=json",
    ];
    const { error, status, stdout, stderr } = spawnSync(path, flags, {
      cwd: folder,
      env,
      input: asYaml(values),
      encoding: "utf8",
      timeout: timeoutMs,
      killSignal: "SIGKILL",
      maxBuffer: 64 << 20,
    });
    const code = (error as NodeJS.ErrnoException | undefined)?.code;
    if (code === "ETIMEDOUT") throw failure(subject, `The ytt script ran for over ${timeoutMs / 1000}s.`);
    // A script that does not compile makes ytt exit before it has read its input.
    if (error && code !== "EPIPE") throw failure(subject, `ytt could not be run (${code}).`);
    if (status !== 0) throw failure(subject, `The ytt script failed${explain(stderr, subject)}`);
    return oneDocument(stdout);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** JSON is YAML, once the characters that YAML forbids or takes for line breaks are escaped. */
function asYaml(values: JsonObject): string {
  return stringifyJson(values).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function oneDocument(output: string): Json | undefined {
  try {
    return output.trim() === "" ? null : parseJson(output);
  } catch {
    return undefined;
  }
}

/** A script can cut or encode a Secret's value before it fails with it, so no masking would be enough. */
function explain(stderr: string, subject: Resource): string {
  if (!isSecret(subject))
    return `: ${stderr
      .replace(/^ytt: Error:/, "")
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, 1000)}`;
  const line = /^\s+(?:overlay\.yml|resource\.star):(\d{1,4}) \|/m.exec(stderr)?.[1];
  return `${line ? ` at its line ${line}` : ""}. Its message is withheld, because the object is a Secret.`;
}

function failure(subject: Resource, message: string): DavitError {
  const hint = "Mend the script in the Config rule that matches this object.";
  return new DavitError({ code: "PROGRAM_FAILED", message, hint, ref: refOf(subject) });
}
