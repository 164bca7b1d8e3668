import {
  arrayAt,
  type FieldPath,
  formatPath,
  isCustomKind,
  kindOf,
  objectAt,
  refOf,
  type Refusal,
  type Resource,
  stringAt,
  valueAt,
  withValue,
} from "@davit/core";
import { appliedFields } from "../model/mark.ts";
import { picks } from "../writes/field-set.ts";
import { contentOf } from "./content.ts";

const annotations = (...keys: string[]) => keys.map((key) => ["metadata", "annotations", key]);

const BOUND = annotations("pv.kubernetes.io/bind-completed", "pv.kubernetes.io/bound-by-controller");
const JOB_LABELS = [
  ["metadata", "labels"],
  ["spec", "selector", "matchLabels"],
  ["spec", "template", "metadata", "labels"],
].flatMap((place) => ["controller-uid", "batch.kubernetes.io/controller-uid"].map((key) => [...place, key]));

export const isToken = (object: Resource) => object.type === "kubernetes.io/service-account-token";

/** By kind, what only held for the object with the old uid. */
const OF_THE_OLD_OBJECT: Readonly<Record<string, ((object: Resource) => readonly FieldPath[]) | undefined>> =
  {
    "Job.batch": (job) => (valueAt(job, ["spec", "manualSelector"]) ? [] : JOB_LABELS),
    Pod: () => [
      ["spec", "nodeName"],
      ["spec", "priority"],
      ["spec", "ephemeralContainers"],
    ],
    Secret: (secret) =>
      isToken(secret)
        ? [["data", "token"], ["data", "ca.crt"], ...annotations("kubernetes.io/service-account.uid")]
        : [],
    PersistentVolumeClaim: () => [
      ...BOUND,
      ...annotations(
        "volume.kubernetes.io/selected-node",
        "volume.kubernetes.io/storage-provisioner",
        "volume.beta.kubernetes.io/storage-provisioner",
      ),
    ],
    PersistentVolume: () => [...BOUND, ["spec", "claimRef", "uid"], ["spec", "claimRef", "resourceVersion"]],
  };

/** A deleted object as it can be created again. A custom resource's status may be an ordinary field. */
export function creatable(object: Resource): Resource {
  const stale = OF_THE_OLD_OBJECT[kindOf(object)]?.(object) ?? [];
  const content = stale.reduce((rest, path) => withValue(rest, path, undefined), contentOf(object));
  return isCustomKind(refOf(object)) ? withValue(content, ["status"], object.status) : content;
}

/** A Service without the addresses and node ports that the server says are taken. What its manifest declared stays. */
export function withoutTaken(
  service: Resource,
  { status, causes }: Refusal,
  before: Resource,
): { service: Resource; taken: string[] } {
  const declared = valueAt(appliedFields(before)?.fieldsV1, ["f:spec"]);
  const isDeclared = ([, field = "", index]: FieldPath) => {
    const node = valueAt(declared, [`f:${field}`]);
    if (index === undefined) return node !== undefined;
    const port = arrayAt(service, ["spec", "ports"])[Number(index)] ?? null;
    return Object.entries(objectAt(node, [])).some(
      ([step, item]) => picks(step, port) && valueAt(item, ["f:nodePort"]),
    );
  };
  const refused = (status === 422 && kindOf(service) === "Service" ? causes : [])
    .filter(({ message }) => /allocat|valid range/.test(message))
    .map(({ field }) => pathsOf(field))
    .filter((paths) => !paths.some(isDeclared))
    .flat()
    .filter((path) => valueAt(service, path) !== undefined);
  return {
    service: refused.reduce((rest, path) => withValue(rest, path, undefined), service),
    taken: refused
      .filter((path) => path[1] !== "clusterIPs")
      .map((path) => `${formatPath(path)} ${stringAt(service, path) ?? Number(valueAt(service, path))}`),
  };
}

function pathsOf(field: string): FieldPath[] {
  const port = /^spec\.ports\[(\d+)\]\.nodePort$/.exec(field)?.[1];
  if (port !== undefined) return [["spec", "ports", Number(port), "nodePort"]];
  const fields = field.startsWith("spec.clusterIP") ? ["clusterIP", "clusterIPs"] : [];
  return (field === "spec.healthCheckNodePort" ? ["healthCheckNodePort"] : fields).map((key) => [
    "spec",
    key,
  ]);
}
