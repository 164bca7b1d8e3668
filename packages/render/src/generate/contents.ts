import { createPrivateKey, X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { FieldPath } from "@davit/core";
import { codeOf } from "../files.ts";
import { unicodeEscape } from "../placeholders/spelling.ts";
import type { Recipe } from "./recipe.ts";

export type Contents = ReadonlyMap<string, Buffer>;

const KEY = /^(?!\.\.|\.$)[-.\w]{1,253}$/;

/** The bytes of a `from: literal` or `from: file`. Undefined once a problem is reported. */
function bytesOf(recipe: Recipe, path: FieldPath): Buffer | undefined {
  if (!recipe.isMap(path, ["from", "key", "value", "file"])) return undefined;
  const from = recipe.text([...path, "from"]);
  if (from === "literal") return Buffer.from(recipe.text([...path, "value"]));
  if (from !== "file") return recipe.refuse([...path, "from"], "must be literal or file.");
  try {
    return readFileSync(recipe.text([...path, "file"]));
  } catch (error) {
    // The path is not quoted in the message: by mistake, a variable may hold the secret and not its path.
    const hint = "Paths start at the working directory.";
    return recipe.refuse([...path, "file"], `names a file that cannot be read (${codeOf(error)}).`, hint);
  }
}

export function dataOf(recipe: Recipe, path: FieldPath): Contents {
  const contents = new Map<string, Buffer>();
  for (const item of recipe.items(path)) {
    const bytes = bytesOf(recipe, item);
    if (!bytes) continue;
    const isFile = recipe.text([...item, "from"]) === "file";
    const field = [...item, isFile ? "file" : "key"];
    const key = isFile ? basename(recipe.text(field)) : recipe.text(field);
    if (KEY.test(key)) contents.set(key, bytes);
    else recipe.refuse(field, "gives no valid key.", "Use letters, digits, -, _ and dots.");
  }
  return contents;
}

export function dockerOf(recipe: Recipe, path: FieldPath): Contents {
  const fields = ["username", "password", "email", "server"];
  if (!recipe.isMap(path, fields)) return new Map();
  const [username, password, email, server = ""] = fields.map(
    (field) => recipe.text([...path, field]) || undefined,
  );
  const auth = Buffer.from(`${username ?? ""}:${password ?? ""}`).toString("base64");
  const json = JSON.stringify({ auths: { [server]: { username, password, email, auth } } });
  // Go escapes these, and the Secret that mlp made must not change by a byte.
  return new Map([[".dockerconfigjson", Buffer.from(json.replace(/[<>&\u2028\u2029]/g, unicodeEscape))]]);
}

export function tlsOf(recipe: Recipe, path: FieldPath): Contents {
  if (!recipe.isMap(path, ["cert", "key"])) return new Map();
  const [cert, key] = ["cert", "key"].map((field) => bytesOf(recipe, [...path, field]));
  if (!cert || !key) return new Map();
  if (!isPair(cert, key))
    recipe.refuse(
      path,
      "is not a certificate with its private key.",
      "Give both as PEM. A literal one needs double quotes to keep its lines.",
    );
  return new Map([
    ["tls.crt", cert],
    ["tls.key", key],
  ]);
}

function isPair(cert: Buffer, key: Buffer): boolean {
  try {
    return new X509Certificate(cert).checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}
