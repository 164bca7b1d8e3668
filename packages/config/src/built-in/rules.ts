import type { Matcher, PlainStep } from "@davit/core";
import type { RebaseRule } from "@davit/rebase";
import { joinPolicies, type LabelRule, type Policy, type ReferenceRule } from "../policy.ts";

// These are exactly kapp's paths. Adding one would change objects that kapp has deployed.

const kinds = (group: string, ...names: string[]): Matcher => ({
  type: "any",
  of: names.map((kind) => ({ type: "is", group, kind })),
});

const unless = (match: Matcher, ...switches: string[]): Matcher => ({
  type: "all",
  of: [
    match,
    ...switches.map(
      (name): Matcher => ({ type: "not", of: { type: "annotated", keys: [`kapp.k14s.io/${name}`] } }),
    ),
  ],
});

/** `spec.volumes[].secret` */
const at = (path: string): PlainStep[] =>
  path
    .split(".")
    .flatMap((step): PlainStep[] =>
      step.endsWith("[]") ? [step.slice(0, -2), { allIndexes: true }] : [step],
    );

const WORKLOADS: Matcher = {
  type: "any",
  of: [kinds("apps", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"), kinds("batch", "Job")],
};
const CRON_JOB = kinds("batch", "CronJob");
const POD = kinds("", "Pod");

const ownership = (match: Matcher, path: string): LabelRule => ({
  match: unless(match, "disable-default-ownership-label-rules"),
  path: at(path),
  role: "ownership",
  isDefault: true,
});

const scoping = (match: Matcher, path: string): LabelRule => ({
  match: unless(match, "disable-default-label-scoping-rules", "disable-label-scoping"),
  path: at(path),
  role: "scoping",
  isDefault: true,
});

export const LABEL_RULES: readonly LabelRule[] = [
  ownership(WORKLOADS, "spec.template.metadata.labels"),
  ownership(CRON_JOB, "spec.jobTemplate.spec.template.metadata.labels"),
  ownership(kinds("apps", "StatefulSet"), "spec.volumeClaimTemplates[].metadata.labels"),
  scoping(WORKLOADS, "spec.selector.matchLabels"),
  scoping(kinds("", "Service"), "spec.selector"),
  // kapp only scopes a version that is no longer served, but budgets from then still have the label.
  { ...scoping(kinds("policy", "PodDisruptionBudget"), "spec.selector.matchLabels"), neverAdds: true },
];

/** `*` stands for `configMap` or `secret`. */
const IN_POD_SPEC = [
  ...["containers", "initContainers"].flatMap((list) => [
    `${list}[].env[].valueFrom.*KeyRef`,
    `${list}[].envFrom[].*Ref`,
  ]),
  "volumes[].projected.sources[].*",
];
const POD_SPECS = [
  [WORKLOADS, "spec.template.spec"],
  [CRON_JOB, "spec.jobTemplate.spec.template.spec"],
] as const;
const APP = kinds("kappctrl.k14s.io", "App");
const INSTALL = kinds("packaging.carvel.dev", "PackageInstall");

type Place = readonly [referrer: Matcher, path: string, nameKey?: string];

const OF_EITHER: readonly Place[] = [
  ...POD_SPECS.flatMap(([match, spec]) => IN_POD_SPEC.map((path): Place => [match, `${spec}.${path}`])),
  ...["fetch[].inline.pathsFrom", "template[].ytt.inline.pathsFrom"].map(
    (list): Place => [APP, `spec.${list}[].*Ref`],
  ),
  ...["ytt", "helmTemplate", "cue"].map((tool): Place => [APP, `spec.template[].${tool}.valuesFrom[].*Ref`]),
  [kinds("packaging.carvel.dev", "PackageRepository"), "spec.fetch.inline.pathsFrom[].*Ref"],
];
const WITH_BARE_POD = [...POD_SPECS, [POD, "spec"] as const];
const OF_CONFIG_MAPS = WITH_BARE_POD.map(([match, spec]): Place => [match, `${spec}.volumes[].configMap`]);
const OF_SECRETS: readonly Place[] = [
  ...WITH_BARE_POD.flatMap(([match, spec]): Place[] => [
    [match, `${spec}.volumes[].secret`, "secretName"],
    [match, `${spec}.imagePullSecrets[]`],
  ]),
  ...["secrets[]", "imagePullSecrets[]"].map((path): Place => [kinds("", "ServiceAccount"), path]),
  ...["imgpkgBundle", "http", "git", "helmChart.repository"].map(
    (source): Place => [APP, `spec.fetch[].${source}.secretRef`],
  ),
  [APP, "spec.template[].sops.pgp.privateKeySecretRef"],
  ...[APP, INSTALL].map((match): Place => [match, "spec.cluster.kubeconfigSecretRef"]),
  [INSTALL, "spec.values[].secretRef"],
];

function referencesTo(kind: string, word: string, places: readonly Place[]): ReferenceRule[] {
  const target = kinds("", kind);
  return [...OF_EITHER, ...places].map(([match, path, nameKey = "name"]) => ({
    target,
    match,
    path: at(path.replace("*", word)),
    nameKey,
  }));
}

export const REFERENCE_RULES: readonly ReferenceRule[] = [
  ...referencesTo("ConfigMap", "configMap", OF_CONFIG_MAPS),
  ...referencesTo("Secret", "secret", OF_SECRETS),
];

/** Few are needed: server-side apply already leaves others' fields alone. */
export const REBASE_RULES: readonly RebaseRule[] = [
  // secretgen-controller fills this in, over the placeholder that the manifest must declare.
  {
    match: unless(
      {
        type: "all",
        of: [{ type: "annotated", keys: ["secretgen.carvel.dev/image-pull-secret"] }, kinds("", "Secret")],
      },
      "disable-default-secretgen-rebase-rules",
    ),
    path: ["data", ".dockerconfigjson"],
    type: "copy",
    sources: ["live", "desired"],
  },
];

/** The policy of an app with no Config. */
export const defaultPolicy: Policy = joinPolicies([{ rebaseRules: REBASE_RULES }]);
