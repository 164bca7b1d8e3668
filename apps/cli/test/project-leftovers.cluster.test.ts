import { appendFile, readFile } from "node:fs/promises";
import { join } from "node:path";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { withProject } from "./project-support.ts";

const a = samples.configMap("a");

describe.concurrent("a project", () => {
  test("warns of a cluster that has left the file, also after a new pin, and not of one with a new name", async (context) => {
    const project = await withProject(context);
    const lock = join(project.folder, "davit.lock");
    await appendFile(lock, "    us: { namespace: shop, uids: { Namespace/kube-system: other } }\n");
    await project.declare({ web: [a] }, { prod: { clusters: [{ context: "eu", name: "europe" }] } });
    await project.succeeds("pin -e prod");
    expect((await readFile(lock, "utf8")).match(/(?<=^ {4})\w+/gm)).toEqual(["europe", "us"]);
    for (const command of ["plan", "status"])
      expect((await project.run(`${command} -e prod`)).stderr).toContain("no longer has cluster us");
  });

  test("lists a namespace that it has created in the status of no app", async (context) => {
    const project = await withProject(context);
    const namespace = `${project.namespace}-new`;
    expect(await project.deploy({ web: { manifests: [a], namespace } })).toContain(`Namespace/${namespace}`);
    const { clusters } = JSON.parse(await project.succeeds("status -e prod -o json"));
    expect(clusters[0].apps[0].objects.map(({ ref }) => ref.kind)).toEqual(["ConfigMap"]);
  });
});
