import type { Fault } from "./findings.ts";

/** What kapp does and davit does not. To ignore any of these would deploy something other than what was meant. */
export function unsupported(name: string, instead = "Remove it."): Fault {
  return { message: `${name} is not supported.`, hint: instead };
}

/** Keys of a Config. `beside` is a supported key of the same map. */
export const UNSUPPORTED_KEYS: readonly { key: string; beside: string; instead?: string }[] = [
  {
    key: "ytt",
    beside: "sources",
    instead: "Use a path instead; a {where: {name: app}} step picks a list item by key.",
  },
  { key: "ytt", beside: "conditionMatchers", instead: "Use conditionMatchers instead." },
  { key: "timeout", beside: "unblockChanges", instead: "Remove it; --timeout limits the whole run." },
  ...[
    "ownershipLabelRules",
    "labelScopingRules",
    "additionalLabels",
    "templateRules",
    "diffAgainstLastAppliedFieldExclusionRules",
    "diffAgainstExistingFieldExclusionRules",
    "preflightRules",
  ].map((key) => ({ key, beside: "rebaseRules" })),
];

/** Annotations. With `unlessEmpty`, the value `""` asks for the default and is accepted. */
export const UNSUPPORTED_ANNOTATIONS = new Map<string, { instead?: string; unlessEmpty?: true }>([
  ["kapp.k14s.io/versioned", {}],
  ["kapp.k14s.io/num-versions", {}],
  ["kapp.k14s.io/versioned-keep-original", {}],
  ["kapp.k14s.io/versioned-explicit-ref", {}],
  ["kapp.k14s.io/nonce", {}],
  ["kapp.k14s.io/renew-duration", {}],
  ["kapp.k14s.io/exists", {}],
  ["kapp.k14s.io/noop", {}],
  ["kapp.k14s.io/create-strategy", { unlessEmpty: true }],
  [
    "kapp.k14s.io/update-strategy",
    {
      unlessEmpty: true,
      instead: 'Remove it; davit.dev/recreate: "true" replaces an object whose immutable fields change.',
    },
  ],
  ["kapp.k14s.io/owned-for-deletion", {}],
  ["kapp.k14s.io/apps-v1-deployment-wait-minimum-replicas-available", {}],
  ["kapp.k14s.io/deploy-logs", {}],
  ["kapp.k14s.io/deploy-logs-container-names", {}],
]);

/** Other tools' annotations that draw a warning only: rendered charts are full of them, and kubectl ignores them too. */
export const UNHEEDED_ANNOTATIONS: readonly string[] = [
  "helm.sh/hook",
  "argocd.argoproj.io/hook",
  "argocd.argoproj.io/sync-wave",
  "kustomize.toolkit.fluxcd.io/force",
  "kustomize.toolkit.fluxcd.io/reconcile",
  "kustomize.toolkit.fluxcd.io/ssa",
  "config.kubernetes.io/apply-time-mutation",
  "config.kubernetes.io/local-config",
  "client.lifecycle.config.k8s.io/mutation",
  "mia-platform.eu/deploy",
  "mia-platform.eu/autocreate",
  "mia-platform.eu/await-completion",
  "mia-platform.eu/delete-before-apply",
];
