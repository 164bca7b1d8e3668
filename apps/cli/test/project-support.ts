import { readFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { findBinary, samples } from "@davit/testkit";
import { expect } from "vitest";
import { parse } from "yaml";
import { SHORT_LIVED } from "./chart-support.ts";
import { davit, setUp } from "./support.ts";

/** A Job that fails at once, with no pod to wait for. */
export const broken = samples.job("broken", { spec: { activeDeadlineSeconds: 0 } });

/** One kubeconfig with a context for each of these. The first is the current one. */
async function merged(kubeconfigs) {
  const parts = await Promise.all(
    Object.entries(kubeconfigs).map(async ([name, file]) =>
      parse(
        (await readFile(file, "utf8")).replaceAll(/(?<=(name|cluster|user|context): )davit-test$/gm, name),
      ),
    ),
  );
  const all = (key) => parts.flatMap((part) => part[key]);
  return JSON.stringify({
    ...parts[0],
    clusters: all("clusters"),
    users: all("users"),
    contexts: all("contexts"),
  });
}

export async function pathWith(...programs) {
  const found = await Promise.all(programs.map((name) => findBinary(name)));
  return [...found.map(dirname), process.env.PATH].join(delimiter);
}

/**
 * The project `shop`, whose record is in the test's namespace. Its environment `prod` has the context `eu`, which is the
 * shared cluster, and then one for each of the `others`. It is pinned, unless `pin` is false.
 */
export async function withProject(context, { others = {}, pin = true } = {}) {
  const base = await setUp(context);
  const { namespace, folder, write } = base;
  const clusters = { eu: base };
  for (const [name, admin] of Object.entries(others)) {
    const get = (manifest) => admin.api.get({ ...manifest, metadata: { namespace, ...manifest.metadata } });
    clusters[name] = { admin, get };
  }
  const each = async (pick) =>
    Object.fromEntries(
      await Promise.all(Object.keys(clusters).map(async (name) => [name, await pick(name)])),
    );
  const env = {
    ...SHORT_LIVED,
    KUBECONFIG: join(folder, "kubeconfig"),
    PATH: await pathWith("helm"),
    HOME: folder,
  };
  let contexts = await each((name) => name);

  const proxies = {};
  /** Only `traced` commands go through it. */
  async function proxyOf(name) {
    if (!proxies[name]) {
      proxies[name] = await clusters[name].admin.startProxy();
      context.onTestFinished(() => proxies[name].stop());
    }
    return proxies[name];
  }

  /** With `-e`, it names the project too. */
  async function run(line, { through, ...options } = {}) {
    const kubeconfigs = Object.entries(contexts).map(([name, to]) => [
      name,
      (through?.[to] ?? clusters[to]?.admin ?? to).kubeconfig,
    ]);
    await write({ kubeconfig: await merged(Object.fromEntries(kubeconfigs)) });
    const args = line.split(" ").map((word) => (word.startsWith("@") ? join(folder, word.slice(1)) : word));
    const place = args.includes("-e") ? ["--project", folder] : ["-n", namespace];
    return davit([...args, ...place], { ...options, env: { ...env, ...options.env } });
  }
  async function exits(code, line, options) {
    const result = await run(line, options);
    expect(result.code, result.stdout + result.stderr).toBe(code);
    return result;
  }
  const succeeds = async (line, options) => (await exits(0, line, options)).stdout;
  const fails = async (line, options) => (await exits(1, line, options)).stderr;

  /** Runs a command through the proxies. The result has its `requests` by cluster, and its `writes` to any. */
  async function traced(line, { code = 0 } = {}) {
    const through = await each(proxyOf);
    for (const proxy of Object.values(through)) proxy.requests.length = 0;
    const result = await exits(code, line, { through });
    const writes = Object.values(through).flatMap((proxy) => proxy.writes());
    return {
      ...result,
      requests: await each((name) => [...through[name].requests]),
      writes: writes.map(({ method, path }) => `${method} ${path}`),
    };
  }

  /** Writes the project. An app is its manifests, or its keys with `manifests` among them. */
  async function declare(apps, environments = {}) {
    const files = {};
    const entries = Object.entries(apps).map(([name, app]) => {
      const { manifests, ...keys } = Array.isArray(app) ? { manifests: app } : app;
      if (manifests) files[`${name}.yaml`] = manifests;
      return [name, { ...(manifests && { files: [`${name}.yaml`] }), ...keys }];
    });
    const prod = { clusters: Object.keys(clusters).map((name) => ({ context: name })) };
    const file = {
      project: "shop",
      namespace,
      environments: { prod, ...environments },
      apps: Object.fromEntries(entries),
    };
    await write({ ...files, "davit.yaml": JSON.stringify(file, null, 2) });
  }
  if (pin) {
    await declare({});
    await succeeds("pin -e prod");
  }

  return {
    ...base,
    ...clusters,
    run,
    succeeds,
    fails,
    traced,
    proxyOf,
    declare,
    /** Replaces the kubeconfig. A context leads to the cluster of that name, or to a user's own `{ kubeconfig }`. */
    useContexts: (given) => void (contexts = given),
    async deploy(apps, flags = "") {
      await declare(apps);
      return succeeds(`deploy -e prod -y ${flags}`.trim());
    },
    /** The command fails before any write. */
    async refuses(line) {
      const { stderr, writes } = await traced(line, { code: 1 });
      expect(writes).toEqual([]);
      return stderr;
    },
    /** Without `-y` and a terminal, a deploy fails if its plan has any change. */
    async expectSettled() {
      expect((await traced("deploy -e prod")).writes).toEqual([]);
    },
    /** The name of the app that an object belongs to. */
    appOf: async (manifest) =>
      (await base.get(manifest))?.metadata.labels?.["davit.dev/app"]?.replace(/^[^.]+\./, ""),
    values: (manifest) =>
      Promise.all(Object.values(clusters).map(async ({ get }) => (await get(manifest))?.data.key)),
  };
}
