import { readFileSync } from "node:fs";
import { startCluster } from "@davit/testkit";
import { expect, onTestFinished, test } from "vitest";
import { authority, base64, folder, kubeconfig, open } from "./support.ts";

test("a real API server knows a user by the client certificate in the kubeconfig", async () => {
  // A server of its own, since no key is kept of an authority that the shared one trusts.
  const clientCa = folder({ "ca.crt": authority.cert })("ca.crt");
  const own = await startCluster({ controllers: false, apiServerFlags: [`--client-ca-file=${clientCa}`] });
  onTestFinished(() => own.stop());

  const [, ca] = /certificate-authority-data: (\S+)/.exec(readFileSync(own.kubeconfig, "utf8"));
  const { cert, key } = authority.issue("jane", "deployers");
  const config = kubeconfig({
    cluster: { server: own.server, "certificate-authority-data": ca },
    user: { "client-certificate-data": base64(cert), "client-key-data": base64(key) },
  });
  const cluster = await open({ kubeconfig: folder({ config })("config") });
  expect(await cluster.whoAmI()).toMatchObject({
    username: "jane",
    groups: ["deployers", "system:authenticated"],
  });
});
