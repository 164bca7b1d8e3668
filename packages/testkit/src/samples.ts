import { randomUUID } from "node:crypto";
import { type PodBehaviour, podSpec } from "./node/behaviours.ts";

// The smallest valid manifest of each common kind. None names a namespace unless `metadata` gives it one.

type Fields = Readonly<Record<string, unknown>>;

/** A name, or the whole metadata. */
type Named = string | ({ readonly name: string; readonly namespace?: string } & Fields);

export function object<F extends Fields>(apiVersion: string, kind: string, named: Named, fields?: F) {
  return { apiVersion, kind, metadata: typeof named === "string" ? { name: named } : named, ...fields };
}

const labelsOf = (named: Named) => ({ app: typeof named === "string" ? named : named.name });

export const namespace = (named: Named) => object("v1", "Namespace", named);

export const serviceAccount = (named: Named, fields?: Fields) =>
  object("v1", "ServiceAccount", named, fields);

export const configMap = (named: Named, data: Fields = { key: "value" }) =>
  object("v1", "ConfigMap", named, { data });

export const secret = (named: Named, stringData: Fields = { password: "hunter2" }) =>
  object("v1", "Secret", named, { stringData });

export const service = (named: Named, spec?: Fields) =>
  object("v1", "Service", named, {
    spec: { selector: labelsOf(named), ports: [{ name: "http", port: 80 }], ...spec },
  });

export const claim = (named: Named, spec?: Fields) =>
  object("v1", "PersistentVolumeClaim", named, {
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } }, ...spec },
  });

interface WorkloadOptions {
  readonly behaviour?: PodBehaviour;
  /** The selector and the pods' labels. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Added to the pod's spec. */
  readonly pod?: Fields;
  /** Added to the workload's spec. */
  readonly spec?: Fields;
}

function workload(kind: string, named: Named, options: WorkloadOptions) {
  const { behaviour = "ready", labels = labelsOf(named), pod, spec } = options;
  const template = { metadata: { labels }, spec: { ...podSpec(behaviour), ...pod } };
  return object("apps/v1", kind, named, { spec: { selector: { matchLabels: labels }, template, ...spec } });
}

export const deployment = (named: Named, options: WorkloadOptions = {}) =>
  workload("Deployment", named, options);

export const statefulSet = (named: Named, options: WorkloadOptions = {}) =>
  workload("StatefulSet", named, options);

export function job(named: Named, { behaviour = "succeeding", labels, pod, spec }: WorkloadOptions = {}) {
  const template = { metadata: { labels }, spec: { ...podSpec(behaviour), ...pod } };
  return object("batch/v1", "Job", named, { spec: { backoffLimit: 0, template, ...spec } });
}

interface CrdOptions {
  /** By default a new one, so that tests on one cluster do not meet. */
  readonly group?: string;
  readonly versions?: readonly string[];
  readonly scope?: "Namespaced" | "Cluster";
  /** The schema of `spec`. By default, anything goes. */
  readonly schema?: Fields;
}

/** Defines the kind `Widget`, with a status subresource. The first version is the stored one. */
export function crd(options: CrdOptions = {}) {
  const anything = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
  const {
    group = `g${randomUUID().slice(0, 8)}.example.com`,
    versions = ["v1"],
    scope = "Namespaced",
    schema = anything,
  } = options;
  const spec = {
    group,
    scope,
    names: { kind: "Widget", plural: "widgets" },
    versions: versions.map((name, index) => ({
      name,
      served: true,
      storage: index === 0,
      subresources: { status: {} },
      schema: { openAPIV3Schema: { type: "object", properties: { spec: schema, status: anything } } },
    })),
  };
  return { ...object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `widgets.${group}`), spec };
}

/** An instance of what `crd` returned, at its first version. */
export function widget(
  { spec: { group, versions } }: ReturnType<typeof crd>,
  named: Named,
  spec: Fields = {},
) {
  return object(`${group}/${versions[0]?.name}`, "Widget", named, { spec });
}
