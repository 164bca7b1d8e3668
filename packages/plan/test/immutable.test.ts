import { refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { immutableFields } from "../src/writes/immutable.ts";
import { invalid, object, refusal } from "./support.ts";

const judge = (kind, why) => immutableFields(refOf(object(`${kind} a`)), why);

const IMMUTABLE = "Invalid value: {…}: field is immutable";
const SEALED = "Forbidden: field is immutable when `immutable` is set";

// The causes are those of Kubernetes 1.34.
describe.each([
  ["Deployment", "Invalid", "spec.selector", IMMUTABLE],
  ["DaemonSet", "Invalid", "spec.selector", IMMUTABLE],
  ["Job", "Invalid", "spec.template", IMMUTABLE],
  ["Job", "Invalid", "spec.completions", "Invalid value: 2: field is immutable"],
  [
    "StatefulSet",
    "Forbidden",
    "spec",
    "Forbidden: updates to statefulset spec for fields other than 'replicas', … are forbidden",
  ],
  ["Service", "Invalid", "spec.clusterIPs[0]", 'Invalid value: ["None"]: may not change once set'],
  ["ConfigMap", "Forbidden", "data", SEALED],
  ["ConfigMap", "Forbidden", "immutable", SEALED],
  ["Secret", "Forbidden", "data", SEALED],
  ["Secret", "Forbidden", "immutable", SEALED],
  ["Secret", "Invalid", "type", IMMUTABLE],
  ["CustomResourceDefinition", "Invalid", "spec.scope", IMMUTABLE],
  ["RoleBinding", "Invalid", "roleRef", "Invalid value: {…}: cannot change roleRef"],
  ["ClusterRoleBinding", "Invalid", "roleRef", "Invalid value: {…}: cannot change roleRef"],
  ["StorageClass", "Forbidden", "parameters", "Forbidden: updates to parameters are forbidden."],
  [
    "PersistentVolumeClaim",
    "Forbidden",
    "spec",
    "Forbidden: spec is immutable after creation except resources.requests…\n- a\n+ b",
  ],
  [
    "PersistentVolumeClaim",
    "Forbidden",
    "spec.resources.requests.storage",
    "Forbidden: field can not be less than status.capacity",
  ],
  ["Pod", "Forbidden", "spec", "Forbidden: pod updates may not change fields other than…\n- a\n+ b"],
  ["Widget", "Invalid", "spec.a", 'Invalid value: "string": failed rule: self == oldSelf'],
  ["Widget", "Invalid", "spec", 'Invalid value: "object": failed rule: self.a == oldSelf.a'],
  ["Widget", "Invalid", "spec.a", 'Invalid value: "string": Value is immutable'],
])("%s %s %s (%#)", (kind, ...cause) => {
  test("is immutable, however often it is said", () => {
    expect(judge(kind, invalid(cause, cause))).toEqual([cause[1]]);
  });

  test("is not beside a real mistake", () => {
    const mistake = ["Invalid", "metadata.labels", 'Invalid value: "a b": a valid label must be…'];
    expect(judge(kind, invalid(cause, mistake))).toBeUndefined();
  });

  test("is not under another status or another reason", () => {
    expect(judge(kind, { ...invalid(cause), status: 409 })).toBeUndefined();
    expect(judge(kind, invalid(["Required", ...cause.slice(1)]))).toBeUndefined();
  });
});

describe("look-alikes", () => {
  test.each([
    [
      "a mistyped type",
      "Service",
      "NotSupported",
      "spec.type",
      'Unsupported value: "ClusterIPSS": supported values: …',
    ],
    [
      "a node port in use",
      "Service",
      "Invalid",
      "spec.ports[0].nodePort",
      "Invalid value: 30080: provided port is already allocated",
    ],
    ["a port edited by hand", "Service", "Duplicate", "spec.ports[1].name", 'Duplicate value: "http"'],
    [
      "a leftover default",
      "Deployment",
      "Forbidden",
      "spec.strategy.rollingUpdate",
      "Forbidden: may not be specified when strategy `type` is 'Recreate'",
    ],
    [
      "a leftover probe",
      "Deployment",
      "Forbidden",
      "spec.template.spec.containers[0].livenessProbe.tcpSocket",
      "Forbidden: may not specify more than 1 handler type",
    ],
    [
      "a leftover env value",
      "Deployment",
      "Invalid",
      "spec.template.spec.containers[0].env[0].valueFrom",
      'Invalid value: "": may not be specified when `value` is not empty',
    ],
    [
      "an empty selector",
      "Deployment",
      "Invalid",
      "spec.selector",
      "Invalid value: {}: empty selector is invalid for deployment",
    ],
    ["a wrong uid", "Deployment", "Invalid", "metadata.uid", IMMUTABLE],
    ["a wrong uid", "Widget", "Invalid", "metadata.uid", IMMUTABLE],
    [
      "a late finalizer",
      "ConfigMap",
      "Forbidden",
      "metadata.finalizers",
      "Forbidden: no new finalizers can be added if the object is being deleted",
    ],
    [
      "a policy on updates",
      "Deployment",
      "",
      "",
      "ValidatingAdmissionPolicy 'p' denied request: field is immutable",
    ],
    [
      "a policy on updates",
      "Widget",
      "",
      "",
      "ValidatingAdmissionPolicy 'p' denied request: field is immutable",
    ],
    [
      "a dropped stored version",
      "CustomResourceDefinition",
      "Invalid",
      "status.storedVersions[0]",
      'Invalid value: "v1": must appear in spec.versions',
    ],
    [
      "an emptied map",
      "Widget",
      "TypeInvalid",
      "spec.a",
      'Invalid value: "null": spec.a in body must be of type object: "null"',
    ],
    ["a downgrade", "Widget", "Invalid", "spec.a", 'Invalid value: "integer": failed rule: self >= oldSelf'],
    [
      "a rule with a way out",
      "Widget",
      "Invalid",
      "spec.a",
      'Invalid value: "string": failed rule: self == oldSelf || oldSelf == ""',
    ],
    [
      "a rule in the author's unclear words",
      "Widget",
      "Invalid",
      "spec.a",
      'Invalid value: "string": ask the database team',
    ],
    [
      "rules that were not run",
      "Widget",
      "Invalid",
      "<nil>",
      "Invalid value: null: some validation rules were not checked",
    ],
    ["a status field", "Widget", "Invalid", "status.a", IMMUTABLE],
    [
      "the word as a value",
      "Widget",
      "Invalid",
      "spec.a",
      'Invalid value: "immutable-1": failed rule: self >= oldSelf',
    ],
    [
      "the word as a field",
      "Widget",
      "Invalid",
      "spec.immutable",
      "Invalid value: 0: spec.immutable in body should be greater than 1",
    ],
  ])("%s of a %s is not immutable", (_, kind, ...cause) => {
    expect(judge(kind, invalid(cause))).toBeUndefined();
  });

  const conflict = {
    reason: "FieldManagerConflict",
    field: ".spec.selector",
    message: 'conflict with "helm"',
  };
  test.each([
    ["a 422 without causes", refusal(422, "spec.selector: field is immutable")],
    ["a conflict", refusal(409, "Apply failed with 1 conflict", { causes: [conflict] })],
    ["a stale version", refusal(409, "the object has been modified")],
    ["a claim that cannot grow", refusal(403, "only dynamically provisioned pvc can be resized")],
    ["a webhook's denial", refusal(400, 'admission webhook "w" denied the request: field is immutable')],
    ["a webhook that is down", refusal(500, 'failed calling webhook "w"')],
  ])("%s is not immutable", (_, why) => {
    for (const kind of ["Deployment", "PersistentVolumeClaim", "Widget"])
      expect(judge(kind, why)).toBeUndefined();
  });
});
