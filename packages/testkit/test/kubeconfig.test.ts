import { X509Certificate } from "node:crypto";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { createAuthority } from "../src/certificates.ts";
import { openCluster, sharedCluster } from "../src/index.ts";
import { readKubeconfig, writeKubeconfig } from "../src/kubeconfig.ts";
import { scratchFolder } from "../src/sandbox.ts";

const folder = await scratchFolder();
const server = "https://127.0.0.1:1";
afterEach(() => vi.unstubAllEnvs());

function kubeconfigWith(user) {
  const config = {
    "current-context": "b",
    contexts: ["a", "b"].map((name) => ({ name, context: { cluster: name, user: name } })),
    clusters: [{ name: "b", cluster: { server } }],
    users: [{ name: "b", user }],
  };
  writeFileSync(join(folder, "config"), JSON.stringify(config));
  return join(folder, "config");
}

test("a written kubeconfig is private, and reads back", async () => {
  const connection = { server, ca: "ca", cert: "cert", key: "key", token: "0123", namespace: "no" };
  const path = await writeKubeconfig(connection, { folder });
  expect(readKubeconfig(path)).toMatchObject(connection);
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test("files are found beside the kubeconfig", () => {
  writeFileSync(join(folder, "token"), "secret\n");
  expect(readKubeconfig(kubeconfigWith({ tokenFile: "token" })).token).toBe("secret");
});

test("credentials that the kit cannot use are refused, not ignored", () => {
  expect(() => openCluster(kubeconfigWith({ exec: { command: "login" } }))).toThrow('uses "exec"');
});

test("the shared cluster is never taken from KUBECONFIG", () => {
  vi.stubEnv("KUBECONFIG", kubeconfigWith({}));
  vi.stubEnv("DAVIT_TEST_KUBECONFIG", undefined);
  expect(sharedCluster).toThrow("DAVIT_TEST_KUBECONFIG is not set");
});

test("an issued certificate verifies, whatever the length of its name", () => {
  const authority = createAuthority();
  const root = new X509Certificate(authority.cert);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 300 }), (length) => {
      const leaf = new X509Certificate(authority.issue("n".repeat(length), "group").cert);
      expect(leaf.subject).toBe(`O=group\nCN=${"n".repeat(length)}`);
      expect(leaf.checkIssued(root) && leaf.verify(root.publicKey) && leaf.checkIP("127.0.0.1")).toBeTruthy();
    }),
  );
});
