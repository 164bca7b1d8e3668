import { execFile } from "node:child_process";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { fileURLToPath } from "node:url";
import { samples } from "@davit/testkit";
import { expect, onTestFinished, test } from "vitest";
import { setUp, shared } from "./app-support.ts";

const { configMap, object, service } = samples;
const bin = fileURLToPath(new URL("../bin/davit.js", import.meta.url));

/** The near end of a connection. Nothing listens there, and unlike a port that was freed, no server can take it. */
async function closedPort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const socket = connect(server.address().port, "127.0.0.1");
  await once(socket, "connect");
  onTestFinished(() => {
    socket.destroy();
    server.close();
  });
  return socket.localPort;
}

const asUser = shared(async (context) => {
  const app = await setUp(context);
  return { ...app, kubeconfig: await app.admin.userKubeconfig({ namespace: app.namespace }) };
});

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
  const { folder, kubeconfig, namespace, write } = await asUser();
  await write({ "app.yaml": manifests });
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
