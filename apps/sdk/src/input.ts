import { needsNoName, joinPolicies, readPolicy } from "@davit/config";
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
import type { InputOptions, PlanningOptions } from "./options.ts";
import { kustomized, scriptsFor } from "./programs.ts";

/** Reads all of the input or none: rejects with every problem in it. */
export async function readInput(
  sources: readonly (InputOptions & { readonly app: AppId })[],
  options: PlanningOptions & { readonly signal?: AbortSignal },
): Promise<AppInput[]> {
  const read = await Promise.all(sources.map((source) => readOne(source, options)));
  throwIfAny(read.flatMap(({ problems }) => problems));
  const inputs = read.map(({ input }) => input);
  // The planner checks these too, but only after the cluster has been read.
  if (!options.allowEmpty) throwIfAny(emptyInputProblems(inputs));
  await scriptsFor(inputs, {
    env: options.env,
    problem: read.flatMap(({ withoutScripts }) => withoutScripts)[0],
  });
  return inputs;
}

async function readOne(
  { app, files, stdin, resources, kustomize }: InputOptions & { readonly app: AppId },
  { signal, env, folders, placement, policy: more = {} }: PlanningOptions & { readonly signal?: AbortSignal },
) {
  if (!files && !resources && !kustomize) {
    throw new DavitError({
      code: "INVALID_OPTION",
      message: "No input was named.",
      hint: "Pass files or resources.",
    });
  }
  const nameless = needsNoName;
  const loaded = await loadManifests(files ?? [], { stdin, signal, folders, nameless });
  const built = await Promise.all(
    (kustomize ?? []).map((directory) => kustomized(directory, { env, signal, nameless })),
  );
  const parts = [loaded, ...built, ...(resources ?? []).map(checked)];
  const configured = readPolicy(parts.flatMap(({ manifests }) => manifests));
  const reports = [...parts, configured];
  const input = {
    app,
    manifests: configured.manifests,
    policy: joinPolicies([configured.policy, more]),
    placement,
    blank: [loaded, ...built].flatMap(({ blank }) => blank),
    skipped: [...loaded.skipped, ...configured.leftOut],
    warnings: reports.flatMap((report) => report.warnings),
  };
  return {
    input,
    problems: reports.flatMap(({ problems }) => problems),
    withoutScripts: configured.withoutScripts,
  };
}

/** A program's objects get the same checks as a file's. */
function checked(item: Resource | Manifest, index: number) {
  if (isManifest(item)) return { manifests: [item], problems: [], warnings: [] };
  const source = { file: `resources[${index}]` };
  const { manifests, problems } = parseManifests(stringifyJson(item) ?? "null", {
    ...source,
    nameless: needsNoName,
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
