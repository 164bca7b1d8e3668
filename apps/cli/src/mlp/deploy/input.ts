import { Readable } from "node:stream";
import { DavitError, type Manifest, type Problem, throwIfAny } from "@davit/core";
import { isConfigDocument, loadManifests, type PlanOptions } from "@davit/sdk";
import type { DeployContext } from "./options.ts";

export interface Input {
  readonly manifests: readonly Manifest[];
  /** The blank inputs, to be named again: the SDK prunes nothing beside one. */
  readonly blank: Pick<PlanOptions, "files" | "stdin">;
}

/** All of the input or none. It is read here, once, because the front end adds to it and chooses from it. */
export async function readInput({ flags: { filename }, io, warn }: DeployContext): Promise<Input> {
  const stdin = filename.includes("-") ? (io.stdin as AsyncIterable<Uint8Array>) : undefined;
  if (stdin && filename.length > 1)
    throw new DavitError({ code: "INVALID_OPTION", message: "-f takes either - or paths, not both." });
  const loaded = await loadManifests(filename, { stdin, signal: io.signal, nameless: isConfigDocument });
  throwIfAny(loaded.problems);
  warn(loaded.warnings);
  const isBlankStdin = stdin && loaded.blank.length > 0;
  return {
    manifests: loaded.manifests,
    blank: isBlankStdin ? { files: ["-"], stdin: Readable.from([]) } : { files: loaded.blank },
  };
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
