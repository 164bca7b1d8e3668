import { compareText, type FieldPath } from "@davit/core";
import { textOf } from "../files.ts";
import { quoted } from "../placeholders/spelling.ts";
import { type Rendered, type RenderOptions, render } from "../templates.ts";
import { type Contents, dataOf, dockerOf, tlsOf } from "./contents.ts";
import { type Recipe, readRecipe } from "./recipe.ts";

/** In order of precedence. */
const SECRET_TYPES = [
  { field: "data", type: "Opaque", read: dataOf },
  { field: "docker", type: "kubernetes.io/dockerconfigjson", read: dockerOf },
  { field: "tls", type: "kubernetes.io/tls", read: tlsOf },
] as const;

/** Makes the Secrets and ConfigMaps that mlp's configuration files describe. It writes nothing, and rejects with every problem. */
export function generate(paths: readonly string[], options: RenderOptions): Promise<Rendered> {
  return render(paths, options, (template, findings) => {
    const recipe = readRecipe(template, findings);
    if (recipe && !recipe.has([])) recipe.warn([], "describes no Secret or ConfigMap.");
    if (!recipe?.has([]) || !recipe.isMap([], ["config-maps", "secrets"])) return [];
    return [
      ...recipe.items(["config-maps"]).flatMap((path) => configMapOf(recipe, path)),
      ...recipe.items(["secrets"]).flatMap((path) => secretOf(recipe, path)),
    ].map(({ file, lines }) => ({ path: file, text: `${lines.join("\n")}\n` }));
  });
}

function configMapOf(recipe: Recipe, path: FieldPath) {
  if (!recipe.isMap(path, ["name", "data"])) return [];
  const name = nameOf(recipe, path);
  const contents = dataOf(recipe, [...path, "data"]);
  const lines = [
    ...head("ConfigMap", name),
    ...section("data", contents, textOf),
    ...section("binaryData", contents, (bytes) =>
      textOf(bytes) === undefined ? bytes.toString("base64") : undefined,
    ),
  ];
  return [{ file: `${name}.configmap.yaml`, lines }];
}

function secretOf(recipe: Recipe, path: FieldPath) {
  if (!recipe.isMap(path, ["name", "when", ...SECRET_TYPES.map(({ field }) => field)])) return [];
  const name = nameOf(recipe, path);
  const when = recipe.text([...path, "when"]);
  // A misspelt `once` would overwrite a Secret that was meant to stay.
  if (!["", "once", "always"].includes(when)) recipe.refuse([...path, "when"], "must be once or always.");
  const { field, type, read } =
    SECRET_TYPES.find((each) => recipe.has([...path, each.field])) ?? SECRET_TYPES[0];
  const lines = [
    ...head("Secret", name),
    "  annotations:",
    `    mia-platform.eu/deploy: ${quoted(when)}`,
    `type: ${type}`,
    ...section("data", read(recipe, [...path, field]), (bytes) => bytes.toString("base64")),
  ];
  return [{ file: `${name}.secret.yaml`, lines }];
}

/** It becomes part of a file's name, so nothing but a Kubernetes name will do. */
function nameOf(recipe: Recipe, path: FieldPath): string {
  const name = recipe.text([...path, "name"]);
  if (!/^[a-z\d](?:[a-z\d.-]{0,251}[a-z\d])?$/.test(name))
    recipe.refuse([...path, "name"], "is not a valid name.", "Use lower-case letters, digits, - and dots.");
  return name;
}

function head(kind: string, name: string): string[] {
  return ["apiVersion: v1", `kind: ${kind}`, "metadata:", `  name: ${quoted(name)}`];
}

function section(field: string, contents: Contents, encode: (bytes: Buffer) => string | undefined): string[] {
  const lines = [...contents]
    .sort(([left], [right]) => compareText(left, right))
    .flatMap(([key, bytes]) => {
      const value = encode(bytes);
      return value === undefined ? [] : `  ${quoted(key)}: ${quoted(value)}`;
    });
  return lines.length === 0 ? [] : [`${field}:`, ...lines];
}
