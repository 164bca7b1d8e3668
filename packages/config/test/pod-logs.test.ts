import { expect, test } from "vitest";
import { asksForDeployLogs, deployLogContainers } from "../src/internal.ts";

const annotated = (value, names) => ({
  annotations: { "kapp.k14s.io/deploy-logs": value, "kapp.k14s.io/deploy-logs-container-names": names },
});
const pod = (...values) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: "a", ...annotated(...values) },
});

test.each([
  [undefined, false, false],
  ["", true, false],
  ["for-new", true, false],
  ["for-existing", false, true],
  ["for-new-or-existing", true, true],
  ["constructor", false, false],
])("deploy-logs: %j shows new pods: %s, and existing ones: %s", (value, ...expected) => {
  const shows = (existing) => deployLogContainers(pod(value), { existing, all: false }) !== undefined;
  expect([shows(false), shows(true)]).toEqual(expected);
});

test.each([
  ["", ["app", "app-init", "proxy"]],
  ["app, proxy", ["app", "proxy"]],
  ["app%", ["app", "app-init"]],
  ["*init,%rox%", ["app-init", "proxy"]],
])("the names %j limit the containers, also when all pods are shown", (names, expected) => {
  const shows = deployLogContainers(pod(undefined, names), { existing: true, all: true });
  expect(["app", "app-init", "proxy"].filter(shows)).toEqual(expected);
});

test("only the annotation of a pod or its template asks for logs", () => {
  const job = { apiVersion: "batch/v1", kind: "Job", metadata: { name: "a", ...annotated("") } };
  const withTemplate = { ...job, spec: { template: { metadata: annotated("") } } };
  expect([pod(""), job, withTemplate].map(asksForDeployLogs)).toEqual([true, false, true]);
});
