import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { authority, base64, failure, folder, kubeconfig, open, reply, serve, TARGET } from "./support.ts";

const apiVersion = "client.authentication.k8s.io/v1";
const tokens = ({ requests }) => requests.map(({ headers }) => headers.authorization?.replace("Bearer ", ""));
const rejecting = (token) => (request, response) =>
  reply(response, undefined, request.headers.authorization === `Bearer ${token}` ? 401 : 200);

function travel(durationMs) {
  vi.setSystemTime(Date.now() + durationMs);
  onTestFinished(() => vi.useRealTimers());
}

describe("exec plugins", () => {
  /** A plugin beside the kubeconfig that logs each run and prints the answer of that number. */
  async function withPlugin(server, answers, { exec, user, env, ending = "" } = {}) {
    const outputs = answers.map((status, index) => [
      `answer${index + 1}`,
      typeof status === "string" ? status : { apiVersion, kind: "ExecCredential", status },
    ]);
    const path = folder({
      ...Object.fromEntries(outputs),
      plugin: `#!/bin/sh\ncd "$(dirname "$0")"\necho "$1|$COLOUR|$KUBERNETES_EXEC_INFO" >> runs\ncat answer$(grep -c . runs)\n${ending}`,
      config: kubeconfig({
        cluster: server.entry,
        user: { exec: { apiVersion, command: "./plugin", interactiveMode: "Never", ...exec }, ...user },
      }),
    });
    return {
      cluster: await open({
        kubeconfig: path("config"),
        env: { PATH: [path(), process.env.PATH].join(delimiter), ...env },
      }),
      runs: () => (existsSync(path("runs")) ? readFileSync(path("runs"), "utf8").trim().split("\n") : []),
    };
  }
  const many = (cluster) => Array.from({ length: 100 }, () => cluster.get(TARGET));

  it("run once for parallel requests, and not before the first", async () => {
    const server = await serve();
    const { cluster, runs } = await withPlugin(server, [{ token: "one" }]);
    expect(runs()).toEqual([]);
    await Promise.all(many(cluster));
    expect(runs()).toHaveLength(1);
    expect(new Set(tokens(server))).toEqual(new Set(["one"]));
  });

  it("get their arguments as they are, their variables and the cluster's details", async () => {
    const server = await serve();
    const exec = { args: ["$HOME; x"], env: [{ name: "COLOUR", value: "red" }], provideClusterInfo: true };
    const { cluster, runs } = await withPlugin(server, [{ token: "one" }], { exec });
    await cluster.get(TARGET);
    const [argument, colour, info] = runs()[0].split("|");
    expect([argument, colour]).toEqual(["$HOME; x", "red"]);
    const spec = { interactive: false, cluster: { ...server.entry, config: null } };
    expect(JSON.parse(info)).toEqual({ apiVersion, kind: "ExecCredential", spec });
  });

  it("are told the server as it is written, and no proxy but the kubeconfig's", async () => {
    const entry = { server: "https://api.test:443/" };
    const env = { HTTPS_PROXY: (await serve(undefined, { protocol: "http" })).server };
    // It gives no credential, so nothing is sent.
    const { cluster, runs } = await withPlugin({ entry }, [{}], { exec: { provideClusterInfo: true }, env });
    await expect(cluster.get(TARGET)).rejects.toMatchObject({ code: "CREDENTIALS_FAILED" });
    expect(JSON.parse(runs()[0].split("|")[2]).spec.cluster).toEqual({ ...entry, config: null });
  });

  it("are found in the caller's PATH, even if they are given another", async () => {
    const server = await serve();
    const exec = { command: "plugin", env: [{ name: "PATH", value: process.env.PATH }] };
    await (await withPlugin(server, [{ token: "one" }], { exec })).cluster.get(TARGET);
    expect(tokens(server)).toEqual(["one"]);
  });

  it("run again on expiry, and a new certificate gets a new connection", async () => {
    const server = await serve();
    const answer = (name, expirationTimestamp) => {
      const { cert, key } = authority.issue(name);
      return { clientCertificateData: cert, clientKeyData: key, expirationTimestamp };
    };
    const { cluster } = await withPlugin(server, [
      answer("one", new Date(Date.now() + 600_000)),
      answer("two"),
    ]);
    await cluster.get(TARGET);
    await cluster.get(TARGET);
    travel(601_000);
    await cluster.get(TARGET);
    expect(server.requests.map(({ identity }) => identity)).toEqual(["one", "one", "two"]);
  });

  it("run once more for any number of 401s", async () => {
    const { cluster, runs } = await withPlugin(await serve(rejecting("one")), [
      { token: "one" },
      { token: "two" },
    ]);
    await Promise.all(many(cluster));
    expect(runs()).toHaveLength(2);
  });

  it("give up when the new token is rejected too", async () => {
    const server = await serve(rejecting("one"));
    const { cluster } = await withPlugin(server, [{ token: "one" }, { token: "one" }]);
    await expect(cluster.get(TARGET)).rejects.toMatchObject({ code: "UNAUTHORIZED" });
    expect(server.requests).toHaveLength(2);
  });

  it("fail once for all waiting requests, with their own words", async () => {
    const { cluster, runs } = await withPlugin(await serve(), [""], {
      ending: "echo SSO expired >&2; exit 1",
    });
    const errors = await Promise.all(many(cluster).map(failure));
    expect(errors.at(-1)).toMatchObject({
      code: "CREDENTIALS_FAILED",
      message: expect.stringMatching(/failed: SSO expired$/),
    });
    expect(runs()).toHaveLength(1);
  });

  it("show the install hint when they are missing", async () => {
    const exec = { command: "./absent", installHint: "Install the cloud CLI.\n" };
    const { cluster } = await withPlugin(await serve(), [], { exec });
    expect((await failure(cluster.get(TARGET))).problems[0].hint).toBe("Install the cloud CLI.");
  });

  it.each([
    ["hunter2", "not JSON"],
    ['{"apiVersion": "v0", "status": {"token": "hunter2"}}', "no ExecCredential"],
    [{ clientKeyData: "hunter2" }, "only one of"],
    [{ clientCertificateData: "hunter2", clientKeyData: "hunter2" }, "cannot be used"],
    [{}, "neither"],
  ])("never have the output %j quoted", async (output, fault) => {
    const { cluster } = await withPlugin(await serve(), [output]);
    const error = await failure(cluster.get(TARGET));
    expect(error).toMatchObject({ code: "CREDENTIALS_FAILED", message: expect.stringContaining(fault) });
    expect(error.stack).not.toContain("hunter2");
  });

  it("do not run when there is a token", async () => {
    const server = await serve();
    const { cluster, runs } = await withPlugin(server, [{ token: "one" }], { user: { token: "fixed" } });
    await cluster.get(TARGET);
    expect([tokens(server), runs()]).toEqual([["fixed"], []]);
  });
});

