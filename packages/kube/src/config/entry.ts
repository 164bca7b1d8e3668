import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type DavitError, type FieldPath, formatPath, isArray, type JsonObject, valueAt } from "@davit/core";
import { codeOf, invalidKubeconfig } from "../errors.ts";

interface Origin {
  readonly section: string;
  readonly name: string;
  readonly file: string;
  /** What the entry's relative paths start from. */
  readonly directory: string;
}

/** One cluster, user or context of a kubeconfig. Errors name a field, never its value. */
export class Entry {
  readonly origin: Origin;
  readonly fields: JsonObject;

  constructor(origin: Origin, fields: JsonObject) {
    this.origin = origin;
    this.fields = fields;
  }

  text(...path: FieldPath): string | undefined {
    const value = valueAt(this.fields, path) ?? "";
    if (typeof value !== "string") throw this.invalid(`${formatPath(path)} must be a string`);
    return value || undefined;
  }

  texts(...path: FieldPath): string[] {
    const value = valueAt(this.fields, path) ?? [];
    if (!isArray(value)) throw this.invalid(`${formatPath(path)} must be a list`);
    return value.map((_item, index) => this.text(...path, index) ?? "");
  }

  flag(...path: FieldPath): boolean {
    const value = valueAt(this.fields, path) ?? false;
    if (typeof value !== "boolean") throw this.invalid(`${formatPath(path)} must be true or false`);
    return value;
  }

  path(...field: FieldPath): string | undefined {
    const path = this.text(...field);
    return path && resolve(this.origin.directory, path);
  }

  /** A certificate or key from the overriding file, else from the entry's `FIELD-data` or `FIELD`. */
  async pem(field: string, override: string | undefined): Promise<string | undefined> {
    if (override) return readPem(override, field);
    const data = this.text(`${field}-data`);
    const path = this.path(field);
    if (data && path) throw this.invalid(`${field} and ${field}-data cannot both be set`);
    return path ? readPem(path, field) : data && Buffer.from(data, "base64").toString();
  }

  invalid(fault: string): DavitError {
    const { section, name, file } = this.origin;
    return invalidKubeconfig(`In ${section} ${JSON.stringify(name)}, ${fault}.`, "Correct the kubeconfig.", {
      file,
    });
  }
}

async function readPem(path: string, field: string): Promise<string> {
  const text = await readFile(path, "utf8").catch((error: unknown) => {
    throw invalidKubeconfig(`Cannot read the ${field} ${path} (${codeOf(error)}).`, "Check the path.");
  });
  if (text.includes("-----BEGIN ")) return text;
  throw invalidKubeconfig(`The ${field} ${path} is not a PEM file.`, "Check the path.");
}
