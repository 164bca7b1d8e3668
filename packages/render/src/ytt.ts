import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  DavitError,
  isObject,
  isSecret,
  type Json,
  type JsonObject,
  parseJson,
  type Resource,
  redactSecrets,
  refOf,
  type Scripts,
  stringAt,
  stringifyJson,
} from "@davit/core";
import { unicodeEscape } from "./placeholders/spelling.ts";
import { type Environment, type Exit, findProgram, runProgram, runProgramSync } from "./programs.ts";

export interface YttOptions {
  /** By default, the process's own. */
  readonly env?: Environment | undefined;
  /** For each run of a script. 30 seconds by default. */
  readonly timeoutMs?: number | undefined;
}

/** One run of ytt: the script's files, and the data values for its stdin. */
interface Job {
  readonly files: Readonly<Record<string, string>>;
  readonly input: string;
}

/** Interrupts a task that needs a script which has not run yet. */
const NOT_RUN_YET = new Error("The script has not run yet.");

/** Runs kapp's script contracts with the `ytt` on PATH. Undefined if there is none. */
export function yttScripts({ env = process.env, timeoutMs = 30_000 }: YttOptions = {}): Scripts | undefined {
  const path = findProgram("ytt", env);
  if (path === undefined) return undefined;
  const options = { env, timeout: timeoutMs, maxBuffer: 64 << 20 };

  return {
    ...contracts(timeoutMs, (job) => {
      const { cwd, args, remove } = writeScript(job);
      try {
        return runProgramSync(path, args, { ...options, cwd, input: job.input });
      } finally {
        remove();
      }
    }),
    async run(task) {
      const exits = new Map<string, Exit>();
      for (;;) {
        // A task may catch the interruption, as `readiness` does, so only this says whether its result counts.
        let needed: Job | undefined;
        const scripts = contracts(timeoutMs, (job) => {
          const exit = exits.get(JSON.stringify(job));
          if (exit) return exit;
          needed ??= job;
          throw NOT_RUN_YET;
        });
        try {
          const result = task(scripts);
          if (!needed) return result;
        } catch (error) {
          if (!needed) throw error;
        }
        const { cwd, args, remove } = writeScript(needed);
        const exit = await runProgram(path, args, { ...options, cwd, input: needed.input }).finally(remove);
        exits.set(JSON.stringify(needed), exit);
      }
    },
  };
}

/** Only the script is written to disk, in a private folder. Objects may be Secrets, so they go through stdin. */
function writeScript({ files }: Job) {
  const cwd = mkdtempSync(join(tmpdir(), "davit-ytt-"));
  const remove = () => rmSync(cwd, { recursive: true, force: true });
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text, { mode: 0o600 });
  } catch (error) {
    remove();
    throw error;
  }
  const args = [
    ...Object.keys(files).map((name) => `--file=${name}`),
    "--data-values-file=-",
    "--output=json",
  ];
  return { cwd, args, remove };
}

const DATA = '#@ load("@ytt:data", "data")\n';
const RESOURCE = `${DATA}--- #@ data.values._current\n`;
const CALL_IS_DONE = `${DATA}#@ load("resource.star", "is_done")\n--- #@ is_done(data.values)\n`;

/** What each of kapp's contracts gives to ytt, and how its answer is read. */
function contracts(timeoutMs: number, execute: (job: Job) => Exit): Scripts {
  function evaluate(subject: Resource, files: Job["files"], values: JsonObject): Json | undefined {
    const { succeeded, code, stdout, stderr } = execute({ files, input: asYaml(values) });
    if (succeeded) return oneDocument(stdout);
    if (code === "ETIMEDOUT") throw failure(subject, `The ytt script ran for over ${timeoutMs / 1000}s.`);
    if (code) throw failure(subject, `ytt could not be run (${code}).`);
    throw failure(subject, `The ytt script failed${explain(stderr, subject)}`);
  }

  return {
    overlay(source, values) {
      const subject = values._current;
      const result = evaluate(subject, { "resource.yml": RESOURCE, "overlay.yml": source }, { ...values });
      if (isResource(result)) return result;
      throw failure(subject, "The ytt overlay must leave exactly one object.");
    },
    judge(source, live, times) {
      const [startTime, currentTime] = [times.startTime, times.currentTime].map(Math.floor).map(String);
      const files = { "resource.star": source, "config.yml": CALL_IS_DONE };
      const result = evaluate(live, files, { ...live, startTime, currentTime });
      const answer: JsonObject = isObject(result) ? result : {};
      const flags = [answer.done, answer.successful, answer.unblockChanges];
      const message = answer.message ?? "";
      // A function that returns nothing means "not yet".
      const usable = result === null || isObject(result);
      if (
        !usable ||
        typeof message === "object" ||
        flags.some((flag) => typeof (flag ?? false) !== "boolean")
      )
        throw failure(live, "is_done must return a dict of done, successful, unblockChanges and message.");
      const [done = false, successful = false, unblockChanges = false] = flags.map((flag) => flag === true);
      return { done, successful, unblockChanges, message: redactSecrets(String(message), [live]) };
    },
  };
}

function isResource(value: Json | undefined): value is Resource {
  return [["apiVersion"], ["kind"], ["metadata", "name"]].every((path) => stringAt(value, path));
}

/** JSON is YAML, once the characters that YAML forbids or takes for line breaks are escaped. */
function asYaml(values: JsonObject): string {
  return stringifyJson(values).replace(/[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g, unicodeEscape);
}

/** Null if ytt printed no document, and undefined if it printed several. */
function oneDocument(output: string): Json | undefined {
  try {
    return output.trim() === "" ? null : parseJson(output);
  } catch {
    return undefined;
  }
}

/** A script's error may hold a Secret's value in part or encoded, where masking would miss it. */
function explain(stderr: string, subject: Resource): string {
  const message = stderr.replace(/^ytt: Error:/, "").replace(/\s+/g, " ");
  if (!isSecret(subject)) return `: ${message.trim().slice(0, 1000)}`;
  const line = /^\s+(?:overlay\.yml|resource\.star):(\d{1,4}) \|/m.exec(stderr)?.[1];
  return `${line ? ` at its line ${line}` : ""}. Its message is withheld, because the object is a Secret.`;
}

function failure(subject: Resource, message: string): DavitError {
  const hint = "Mend the script in the Config rule that matches this object.";
  return new DavitError({ code: "PROGRAM_FAILED", message, hint, ref: refOf(subject) });
}
