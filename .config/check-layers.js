// Imports point down this table. knip checks that each package.json declares what its code imports.
import { readdirSync, readFileSync } from "node:fs";

const layers = [
  ["bench"],
  ["cli"],
  ["sdk"],
  ["apply"],
  ["observe", "inventory"],
  ["kube"],
  ["parse"],
  ["plan"],
  ["config"],
  ["rebase", "diff", "order", "status"],
  ["core"],
];
const scope = "@davit/";
const depth = (name) => layers.findIndex((layer) => layer.includes(name));

const faults = [];
for (const parent of ["apps", "packages"]) {
  for (const name of readdirSync(parent)) {
    // The test kit stands outside the order, and no product package may depend on it.
    if (name === "testkit") continue;
    if (depth(name) < 0) faults.push(`${parent}/${name} has no place in the table of layers`);
    const { dependencies = {} } = JSON.parse(readFileSync(`${parent}/${name}/package.json`, "utf8"));
    for (const dependency of Object.keys(dependencies).filter((key) => key.startsWith(scope))) {
      if (depth(dependency.slice(scope.length)) <= depth(name)) {
        faults.push(`${parent}/${name} must not depend on ${dependency}`);
      }
    }
  }
}

for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
