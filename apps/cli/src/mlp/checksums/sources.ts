import {
  arrayAt,
  type Json,
  kindOf,
  objectAt,
  podTemplatePath,
  type Resource,
  refOf,
  stringAt,
  valueAt,
} from "@davit/core";
import type { Hashable } from "./hash.ts";

/** A ConfigMap or Secret that a workload reads: all of it, or one key. */
export interface ConfigRef {
  readonly kind: "ConfigMap" | "Secret";
  readonly name: string;
  readonly key?: string;
}

const VOLUMES = [
  { kind: "ConfigMap", name: ["configMap", "name"] },
  { kind: "Secret", name: ["secret", "secretName"] },
] as const;

const VARIABLES = [
  { kind: "ConfigMap", field: "configMapKeyRef" },
  { kind: "Secret", field: "secretKeyRef" },
] as const;

function podSpecOf(workload: Resource): Json | undefined {
  const template = podTemplatePath(refOf(workload));
  return template && valueAt(workload, [...template, "spec"]);
}

export function containersOf(workload: Resource): Json[] {
  return ["initContainers", "containers"].flatMap((list) => arrayAt(podSpecOf(workload), [list]));
}

/** Like mlp, it leaves out `envFrom` and projected volumes. */
export function configRefsOf(workload: Resource): ConfigRef[] {
  const mounted = arrayAt(podSpecOf(workload), ["volumes"]).flatMap((volume) =>
    VOLUMES.map(({ kind, name }) => ({ kind, name: stringAt(volume, name) ?? "" })),
  );
  const read = containersOf(workload)
    .flatMap((container) => arrayAt(container, ["env"]))
    .flatMap((variable) =>
      VARIABLES.map(({ kind, field }) => {
        const [name = "", key = ""] = ["name", "key"].map((part) =>
          stringAt(variable, ["valueFrom", field, part]),
        );
        return { kind, name, key };
      }),
    );
  return [...mounted, ...read].filter(({ name }) => name !== "");
}

/** Where each kind keeps text and where base64. */
const FIELDS = new Map([
  ["ConfigMap", { text: "data", encoded: "binaryData" }],
  ["Secret", { text: "stringData", encoded: "data" }],
]);

function entriesOf(source: Resource | undefined, field: "text" | "encoded"): [string, string][] {
  const name = source && FIELDS.get(kindOf(source))?.[field];
  return Object.entries(name ? objectAt(source, [name]) : {}).map(([key, value]) => [
    key,
    typeof value === "string" ? value : "",
  ]);
}

/** Each key's bytes in base64, however they were written. */
export function bytesOf(source: Resource | undefined): Map<string, string> {
  return new Map([
    ...entriesOf(source, "encoded").map(
      ([key, value]) => [key, Buffer.from(value, "base64").toString("base64")] as const,
    ),
    ...entriesOf(source, "text").map(([key, value]) => [key, Buffer.from(value).toString("base64")] as const),
  ]);
}

/** What v2 hashes for one reference. Undefined if the key is not there. */
export function contentOf(source: Resource, key: string | undefined): Hashable | undefined {
  if (key === undefined) return bytesOf(source);
  return new Map(entriesOf(source, "text")).get(key) ?? bytesOf(source).get(key);
}
