import { expect, it } from "vitest";
import { readiness } from "../src/index.ts";

const API_VERSIONS = {
  Deployment: "apps/v1",
  StatefulSet: "apps/v1",
  DaemonSet: "apps/v1",
  ReplicaSet: "apps/v1",
  Job: "batch/v1",
  CronJob: "batch/v1",
  Role: "rbac.authorization.k8s.io/v1",
  CustomResourceDefinition: "apiextensions.k8s.io/v1",
  APIService: "apiregistration.k8s.io/v1",
  Widget: "example.com/v1",
};

/** An object at generation 2. */
export const live = (kind, spec = {}, status = {}, metadata = {}) => ({
  apiVersion: API_VERSIONS[kind] ?? "v1",
  kind,
  metadata: { name: "web", generation: 2, ...metadata },
  spec,
  status,
});

export const condition = (type, status, more = {}) => ({ type, status, ...more });
export const having = (...conditions) => ({ conditions });

/** The status of a workload whose controller has seen generation 2. */
export const replicas = (total, updated, ready, more = {}) => ({
  observedGeneration: 2,
  replicas: total,
  updatedReplicas: updated,
  readyReplicas: ready,
  availableReplicas: ready,
  ...more,
});

export const UNSEEN = "progressing: waiting for its controller to see the change";

export function verdict(object, options = {}) {
  const { state, message } = readiness(object, options);
  return `${state}: ${message}`;
}

/** A test for each row: the arguments for `build`, then the verdict, which also names the test. */
export function verdicts(build, rows, options = {}) {
  it.each(rows.map((row) => [row.at(-1), row.slice(0, -1)]))("%s", (expected, inputs) => {
    expect(verdict(build(...inputs), options)).toBe(expected);
  });
}
