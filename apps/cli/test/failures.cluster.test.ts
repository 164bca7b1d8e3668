import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { setUp } from "./support.ts";

const { configMap, object, service } = samples;
const bin = fileURLToPath(new URL("../bin/davit.js", import.meta.url));

async function closedPort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

test.each([
  [
    "an unreachable cluster",
    [configMap("a")],
    async () => ["--server", `https://127.0.0.1:${await closedPort()}`],
    /refused/i,
  ],
  ["bad credentials", [configMap("a")], async () => ["--token", "wrong"], /did not accept the credentials/],
  ["a missing kubeconfig", [configMap("a")], async () => ["--kubeconfig", "nowhere"], /nowhere/],
  [
    "an unknown kind",
    [object("v1", "Configmap", "a")],
    async () => [],
    /app\.yaml:3:\d+: .*no Configmap in v1.*It serves ConfigMap/s,
  ],
  [
    "an invalid object",
    [service("a", { type: "Nope" })],
    async () => [],
    /app\.yaml:17:\d+: Service\/a .*spec\.type: Unsupported value/,
  ],
])("%s gives a short error and exit 1 from the built program", async (_what, manifests, flags, message) => {
  const { admin, folder, namespace, write } = await setUp();
  await write({ "app.yaml": manifests });
  const kubeconfig = await admin.userKubeconfig({ namespace });
  const args = [
    bin,
    "deploy",
    "-a",
    "shop",
    "-f",
    "app.yaml",
    "-n",
    namespace,
    "--yes",
    "--kubeconfig",
    kubeconfig,
    ...(await flags()),
  ];
  const { code, stderr } = await new Promise((resolve) => {
    execFile(process.execPath, args, { cwd: folder }, (error, _stdout, text) =>
      resolve({ code: error?.code, stderr: text }),
    );
  });
  expect(code).toBe(1);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(stderr.trimEnd().split("\n").length).toBeLessThanOrEqual(3);
});

test("SIGTERM ends a run whose stdin never does", async () => {
  const { proxy } = await setUp();
  const child = spawn(process.execPath, [
    bin,
    "plan",
    "-a",
    "shop",
    "-f",
    "-",
    "--kubeconfig",
    proxy.kubeconfig,
  ]);
  // More than a pipe holds, so the write only finishes once the program is reading.
  await new Promise((resolve) => child.stdin.write(`# ${"x".repeat(1_000_000)}\n`, resolve));
  child.kill("SIGTERM");
  expect(await once(child, "exit")).toEqual([1, null]);
});
