import { readdir } from "node:fs/promises";
import { join, normalize } from "node:path";
import { arrayAt, type Json, type Problem, stringAt, throwIfAny } from "@davit/core";
import { loadYaml } from "#lazy-yaml";
import { readText, type TextFile, unreadable, unreadableInput, yamlFilesIn } from "./files.ts";

const KUSTOMIZATION = /^(?:kustomization\.ya?ml|Kustomization)$/;
const PATCH = /(?:^|\.)patch\.ya?ml$/i;
/** Where a kustomization may name a file already, as an entry or as an entry's `path`. */
const LISTS = ["resources", "patches", "patchesStrategicMerge", "patchesJson6902"];

/**
 * Adds each folder's YAML files to its kustomization, as patches or resources, and keeps its comments. It gives
 * the files that change, for `writeFiles`, and rejects with every problem.
 */
export async function hydrate(folders: readonly string[]): Promise<TextFile[]> {
  const results = await Promise.all(
    [...new Set(folders)].map((folder) => hydrated(folder).catch((error) => unreadable(folder, error))),
  );
  throwIfAny(results.flatMap((result) => (result && "code" in result ? result : [])));
  return results.flatMap((result) => (result && "text" in result ? result : []));
}

async function hydrated(folder: string): Promise<TextFile | Problem | undefined> {
  const [name, ...others] = (await readdir(folder)).filter((entry) => KUSTOMIZATION.test(entry));
  if (name === undefined || others.length > 0) {
    const message = `The folder has ${name ? "more than one" : "no"} kustomization file.`;
    return unreadableInput(folder, message, "It needs one kustomization.yaml, which may be empty.");
  }
  const file = await readText(join(folder, name));
  if ("code" in file) return file;
  const additions = (await yamlFilesIn(folder)).filter((entry) => !KUSTOMIZATION.test(entry.toLowerCase()));
  return withFiles(file, additions);
}

function withFiles({ path, text }: TextFile, names: readonly string[]): TextFile | Problem | undefined {
  const { isMap, isScalar, isSeq, parseDocument } = loadYaml();
  // Scalars stay text, so that `newTag: 1.10` is written back as it was.
  const document = parseDocument<import("yaml").Node, false>(text.replace(/\r\n?/g, "\n"), {
    schema: "failsafe",
    logLevel: "error",
  });
  const invalid = (message: string, line?: number): Problem => ({
    code: "SYNTAX",
    message,
    hint: "Mend the kustomization.",
    source: { file: path, line },
  });
  const isBlank = (node: unknown) =>
    node == null || (isScalar(node) && ["", "null", "~"].includes(String(node.value)));
  if (document.errors[0])
    return invalid("The YAML is not well formed.", document.errors[0].linePos?.[0].line);
  if (isBlank(document.contents)) document.contents = document.createNode({});
  if (!isMap(document.contents)) return invalid("A kustomization must be a map.");

  const before = document.toJS() as Json;
  const listed = new Set(
    LISTS.flatMap((list) => arrayAt(before, [list])).map((entry) =>
      normalize(typeof entry === "string" ? entry : (stringAt(entry, ["path"]) ?? "")),
    ),
  );
  const missing = names.filter((name) => !listed.has(name));
  // kustomize refuses a kustomization that says nothing.
  const saysNothing = (key: string) =>
    key === "apiVersion" || key === "kind" || (LISTS.includes(key) && arrayAt(before, [key]).length === 0);
  const isEmpty = missing.length === 0 && Object.keys(before ?? {}).every(saysNothing);
  if (isEmpty) document.set("metadata", { labels: { "app.kubernetes.io/managed-by": "mlp" } });
  else if (missing.length === 0) return undefined;
  for (const name of missing) {
    const list = PATCH.test(name) ? "patches" : "resources";
    if (isBlank(document.get(list, true))) document.set(list, document.createNode([]));
    const entries: unknown = document.get(list, true);
    if (!isSeq(entries)) return invalid(`${list} must be a list.`);
    if (entries.items.length === 0) entries.flow = false;
    entries.add(document.createNode(list === "patches" ? { path: name } : name));
  }
  return { path, text: document.toString({ lineWidth: 0 }) };
}
