import { expect, test } from "vitest";
import {
  apiVersionOf,
  compareRefs,
  compareText,
  formatRef,
  isCustomKind,
  kindOf,
  podTemplatePath,
  refKey,
  refOf,
  splitApiVersion,
} from "../src/index.ts";

const web = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace: "shop" } };
const shop = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } };

test("identity leaves out the version", () => {
  expect(refKey(refOf({ ...web, apiVersion: "apps/v1beta1" }))).toBe(refKey(refOf(web)));
});

test.each(["group", "kind", "namespace", "name"])("identity includes the %s", (field) => {
  const other = { ...refOf(web), [field]: "z" };
  expect(refKey(other)).not.toBe(refKey(refOf(web)));
  expect([compareRefs(refOf(web), other), compareRefs(other, refOf(web))]).toEqual([-1, 1]);
});

test("the core group and the cluster scope are empty", () => {
  expect(refOf(shop)).toEqual({ group: "", kind: "Namespace", namespace: "", name: "shop" });
});

test.each(["v1", "apps/v1"])("%s splits and joins again", (apiVersion) => {
  expect(splitApiVersion(apiVersion).version).toBe("v1");
  expect(apiVersionOf(splitApiVersion(apiVersion))).toBe(apiVersion);
});

test("objects and kinds have names for people and for tables", () => {
  expect([web, shop].map(refOf).map(formatRef)).toEqual(["Deployment/web (shop)", "Namespace/shop"]);
  expect([web, shop].map(kindOf)).toEqual(["Deployment.apps", "Namespace"]);
});

test("text sorts by code unit, not by locale", () => {
  expect(["b", "ä", "B", "a"].sort(compareText)).toEqual(["B", "a", "b", "ä"]);
});

test("a kind is custom unless its group is built in", () => {
  const groups = ["", "apps", "networking.k8s.io", "gateway.networking.k8s.io", "example.com"];
  expect(groups.filter((group) => isCustomKind({ group, kind: "Any" }))).toEqual(groups.slice(3));
});

test.each([
  ["", "Pod", []],
  ["apps", "Deployment", ["spec", "template"]],
  ["batch", "CronJob", ["spec", "jobTemplate", "spec", "template"]],
  ["example.com", "Deployment", undefined],
])("the pod template of %j %s", (group, kind, expected) => {
  expect(podTemplatePath({ group, kind })).toEqual(expected);
});