describe("token files", () => {
  it("are read again after a minute and after a 401, and the last token outlives an empty file", async () => {
    const server = await serve(rejecting("revoked"));
    const tokenFile = folder({ token: "revoked" })("token");
    const cluster = await server.open({ user: { tokenFile } });
    await failure(cluster.get(TARGET));
    for (const next of ["one", "two", ""]) {
      writeFileSync(tokenFile, next);
      await cluster.get(TARGET);
      travel(61_000);
    }
    expect(tokens(server)).toEqual(["revoked", "revoked", "one", "two", "two"]);
  });

  it("are named when missing", async () => {
    const cluster = await (await serve()).open({ user: { tokenFile: "/missing/token" } });
    await expect(cluster.get(TARGET)).rejects.toThrow("/missing/token (ENOENT)");
  });
});

describe("the oidc provider", () => {
  const issuer = "https://127.0.0.1:1";
  const part = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const jwt = (lifetime) => {
    const iat = Math.floor(Date.now() / 1000);
    return `${part({ alg: "RS256" })}.${part({ iss: issuer, aud: "k8s", sub: "a", iat, exp: iat + lifetime })}.c2ln`;
  };
  const user = (config) => ({ "auth-provider": { name: "oidc", config } });

  it("refreshes an expired id-token once", async () => {
    const fresh = jwt(600);
    const fetch = vi
      .spyOn(globalThis, "fetch")
      .mockImplementation(async (url) =>
        Response.json(
          url === `${issuer}/token`
            ? { id_token: fresh, access_token: "a", token_type: "bearer", expires_in: 600 }
            : { issuer, token_endpoint: `${issuer}/token` },
        ),
      );
    onTestFinished(() => fetch.mockRestore());
    const server = await serve();
    const config = {
      "id-token": jwt(-60),
      "refresh-token": "r",
      "client-id": "k8s",
      "idp-issuer-url": issuer,
    };
    const cluster = await server.open({ user: user(config) });
    await cluster.get(TARGET);
    await cluster.get(TARGET);
    expect(tokens(server)).toEqual([fresh, fresh]);
    expect(fetch).toHaveBeenCalledTimes(2);
  });

  it("does not go on anonymously when it cannot refresh", async () => {
    const server = await serve();
    const cluster = await server.open({ user: user({ "id-token": jwt(-60) }) });
    await expect(cluster.get(TARGET)).rejects.toMatchObject({ code: "CREDENTIALS_FAILED" });
    expect(server.requests).toEqual([]);
  });
});

it("sends the kubeconfig's credentials over TLS only", async () => {
  const server = await serve(undefined, { protocol: "http" });
  await (await server.open({ user: { token: "abc", "client-key-data": base64("k") } })).get(TARGET);
  expect(tokens(server)).toEqual([undefined]);
});
