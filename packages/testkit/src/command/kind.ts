import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { KUBERNETES_VERSION } from "../binaries/catalogue.ts";

const NAME = "davit-test";

/** Without `--kubeconfig`, kind would edit the user's own. */
const target = (kubeconfig: string) => ["--name", NAME, "--kubeconfig", kubeconfig];
const kubeconfigIn = (folder: string) => join(folder, "kind-kubeconfig");

export async function kindUp(folder: string): Promise<string> {
  const kubeconfig = kubeconfigIn(folder);
  const exists = (await kind(["get", "clusters"])).split(/\r?\n/).includes(NAME);
  const fresh = ["--image", `kindest/node:v${KUBERNETES_VERSION}`, "--wait", "5m"];
  await kind(
    exists
      ? ["export", "kubeconfig", ...target(kubeconfig)]
      : ["create", "cluster", ...target(kubeconfig), ...fresh],
  );
  return kubeconfig;
}

export async function kindDown(folder: string): Promise<boolean> {
  const kubeconfig = kubeconfigIn(folder);
  if (!existsSync(kubeconfig)) return false;
  await kind(["delete", "cluster", ...target(kubeconfig)]);
  await rm(kubeconfig, { force: true });
  return true;
}

async function kind(args: readonly string[]): Promise<string> {
  const child = spawn("kind", args, { stdio: ["ignore", "pipe", "inherit"] });
  const [output] = await Promise.all([text(child.stdout), once(child, "close")]).catch((cause: Error) => {
    throw new Error("Cannot run kind. Install it from https://kind.sigs.k8s.io, or leave out --kind.", {
      cause,
    });
  });
  if (child.exitCode !== 0) throw new Error(`"kind ${args.slice(0, 2).join(" ")}" failed.`);
  return output;
}
