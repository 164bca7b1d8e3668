import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { findBinary } from "@davit/testkit";
import { SHORT_LIVED } from "./chart-support.ts";

const example = (name) => fileURLToPath(new URL(`../../../examples/project/${name}`, import.meta.url));
const [recipient] = /\bage1\w+/.exec(readFileSync(example(".sops.yaml"), "utf8"));
const programs = await Promise.all(["sops", "helm", "kustomize"].map((name) => findBinary(name)));

export const env = {
  ...SHORT_LIVED,
  PATH: programs.map(dirname).join(delimiter),
  SOPS_AGE_KEY_FILE: example("example-key.txt"),
};

/** With `only`, just the values below the keys that it matches. */
export function encrypt(input, { only, type = "yaml" } = {}) {
  const flags = ["--age", recipient, "--filename-override", `file.${type}`];
  const args = ["encrypt", ...flags, ...(only ? ["--encrypted-regex", `^(${only})$`] : [])];
  return execFileSync(programs[0], args, { input, env, encoding: "utf8" });
}
