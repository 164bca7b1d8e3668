import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { samples, sharedCluster } from "@davit/testkit";
import { expect } from "vitest";

/** `DAVIT_PROOF=long` runs every case. */
export const LONG = process.env.DAVIT_PROOF === "long";

const BIN = fileURLToPath(new URL("../../bin/davit.js", import.meta.url));
const { configMap } = samples;

const STEADY = ["a", "b", "c"].map((name) => configMap(`steady-${name}`));

/** From one version to another, an object each is updated, recreated, created and pruned. */
export const appAt = (version) => [
  ...STEADY,
  configMap("settings", { version }),
  {
    ...configMap({ name: "sealed", annotations: { "davit.dev/recreate": "true" } }, { version }),
    immutable: true,
  },
  configMap(`only-${version}`),
];

export function printCounts(title, counts) {
  const parts = Object.keys(counts).map((name) => `${counts[name]} ${name}`);
  if (LONG) process.stdout.write(`proof: ${title}: ${parts.join(", ")}\n`);
}

/** A namespace with the app `shop` at version one. The hook is the test's own, as these tests run concurrently. */
export async function setUp({ onTestFinished }) {
  const admin = sharedCluster();
  const namespace = await admin.createNamespace();
  const proxy = await admin.startProxy();
  onTestFinished(() => proxy.stop());

  /** Starts the built program, through the proxy if asked to. */
  function run(words, { manifests = [], proxied = false } = {}) {
    const kubeconfig = proxied ? proxy.kubeconfig : admin.kubeconfig;
    const args = [...words, "--kubeconfig", kubeconfig, "-n", namespace, "-a", "shop", "--yes"];
    const child = spawn(process.execPath, [BIN, ...args]);
    onTestFinished(() => void child.kill("SIGKILL"));
    child.stdin.end(manifests.map((manifest) => JSON.stringify(manifest)).join("\n---\n"));
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    const ended = once(child, "close").then(([code, signal]) => ({ code, signal, output }));
    return { child, ended, output: () => output };
  }

  const deploy = (manifests, options) => run(["deploy", "-f", "-"], { ...options, manifests });

  async function look() {
    const all = await admin.api.list("v1", "ConfigMap", { namespace });
    const marked = all.filter(({ metadata }) => metadata.labels?.["davit.dev/app"]);
    const record = all.find(({ metadata }) => metadata.name === "davit.app.shop");
    const byName = (items, value) =>
      Object.fromEntries(items.map((item) => [item.name ?? item.metadata.name, value(item)]));
    return {
      data: byName(marked, ({ data }) => data),
      uids: byName(marked, ({ metadata }) => metadata.uid),
      recorded: byName(JSON.parse(record.data["record.json"]).entries, ({ uid }) => uid),
      locks: await admin.api.list("v1", "ConfigMap", { namespace, labelSelector: "davit.dev/role=lock" }),
    };
  }

  await succeeds(deploy(appAt("one")));
  const start = await look();

  /** The cluster and the record have exactly this version, the lock is free, and what stayed kept its uid. */
  async function expectVersion(version, { deadLocks = 0 } = {}) {
    const { data, uids, recorded, locks } = await look();
    expect(data).toEqual(
      Object.fromEntries(appAt(version).map(({ metadata, data }) => [metadata.name, data])),
    );
    expect(recorded).toEqual(uids);
    expect(locks.length, "the locks left").toBeLessThanOrEqual(deadLocks);
    const lasting = ["settings", ...STEADY.map(({ metadata }) => metadata.name)];
    expect(lasting.map((name) => uids[name])).toEqual(lasting.map((name) => start.uids[name]));
  }

  return { proxy, run, deploy, look, start, expectVersion };
}

export async function succeeds({ ended }) {
  const { code, output } = await ended;
  expect(code, output).toBe(0);
  return output;
}

/** Holds the nth write of `METHOD end-of-its-path` back until `action` is done. It then takes effect. */
export function atWrite(proxy, [write, nth = 1], action) {
  const [verb, end] = write.split(" ");
  let seen = 0;
  proxy.intercept(async ({ method, path, dryRun }) => {
    if (!dryRun && method === verb && path.endsWith(`/${end}`) && ++seen === nth) await action();
  });
}
