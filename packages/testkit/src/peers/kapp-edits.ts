import { createHash } from "node:crypto";
import { type Fields, mapsAt, type Placed } from "./objects.ts";

// What kapp's built-in Config does to a manifest.

export const md5 = (text: string) => createHash("md5").update(text).digest("hex");

export const keyOf = ({ namespace, group, body }: Placed) =>
  `${namespace}/${group}/${body.kind}/${body.metadata.name}`;

export const isAnnotated = ({ body }: Placed, name: string) =>
  mapsAt(body, "metadata.annotations").some((annotations) => `kapp.k14s.io/${name}` in annotations);

const WORKLOADS = ["apps/Deployment", "apps/ReplicaSet", "apps/StatefulSet", "apps/DaemonSet", "batch/Job"];
const POD_TEMPLATES = new Map([
  ...WORKLOADS.map((kind) => [kind, "spec.template"] as const),
  ["batch/CronJob", "spec.jobTemplate.spec.template"],
]);
const SELECTORS = new Map([
  ...WORKLOADS.map((kind) => [kind, "spec.selector.matchLabels"] as const),
  ["/Service", "spec.selector"],
]);

const kindOf = ({ group, body }: Placed) => `${group}/${body.kind}`;

export function addLabels(
  placed: Placed,
  { app, scopeSelectors }: { app: Fields; scopeSelectors: boolean },
): void {
  const labels = { ...app, "kapp.k14s.io/association": `v1.${md5(keyOf(placed))}` };
  const template = POD_TEMPLATES.get(kindOf(placed));
  const nested = template && !isAnnotated(placed, "disable-default-ownership-label-rules");
  for (const holder of ["", ...(nested ? [template, "spec.volumeClaimTemplates.*"] : [])]) {
    for (const map of mapsAt(placed.body, `${holder}.metadata.labels`, { create: 2 }))
      Object.assign(map, labels);
  }
  const selector = SELECTORS.get(kindOf(placed));
  const optsOut = ["disable-default-label-scoping-rules", "disable-label-scoping"].some((name) =>
    isAnnotated(placed, name),
  );
  if (selector && scopeSelectors && !optsOut) {
    for (const map of mapsAt(placed.body, selector)) Object.assign(map, app);
  }
}

const inContainers = (...paths: string[]) =>
  ["containers", "initContainers"].flatMap((list) => paths.map((path) => `${list}.*.${path}`));

/** By the kind that is referred to. Paths start at a pod's spec. */
const REFERENCES = new Map([
  [
    "ConfigMap",
    {
      anyPod: ["volumes.*.configMap"],
      templates: [
        "volumes.*.projected.sources.*.configMap",
        ...inContainers("env.*.valueFrom.configMapKeyRef", "envFrom.*.configMapRef"),
      ],
      account: [],
    },
  ],
  [
    "Secret",
    {
      anyPod: ["volumes.*.secret", "imagePullSecrets.*"],
      templates: [
        "volumes.*.projected.sources.*.secret",
        ...inContainers("env.*.valueFrom.secretKeyRef", "envFrom.*.secretRef"),
      ],
      account: ["secrets.*", "imagePullSecrets.*"],
    },
  ],
]);

export function renameReferences(
  holder: Placed,
  { kind, from, to }: { kind: string; from: string; to: string },
): void {
  const { anyPod = [], templates = [], account = [] } = REFERENCES.get(kind) ?? {};
  const template = POD_TEMPLATES.get(kindOf(holder));
  const paths = [
    ...(template ? [...anyPod, ...templates].map((path) => `${template}.spec.${path}`) : []),
    ...(kindOf(holder) === "/Pod" ? anyPod.map((path) => `spec.${path}`) : []),
    ...(kindOf(holder) === "/ServiceAccount" ? account : []),
  ];
  for (const reference of paths.flatMap((path) => mapsAt(holder.body, path))) {
    for (const field of ["name", "secretName"]) if (reference[field] === from) reference[field] = to;
  }
}
