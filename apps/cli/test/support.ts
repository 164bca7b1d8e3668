import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PassThrough, Readable } from "node:stream";
import { sharedCluster } from "@davit/testkit";
import { onTestFinished as onCurrentTestFinished } from "vitest";
import { run } from "../src/index.ts";

/** Runs a command line in this process. With `answers`, stdin is a terminal on which each prompt gets the next. */
export async function davit(args, options = {}) {
  const { env, stdin = "", answers, signal, onOutput } = options;
  const output = { stdout: "", stderr: "" };
  const terminal = Object.assign(new PassThrough(), { isTTY: true });
  const stream = (name) => ({
    write(text) {
      output[name] += text;
      onOutput?.(output);
      if (answers && !text.endsWith("\n")) terminal.write(`${answers.shift()}\n`);
    },
  });
  const code = await run(args, {
    env: { KUBECONFIG: process.env.KUBECONFIG, ...env },
    stdin: answers ? terminal : Readable.from([Buffer.from(stdin)]),
    stdout: stream("stdout"),
    stderr: stream("stderr"),
    signal,
  });
  return { code, ...output };
}

export const yamlOf = (manifests) =>
  manifests.map((item) => `${JSON.stringify(item, null, 2)}\n`).join("---\n");

/** A namespace and a folder of the test's own. In a command line, `@name` is a path in that folder. */
export async function setUp({ onTestFinished = onCurrentTestFinished } = {}) {
  const admin = sharedCluster();
  const [namespace, folder] = await Promise.all([
    admin.createNamespace(),
    mkdtemp(join(tmpdir(), "davit-cli-")),
  ]);
  onTestFinished(() => rm(folder, { recursive: true }));
  let { kubeconfig } = admin;
  const get = (manifest) => admin.api.get({ ...manifest, metadata: { namespace, ...manifest.metadata } });
  return {
    admin,
    namespace,
    folder,
    get,
    /** Later commands go through this proxy. It nearly doubles the cost of a request, so start it late. */
    async startProxy() {
      const proxy = await admin.startProxy();
      onTestFinished(() => proxy.stop());
      kubeconfig = proxy.kubeconfig;
      return proxy;
    },
    uids: async (manifests) => (await Promise.all(manifests.map(get))).map((object) => object?.metadata.uid),
    async write(files) {
      for (const [path, content] of Object.entries(files)) {
        await mkdir(dirname(join(folder, path)), { recursive: true });
        await writeFile(join(folder, path), Array.isArray(content) ? yamlOf(content) : content);
      }
    },
    davit(line, { env = {}, ...options } = {}) {
      const args = line.split(" ").map((word) => (word.startsWith("@") ? join(folder, word.slice(1)) : word));
      return davit([...args, "-n", namespace], { env: { KUBECONFIG: kubeconfig, ...env }, ...options });
    },
  };
}
