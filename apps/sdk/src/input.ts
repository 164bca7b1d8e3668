import { isConfigDocument, readPolicy } from "@davit/config";
import {
  DavitError,
  type Manifest,
  type Problem,
  type Resource,
  sourceOf,
  stringifyJson,
  throwIfAny,
} from "@davit/core";
import { loadManifests, parseManifests } from "@davit/parse";
import { type AppId, type AppInput, emptyInputProblems } from "@davit/plan";
import type { InputOptions } from "./options.ts";

/** Reads all of the input or none: rejects with every problem in it. */
export async function readInput(
  sources: readonly (InputOptions & { readonly app: AppId })[],
  { allowEmpty, signal }: { allowEmpty?: boolean; signal?: AbortSignal },
): Promise<AppInput[]> {
  const read = await Promise.all(
    sources.map(async ({ app, files, stdin, resources }) => {
      if (!files && !resources) {
        throw new DavitError({
          code: "INVALID_OPTION",
          message: "No input was named.",
          hint: "Pass files or resources.",
        });
      }
      const loaded = await loadManifests(files ?? [], { stdin, signal, nameless: isConfigDocument });
      const given = (resources ?? []).map(checked);
      const configured = readPolicy([loaded, ...given].flatMap(({ manifests }) => manifests));
      const reports = [loaded, ...given, configured];
      const { manifests, policy } = configured;
      const warnings = reports.flatMap((report) => report.warnings);
      const input = { app, manifests, policy, blank: loaded.blank, skipped: loaded.skipped, warnings };
      return { input, problems: reports.flatMap(({ problems }) => problems) };
    }),
  );
  throwIfAny(read.flatMap(({ problems }) => problems));
  const inputs = read.map(({ input }) => input);
  // The planner checks this too, but only after the cluster has been read.
  if (!allowEmpty) throwIfAny(emptyInputProblems(inputs));
  return inputs;
}

/** A program's objects get the same checks as a file's. */
function checked(item: Resource | Manifest, index: number) {
  if (isManifest(item)) return { manifests: [item], problems: [], warnings: [] };
  const source = { file: `resources[${index}]` };
  const { manifests, problems } = parseManifests(stringifyJson(item) ?? "null", {
    ...source,
    nameless: isConfigDocument,
  });
  const missing: Problem = { code: "INVALID_MANIFEST", message: "This is not a Kubernetes object." };
  const faults = manifests.length + problems.length === 0 ? [missing] : problems;
  return {
    manifests: manifests.map(({ resource }) => ({ resource, source })),
    problems: faults.map((problem) => ({ ...problem, source, excerpt: undefined })),
    warnings: [],
  };
}

function isManifest(item: Resource | Manifest): item is Manifest {
  return typeof item === "object" && item !== null && !("kind" in item) && "resource" in item;
}

/** Points each complaint about a field at that field's line. */
export function locateProblems(inputs: readonly AppInput[], problems: readonly Problem[]): Problem[] {
  const manifests = new Map(
    inputs.flatMap((input) => input.manifests).map((manifest) => [manifest.source, manifest]),
  );
  return problems.map((problem) => {
    const manifest = problem.source && manifests.get(problem.source);
    return manifest && problem.field ? { ...problem, source: sourceOf(manifest, problem.field) } : problem;
  });
}
