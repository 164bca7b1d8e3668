import { valueAt, withValue } from "@davit/core";
import { describe, expect, test } from "vitest";
import { defaultPolicy, parseVersionName, referenceRewriter, versionName } from "../src/internal.ts";
import { ALL, annotated, config, object, read } from "./helpers.ts";

const target = (kind, namespace = "shop") => ({
  original: object({ name: "it", namespace }, { apiVersion: "v1", kind }),
  name: "it-ver-2",
});
const steps = (path) => path.split(".").map((step) => (step === "0" ? 0 : step));
const nested = ([step, ...rest], value) =>
  step === undefined ? value : step === 0 ? [nested(rest, value)] : { [step]: nested(rest, value) };

const POD = "spec.template.spec";

test.each([
  ["apps/v1 Deployment", `${POD}.containers.0.env.0.valueFrom.configMapKeyRef.name`, "ConfigMap"],
  ["apps/v1 StatefulSet", `${POD}.initContainers.0.env.0.valueFrom.secretKeyRef.name`, "Secret"],
  ["apps/v1 DaemonSet", `${POD}.containers.0.envFrom.0.secretRef.name`, "Secret"],
  ["apps/v1 ReplicaSet", `${POD}.volumes.0.projected.sources.0.configMap.name`, "ConfigMap"],
  ["batch/v1 Job", `${POD}.volumes.0.secret.secretName`, "Secret"],
  ["batch/v1 CronJob", `spec.jobTemplate.${POD}.imagePullSecrets.0.name`, "Secret"],
  ["v1 Pod", "spec.volumes.0.configMap.name", "ConfigMap"],
  ["v1 ServiceAccount", "secrets.0.name", "Secret"],
  ["kappctrl.k14s.io/v1alpha1 App", "spec.template.0.ytt.valuesFrom.0.configMapRef.name", "ConfigMap"],
  ["packaging.carvel.dev/v1alpha1 PackageInstall", "spec.values.0.secretRef.name", "Secret"],
  // kapp leaves these alone too.
  ["v1 Pod", "spec.containers.0.envFrom.0.configMapRef.name", ""],
  ["networking.k8s.io/v1 Ingress", "spec.tls.0.secretName", ""],
])("in %s, %s follows a versioned %j", (title, path, followed) => {
  const [apiVersion, kind] = title.split(" ");
  const referrer = object({}, { apiVersion, kind, ...nested(steps(path), "it") });
  const follows = (candidate) =>
    valueAt(referenceRewriter([target(candidate)], defaultPolicy)(referrer), steps(path)) === "it-ver-2";
  expect(["ConfigMap", "Secret"].filter(follows).join()).toBe(followed);
});

describe("under a template rule", () => {
  const rule = `templateRules: [{${ALL}, affectedResources: {objectReferences: [{${ALL}, path: [spec], nameKey: id}]}}]`;

  test.each([
    [{ id: "it" }, "shop", "it-ver-2"],
    [{ id: "it", kind: "Secret", apiVersion: "v1" }, "shop", "it-ver-2"],
    [{ id: "it", namespace: "ops" }, "ops", "it-ver-2"],
    [{ id: "it" }, "ops", "it"],
    [{ id: "it", namespace: "ops" }, "shop", "it"],
    [{ id: "it", kind: "ConfigMap" }, "shop", "it"],
    [{ id: "it", apiVersion: "example.com/v1" }, "shop", "it"],
    [{ id: "item" }, "shop", "item"],
    [{ name: "it" }, "shop", undefined],
  ])("%j, with the Secret in %s, names %s", (spec, namespace, id) => {
    const rewrite = referenceRewriter([target("Secret", namespace)], read(config(rule)).policy);
    expect(rewrite(object({}, { spec }))).toEqual(withValue(object({}, { spec }), ["spec", "id"], id));
  });
});

test.each([
  ['{"name": "it", "kind": "Secret", "apiVersion": "v1"}', "apiVersion: v1\nkind: Secret\nname: it-ver-2\n"],
  [
    "{apiVersion: v1, kind: Secret, namespace: shop, name: it}",
    "apiVersion: v1\nkind: Secret\nname: it-ver-2\nnamespace: shop\n",
  ],
  ["{apiVersion: v1, kind: ConfigMap, name: it}", "{apiVersion: v1, kind: ConfigMap, name: it}"],
])("the explicit reference %s becomes %j", (before, after) => {
  const key = "kapp.k14s.io/versioned-explicit-ref.a";
  const rewrite = referenceRewriter([target("Secret")], defaultPolicy);
  expect(rewrite(annotated({ [key]: before }))).toEqual(annotated({ [key]: after }));
});

test("only a version's name parses as one", () => {
  expect(parseVersionName(versionName("a-ver-1", 12))).toEqual({ base: "a-ver-1", version: 12 });
  expect(["a", "a-ver-", "a-ver-0", "a-ver-01", "a-ver-1b", "-ver-1"].filter(parseVersionName)).toEqual([]);
});
