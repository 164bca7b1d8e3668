import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { parseManifests } from "../src/index.ts";

export const configMap = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;

/** A custom object whose body starts on line 4. */
export const thing = (body) => `apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}\n${body}`;

export const names = ({ manifests }) => manifests.map(({ resource }) => resource.metadata.name);

/** Problems or warnings as `CODE line:column`. */
export const brief = (problems) =>
  problems.map(({ code, source }) => `${code} ${source.line}:${source.column}`);

export function parsed(content, options) {
  const result = parseManifests(content, options);
  expect(result.problems).toEqual([]);
  return result;
}

/** The value of `v` in a body. */
export const valueIn = (body) => parsed(thing(body)).manifests[0].resource.v;

/** A folder with these files, removed after the test. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "davit-parse-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export async function* streamOf(...chunks) {
  for (const chunk of chunks) yield Buffer.from(chunk);
}
