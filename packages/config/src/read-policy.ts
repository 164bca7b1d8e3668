import {
  type JsonObject,
  type Manifest,
  type Problem,
  type Ref,
  type Resource,
  refKey,
  refOf,
  stringAt,
  withValue,
} from "@davit/core";
import { checkAnnotations } from "./annotations/check.ts";
import { treatmentOf } from "./annotations/read.ts";
import { defaultPolicy } from "./built-in/rules.ts";
import { isConfigDocument, readConfig } from "./document/read.ts";
import { joinPolicies, type Policy } from "./policy.ts";
import { Findings } from "./problems/findings.ts";

export interface PolicyReading {
  /** What is to be deployed: the input without its Config documents. A ConfigMap that holds a Config stays. */
  readonly manifests: Manifest[];
  /** Not to be acted on if there are problems. */
  readonly policy: Policy;
  readonly problems: Problem[];
  readonly warnings: Problem[];
  /** The problem to report if ytt cannot be run. It names the first rule that needs it. */
  readonly withoutScripts: Problem[];
  /** The objects that say they are no part of the app, such as test hooks. */
  readonly leftOut: Manifest[];
}

/** Reads every Config in the input, in order and then `more`, and checks every object's annotations. Never throws. */
export function readPolicy(input: readonly Manifest[], more: Partial<Policy> = {}): PolicyReading {
  const findings = new Findings();
  const parts: Partial<Policy>[] = [defaultPolicy];
  for (const manifest of input) {
    const problemsBefore = findings.problems.length;
    const config = readConfig(manifest.resource, findings.about(manifest, "INVALID_CONFIG"));
    // A rule that was only partly read could match too much, so a Config with a problem is not used.
    if (config && findings.problems.length === problemsBefore) parts.push(config);
  }
  const policy = joinPolicies([...parts, more]);

  const manifests = input
    .filter(({ resource }) => !isConfigDocument(resource.apiVersion, resource.kind))
    .map(withHookName);
  const keys = new Set(manifests.map(({ resource }) => refKey(refOf(resource))));
  for (const manifest of manifests) {
    const own = manifest.resource.metadata.namespace ?? "";
    // A manifest without a namespace gets one later, which may be the one named.
    const isInInput = (ref: Ref) =>
      [ref.namespace || own, ""].some((namespace) => keys.has(refKey({ ...ref, namespace })));
    checkAnnotations(manifest.resource, {
      policy,
      isInInput,
      report: findings.about(manifest, "INVALID_MANIFEST"),
    });
  }
  const leftOut = new Set(manifests.filter(({ resource }) => treatmentOf(resource, policy).leftOut));
  const { problems, warnings, withoutScripts } = findings;
  return {
    manifests: manifests.filter((manifest) => !leftOut.has(manifest)),
    policy,
    problems,
    warnings,
    withoutScripts,
    leftOut: [...leftOut],
  };
}

const GENERATE_NAME = ["metadata", "generateName"];

/** Each run of a hook replaces the last, so the prefix for a generated name can be its name. */
function hookName(document: JsonObject): string | undefined {
  const name = stringAt(document, GENERATE_NAME)?.replace(/[-.]+$/, "");
  const { hook, leftOut } = name ? treatmentOf(document as Resource) : {};
  return hook || leftOut ? name : undefined;
}

/** Whether a document may come without a name. */
export function needsNoName(apiVersion: string, kind: string, document: JsonObject): boolean {
  return isConfigDocument(apiVersion, kind) || hookName(document) !== undefined;
}

function withHookName(manifest: Manifest): Manifest {
  const name = manifest.resource.metadata.name ? undefined : hookName(manifest.resource);
  if (name === undefined) return manifest;
  return {
    ...manifest,
    resource: withValue(withValue(manifest.resource, GENERATE_NAME, undefined), ["metadata", "name"], name),
  };
}
