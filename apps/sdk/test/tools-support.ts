import { execFile } from "node:child_process";
import { Readable } from "node:stream";
import { promisify } from "node:util";
import { findBinary } from "@davit/testkit";
import { setUpProxied } from "./proxied-support.ts";
import { folderWith } from "./support.ts";

/** A manifest with more annotations. */
export const annotated = (manifest, annotations) => ({
  ...manifest,
  metadata: { ...manifest.metadata, annotations: { ...manifest.metadata.annotations, ...annotations } },
});

/** As `setUpProxied`, with the real Helm and kubectl, and with what each deploy did, in order. */
export async function setUpWithTools(context, options = {}) {
  const app = await setUpProxied(context, options);

  /** Runs in a chart of its own, whose templates are `manifests`. */
  async function run(program, args, manifests = []) {
    const files = {
      "Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
      "templates/all.yaml": manifests,
    };
    const cwd = await folderWith(files, context);
    const target = ["--kubeconfig", app.admin.kubeconfig, "-n", app.namespace];
    const env = { HOME: cwd, KUBECTL_APPLYSET: "true" };
    return (await promisify(execFile)(await findBinary(program), [...args, ...target], { cwd, env })).stdout;
  }

  /** `steps` has `op name` for each write and delete, and `ready name` for each wait. A failure is returned as `error`. */
  async function traced(resources, more = {}) {
    const steps = [];
    const onEvent = ({ type, op = type, ref }) => {
      if (["applied", "ready", "deleted", "spared"].includes(type)) steps.push(`${op} ${ref.name}`);
    };
    const input = typeof resources === "string" && {
      resources: undefined,
      files: ["-"],
      stdin: Readable.from([Buffer.from(resources)]),
    };
    const outcome = await app.deploy(resources, { onEvent, ...input, ...more }).catch((error) => ({ error }));
    return { ...outcome, steps, writes: steps.filter((step) => !step.startsWith("ready ")) };
  }

  return {
    ...app,
    traced,
    /** The writes and deletes of a deploy that must succeed. */
    async writes(resources, more) {
      const { error, writes } = await traced(resources, more);
      if (error) throw error;
      return writes;
    },
    helm: (args, manifests) => run("helm", args, manifests),
    template: (manifests) => run("helm", ["template", "shop", "."], manifests),
    kubectlApply: (manifests, ...flags) =>
      run("kubectl", ["apply", "-f", "templates", "--validate=false", ...flags], manifests),
  };
}
