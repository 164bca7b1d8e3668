// These run the built package in processes of their own, to end them as users do.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { findBinary, openCluster, startCluster } from "../src/index.ts";

const run = promisify(execFile);
const library = new URL("../dist/index.js", import.meta.url).href;
const command = new URL("../bin/davit-cluster.js", import.meta.url);
const SERVERS = ["etcd", "kube-apiserver", "kube-controller-manager"];
let root, env;

beforeEach(() => {
  root = fs.mkdtempSync(join(tmpdir(), "life-"));
  for (const name of ["tmp", "bin", "home"]) fs.mkdirSync(join(root, name));
  env = {
    PATH: join(root, "bin"),
    HOME: join(root, "home"),
    TMPDIR: join(root, "tmp"),
    DAVIT_TEST_CACHE: join(root, "cache"),
    DAVIT_TEST_BINARIES: join(root, "bin"),
  };
});
afterEach(() => fs.rmSync(root, { recursive: true }));

const script = (name, body) =>
  fs.writeFileSync(join(root, "bin", name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
const cluster = (...args) => run(process.execPath, [fs.realpathSync(command), ...args], { env });

async function linkServers() {
  for (const name of SERVERS) fs.symlinkSync(await findBinary(name), join(root, "bin", name));
}

/** Everything that a cluster starts has its temporary folder on its command line. */
async function traces() {
  const { stdout } = await run("ps", ["-A", "-ww", "-o", "args"]);
  return [...stdout.split("\n").filter((line) => line.includes(env.TMPDIR)), ...fs.readdirSync(env.TMPDIR)];
}

function program(code) {
  const source = `import { startCluster } from ${JSON.stringify(library)}; ${code}`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", source], { env, detached: true });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

describe("nothing is left", () => {
  beforeEach(linkServers);

  test.each([
    ["Ctrl-C", (child) => process.kill(-child.pid, "SIGINT")],
    ["SIGKILL", (child) => child.kill("SIGKILL")],
    ["SIGKILL of the process group", (child) => process.kill(-child.pid, "SIGKILL")],
    ["an exit without stop", (child) => child.stdin.end()],
  ])("after %s", async (_, end) => {
    const child = program("startCluster(); process.stdin.resume().on('end', () => process.exit());");
    await expect.poll(traces).toContainEqual(expect.stringContaining("kube-apiserver"));
    end(child);
    await expect.poll(traces).toEqual([]);
  });

  test("after stop, and the process ends by itself", async () => {
    const child = program(`
      const cluster = await startCluster({ controllers: false });
      await cluster.startProxy();
      await cluster.stop();
      await cluster.stop();`);
    expect(await once(child, "exit")).toEqual([0, null]);
    await expect.poll(traces).toEqual([]);
  });

  test("after a server fails to start, whose log is shown", async () => {
    fs.rmSync(join(root, "bin", "etcd"));
    script("etcd", "echo disk on fire; exit 3");
    await expect(cluster("up")).rejects.toMatchObject({
      stderr: "etcd ended (exit code 3):\ndisk on fire\n",
    });
    await expect.poll(traces).toEqual([]);
  });

  test("after `up` and `down`", async () => {
    const [first, again] = [await cluster("up"), await cluster("up")];
    try {
      expect(again.stdout).toBe(first.stdout);
      const [, kubeconfig] = /^export DAVIT_TEST_KUBECONFIG='(.*)'\n$/.exec(first.stdout);
      expect(await openCluster(kubeconfig).api.list("v1", "Node")).toHaveLength(1);
    } finally {
      await cluster("down");
    }
    expect(fs.readdirSync(env.TMPDIR)).toEqual([]);
    expect(fs.readdirSync(env.HOME)).toEqual([]);
    expect((await cluster("down")).stderr).toBe("No local cluster is up.\n");
    await expect.poll(traces).toEqual([]);
  });
});

describe("the command", () => {
  test("always gives kind (a stand-in here) a kubeconfig of its own", async () => {
    script("kind", `echo "$@" >> "$HOME/calls"; if [ "$1" = create ]; then : > "$6"; fi`);
    const kubeconfig = join(env.DAVIT_TEST_CACHE, "state", "kind-kubeconfig");
    expect((await cluster("up", "--kind")).stdout).toBe(`export DAVIT_TEST_KUBECONFIG='${kubeconfig}'\n`);
    await cluster("down", "--kind");
    expect(fs.readFileSync(join(env.HOME, "calls"), "utf8").trim().split("\n")).toEqual([
      "get clusters",
      `create cluster --name davit-test --kubeconfig ${kubeconfig} --image kindest/node:v1.34.3 --wait 5m`,
      `delete cluster --name davit-test --kubeconfig ${kubeconfig}`,
    ]);
    expect(fs.existsSync(kubeconfig)).toBe(false);
  });

  test.each([
    [["up", "--kind"], /^Cannot run kind.*\n$/],
    [["sideways"], /^Usage/],
    [["up", "--knd"], /^Unknown option.*\n$/],
  ])("refuses %j in a few words", async (args, message) => {
    await expect(cluster(...args)).rejects.toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });
});

test("a node without controllers is refused", async () => {
  await expect(startCluster({ controllers: false, node: true })).rejects.toThrow("needs the controllers");
});
