import { parseEnvironment } from "@davit/project";
import { expect, test } from "vitest";
import { droppedClusters } from "../src/project/dropped.ts";

const environments = { prod: { clusters: [{ context: "eu" }] }, dev: { clusters: [{ context: "dev" }] } };
const file = JSON.stringify({ project: "shop", namespace: "shop", environments, apps: {} });
const prod = parseEnvironment(file, { file: "davit.yaml", name: "prod" });

test.for([
  ["prod", "eu", false],
  ["prod", "us", true],
  ["dev", "dev", false],
  ["staging", "eu", true],
])(
  "in prod, the pin of environment %s and cluster %s gives a warning: %s",
  ([environment, cluster, warns]) => {
    const warnings = droppedClusters([{ environment, cluster }], prod, "davit.lock");
    const named = expect.stringContaining(`no longer has cluster ${cluster} of environment ${environment}`);
    expect(warnings.map(({ message }) => message)).toEqual(warns ? [named] : []);
  },
);
