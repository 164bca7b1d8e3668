import { DavitError, type Manifest, type Problem } from "@davit/core";
import { type LoadedInput, loadInput } from "@davit/sdk";
import { stdinFor } from "../../terminal.ts";
import type { DeployContext } from "./options.ts";

/** It is read here, once, because the front end adds to it and chooses from it. */
export async function readInput({ flags: { filename }, io, warn }: DeployContext): Promise<LoadedInput> {
  const stdin = stdinFor(filename, io);
  if (stdin && filename.length > 1)
    throw new DavitError({ code: "INVALID_OPTION", message: "-f takes either - or paths, not both." });
  const input = await loadInput({ files: filename, stdin, signal: io.signal });
  warn(input.warnings);
  return input;
}

/** v1 puts every object into the namespace of `-n`, and v2 refuses one that names another. */
export function strayWarnings(manifests: readonly Manifest[], namespace: string): Problem[] {
  return manifests
    .filter(({ resource }) => (resource.metadata.namespace || namespace) !== namespace)
    .map(({ resource: { kind, metadata }, source }) => ({
      code: "SUSPICIOUS_VALUE",
      message: `${kind}/${metadata.name} names the namespace ${metadata.namespace}, which -n ${namespace} overrides.`,
      hint: "Remove the namespace from the manifest, or leave out -n. Until then nothing in other namespaces is pruned.",
      source,
    }));
}
