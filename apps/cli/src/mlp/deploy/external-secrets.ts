import { arrayAt, kindOf, type Matcher, objectAt, type Resource, refOf, stringAt } from "@davit/core";
import type { PlanOptions } from "@davit/sdk";
import { configRefsOf } from "../checksums/sources.ts";

const GROUP = "external-secrets.io";

const READY = {
  match: {
    type: "any",
    of: ["ExternalSecret", "SecretStore"].map((kind): Matcher => ({ type: "is", group: GROUP, kind })),
  },
  observedGeneration: false,
  conditions: [{ type: "Ready", status: "True", outcome: "ready", observedGeneration: false }],
} as const;

/** Applies a SecretStore, then its ExternalSecrets, then what reads their Secrets, and waits between the steps. */
export function externalSecretsPolicy(resources: readonly Resource[]): NonNullable<PlanOptions["policy"]> {
  const providers = resources.flatMap((resource) => {
    const provided = providedBy(resource);
    return provided ? { match: matcherOf(resource), group: groupOf(resource, provided) } : [];
  });
  const groups = new Set(providers.map(({ group }) => group));
  const ruleBindings = resources.flatMap((resource) => {
    const needed = new Set(neededBy(resource).map((need) => groupOf(resource, need)));
    const rules = [...needed]
      .filter((group) => groups.has(group))
      // With a priority it gives way to an order that the author wrote.
      .map((group) => ({ operation: "apply", position: "after", group, priority: 0 }) as const);
    return rules.length > 0 ? { match: matcherOf(resource), rules } : [];
  });
  return { waitRules: [READY], groupBindings: providers, ruleBindings };
}

function providedBy(resource: Resource): string | undefined {
  const { name } = resource.metadata;
  if (kindOf(resource) === `SecretStore.${GROUP}`) return `store.${name}`;
  if (kindOf(resource) !== `ExternalSecret.${GROUP}`) return undefined;
  return `secret.${stringAt(resource, ["spec", "target", "name"]) || name}`;
}

function neededBy(resource: Resource): string[] {
  if (kindOf(resource) !== `ExternalSecret.${GROUP}`)
    return configRefsOf(resource).flatMap(({ kind, name }) => (kind === "Secret" ? `secret.${name}` : []));
  const perEntry = ["data", "dataFrom"]
    .flatMap((list) => arrayAt(resource, ["spec", list]))
    .map((entry) => objectAt(entry, ["sourceRef", "storeRef"]));
  return [objectAt(resource, ["spec", "secretStoreRef"]), ...perEntry]
    .filter((store) => store.kind !== "ClusterSecretStore")
    .map((store) => `store.${stringAt(store, ["name"]) ?? ""}`);
}

function groupOf({ metadata }: Resource, what: string): string {
  return `${GROUP}/${metadata.namespace}.${what}`;
}

function matcherOf(resource: Resource): Matcher {
  return { type: "is", ...refOf(resource) };
}
