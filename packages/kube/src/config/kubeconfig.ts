import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import {
  arrayAt,
  invalidOption,
  isArray,
  isObject,
  type Json,
  type JsonObject,
  objectAt,
  stringAt,
} from "@davit/core";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { boolYaml11Tag, CORE_SCHEMA, loadAll, mergeTag, YAMLException } from "js-yaml";
import { codeOf, invalidKubeconfig } from "../errors.ts";
import type { ConnectionOptions, Environment } from "../options.ts";
import { Entry } from "./entry.ts";

const SECTIONS = ["cluster", "user", "context"] as const;

export type Section = (typeof SECTIONS)[number];

export interface Kubeconfig {
  readonly currentContext: string | undefined;
  readonly entries: readonly Entry[];
}

/** In order of precedence: the first current context and the first entry of a name win, as in kubectl. */
export async function loadKubeconfig(options: ConnectionOptions, env: Environment): Promise<Kubeconfig> {
  if (options.kubeconfigText !== undefined) {
    if (options.kubeconfig) throw invalidOption("Give either kubeconfig or kubeconfigText, not both.");
    return parse(options.kubeconfigText, "the inline kubeconfig", process.cwd());
  }
  // Asking the object for its content avoids importing client-node, which takes longer than a small deploy.
  if (options.kubeconfig && typeof options.kubeconfig === "object")
    return parse(options.kubeconfig.exportConfig(), "the KubeConfig object", process.cwd());
  if (options.kubeconfig) return read(options.kubeconfig, { required: true });
  const paths = env.KUBECONFIG
    ? env.KUBECONFIG.split(delimiter).filter((path) => path !== "")
    : [join(env.HOME || homedir(), ".kube", "config")];
  const files = await Promise.all(paths.map((path) => read(path, { required: false })));
  return {
    currentContext: files.find((file) => file.currentContext)?.currentContext,
    entries: files.flatMap((file) => file.entries),
  };
}

/** The entry of that name. It is empty if there is no name, or if it is optional and missing. */
export function findEntry(
  { entries }: Kubeconfig,
  section: Section,
  name: string | undefined,
  { optional = false } = {},
): Entry {
  const empty = new Entry({ section, name: "", file: "", directory: "" }, {});
  if (!name) return empty;
  const candidates = entries.filter(({ origin }) => origin.section === section);
  const found = candidates.find(({ origin }) => origin.name === name);
  if (found || optional) return found ?? empty;
  const known = [...new Set(candidates.map(({ origin }) => origin.name))];
  throw invalidKubeconfig(
    `The kubeconfig has no ${section} named ${JSON.stringify(name)}.`,
    known.length > 0 ? `It has: ${known.join(", ")}.` : "Check --kubeconfig and KUBECONFIG.",
  );
}

async function read(file: string, { required }: { required: boolean }): Promise<Kubeconfig> {
  // Windows PowerShell's `>` writes UTF-16, which kubectl reads too.
  const text = await readFile(file).then(legacyHookDecode, (error: unknown) => {
    if (!required && codeOf(error) === "ENOENT") return "";
    throw invalidKubeconfig(
      `Cannot read the kubeconfig ${file} (${codeOf(error)}).`,
      "Check --kubeconfig and KUBECONFIG.",
    );
  });
  return parse(text, file, dirname(resolve(file)));
}

function parse(text: string, file: string, directory: string): Kubeconfig {
  const root = parseYaml(text, file);
  const entries = SECTIONS.flatMap((section) => {
    const key = `${section}s`;
    if (root[key] != null && !isArray(root[key])) throw malformed(`"${key}" must be a list.`, file);
    const names = new Set<string>();
    return arrayAt(root, [key]).map((item) => {
      const name = stringAt(item, ["name"]) ?? "";
      if (names.has(name)) throw malformed(`Two ${key} are named ${JSON.stringify(name)}.`, file);
      names.add(name);
      return new Entry({ section, name, file, directory }, objectAt(item, [section]));
    });
  });
  return { currentContext: stringAt(root, ["current-context"]) || undefined, entries };
}

function parseYaml(text: string, file: string): JsonObject {
  let root: Json | undefined;
  try {
    [root] = loadAll(text, { schema: CORE_SCHEMA.withTags(mergeTag, boolYaml11Tag), json: true }) as Json[];
  } catch (error) {
    // The parser's own message quotes the text, which holds credentials.
    const line = error instanceof YAMLException && error.mark ? error.mark.line + 1 : undefined;
    throw malformed("The kubeconfig is not valid YAML.", file, line);
  }
  if (root == null) return {};
  if (isObject(root) && (root.kind ?? "Config") === "Config") return root;
  throw malformed("This is not a kubeconfig.", file);
}

function malformed(message: string, file: string, line?: number): Error {
  return invalidKubeconfig(message, "Correct the file, or name another with --kubeconfig.", { file, line });
}
