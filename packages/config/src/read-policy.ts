import { type Manifest, type Problem, type Ref, refKey, refOf } from "@davit/core";
import { checkAnnotations } from "./check-annotations.ts";
import { isConfigDocument, readConfig } from "./config-document.ts";
import { Findings } from "./findings.ts";
import { named } from "./naming.ts";
import { defaultPolicy, joinPolicies, type Policy } from "./policy.ts";
import { treatmentOf } from "./treatment.ts";

export interface PolicyReading {
  /** What is to be deployed: the input without its Config documents. A ConfigMap that holds a Config stays. */
  readonly manifests: Manifest[];
  /** Not to be acted on if there are problems. */
  readonly policy: Policy;
  readonly problems: Problem[];
  readonly warnings: Problem[];
  /** A further problem if scripts cannot be run: it names the first rule that is one. */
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
    // Half a rule may reach further than the whole, so a Config with a problem adds nothing.
    if (config && findings.problems.length === problemsBefore) parts.push(config);
  }
  const policy = joinPolicies([...parts, more]);

  const manifests = input
    .filter(({ resource }) => !isConfigDocument(resource.apiVersion, resource.kind))
    .map(named);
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
