import { writeFileSync } from "node:fs";
import { delimiter } from "node:path";
import { describe, expect, it } from "vitest";
import { authority, base64, failure, folder, kubeconfig, open, serve, TARGET } from "./support.ts";

const at = (port, name, context) =>
  kubeconfig({ name, context, cluster: { server: `https://127.0.0.1:${port}` } });
const list = (...paths) => ({ env: { KUBECONFIG: paths.join(delimiter) } });

describe("finding and merging files", () => {
  it("lets the first current context and the first entry of a name win, and skips missing files", async () => {
    const path = folder({ blank: "", first: at(1, "a"), second: at(2, "a"), third: at(3, "b") });
    const files = list(path("missing"), "", path("blank"), path("first"), path("second"), path("third"));
    expect(await open(files)).toMatchObject({ context: "a", server: "https://127.0.0.1:1" });
    expect(await open({ ...files, context: "b" })).toMatchObject({ server: "https://127.0.0.1:3" });
  });

  it("prefers the option to KUBECONFIG, and KUBECONFIG to the home folder", async () => {
    const path = folder({ named: at(1, "named"), listed: at(2, "listed"), ".kube/config": at(3, "home") });
    const env = { HOME: path(), KUBECONFIG: path("listed") };
    expect((await open({ env, kubeconfig: path("named") })).context).toBe("named");
    expect((await open({ env })).context).toBe("listed");
    expect((await open({ env: { HOME: path() } })).context).toBe("home");
  });

  it("resolves each entry's paths from its own file", async () => {
    const { server, requests } = await serve();
    const { cert, key } = authority.issue("alice");
    const { users, ...rest } = kubeconfig({
      cluster: { server, "certificate-authority": "ca.crt" },
      user: { "client-certificate": "alice.crt", "client-key": "alice.key", tokenFile: "token" },
    });
    const path = folder({
      "a/config": rest,
      "a/ca.crt": authority.cert,
      "b/config": { users },
      "b/alice.crt": cert,
      "b/alice.key": key,
      "b/token": "from-file\n",
    });
    await (await open(list(path("a/config"), path("b/config")))).get(TARGET);
    expect(requests).toMatchObject([{ identity: "alice", headers: { authorization: "Bearer from-file" } }]);
  });

  it("reads YAML with merge keys and yes for true", async () => {
    const { server } = await serve();
    const kubeconfigText = `
      preferences: &shared {insecure-skip-tls-verify: yes}
      clusters: [{name: one, cluster: {<<: *shared, server: "${server}"}}]`;
    expect(await (await open({ kubeconfigText, cluster: "one" })).get(TARGET)).toBeDefined();
  });

  it.each(["LE", "BE"])("reads UTF-16%s with a byte order mark", async (order) => {
    const bytes = Buffer.from(`\ufeff${JSON.stringify(at(1, "één"))}`, "utf16le");
    const file = folder()("config");
    writeFileSync(file, order === "BE" ? bytes.swap16() : bytes);
    expect((await open({ kubeconfig: file })).context).toBe("één");
  });

  it("takes the namespace from the option, then the context, then default", async () => {
    const kubeconfigText = JSON.stringify(at(1, "a", { namespace: "shop" }));
    expect((await open({ kubeconfigText, namespace: "other" })).namespace).toBe("other");
    expect((await open({ kubeconfigText })).namespace).toBe("shop");
    expect((await open({ kubeconfigText: JSON.stringify(at(1, "a")) })).namespace).toBe("default");
  });
});

describe("options", () => {
  it("are enough without a kubeconfig, and connecting sends nothing", async () => {
    const { server, requests, sockets } = await serve();
    const certificateAuthority = folder({ ca: authority.cert })("ca");
    const cluster = await open({ server, certificateAuthority, token: "abc" });
    expect(cluster.context).toBeUndefined();
    expect(sockets).toEqual([]);
    await cluster.get(TARGET);
    expect(requests[0].headers.authorization).toBe("Bearer abc");
  });

  it("stand in for a cluster and a user that the context names in vain", async () => {
    const { server, requests } = await serve();
    const kubeconfigText = JSON.stringify(at(1, "a", { cluster: "gone", user: "gone" }));
    const options = { kubeconfigText, server, insecureSkipTlsVerify: true, token: "abc" };
    await (await open(options)).get(TARGET);
    expect(requests[0].headers.authorization).toBe("Bearer abc");
    await expect(open({ ...options, token: "" })).rejects.toThrow('no user named "gone"');
    await expect(open({ ...options, user: "gone" })).rejects.toThrow('no user named "gone"');
    await expect(open({ ...options, cluster: "gone" })).rejects.toThrow('no cluster named "gone"');
  });

  it("replace the kubeconfig's credentials and trust", async () => {
    const server = await serve();
    const { cert, key } = authority.issue("bob");
    const path = folder({ cert, key });
    const cluster = await server.open({
      cluster: { "tls-server-name": "wrong.test" },
      user: { token: "old", "client-certificate-data": base64("old"), "client-key-data": base64("old") },
      insecureSkipTlsVerify: true,
      clientCertificate: path("cert"),
      clientKey: path("key"),
      username: "bob",
      password: "pw",
    });
    await cluster.get(TARGET);
    const headers = { authorization: `Basic ${base64("bob:pw")}` };
    expect(server.requests).toMatchObject([{ identity: "bob", headers }]);
  });
});

describe("in a pod", () => {
  async function pod() {
    const server = await serve();
    const path = folder({ token: "pod-token", "ca.crt": authority.cert, namespace: "jobs\n" });
    const env = {
      HOME: path(),
      KUBERNETES_SERVICE_HOST: "127.0.0.1",
      KUBERNETES_SERVICE_PORT: `${server.port}`,
    };
    return { ...server, options: { env, serviceAccountDirectory: path() } };
  }

  it("uses the service account", async () => {
    const { options, requests, server } = await pod();
    const cluster = await open(options);
    await cluster.get(TARGET);
    expect(cluster).toMatchObject({ server, namespace: "jobs", context: undefined });
    expect(requests[0].headers.authorization).toBe("Bearer pod-token");
  });

  it("keeps the service account's token from any other server", async () => {
    const [{ options }, other] = [await pod(), await serve()];
    await (await open({ ...options, server: other.server, insecureSkipTlsVerify: true })).get(TARGET);
    expect(other.requests[0].headers.authorization).toBeUndefined();
  });

  it("is not used instead of a kubeconfig that was named", async () => {
    const { options, server } = await pod();
    for (const named of [
      { env: { ...options.env, KUBECONFIG: "/missing/config" } },
      { kubeconfigText: "" },
    ]) {
      await expect(open({ ...options, ...named })).rejects.toMatchObject({
        problems: [{ code: "INVALID_KUBECONFIG", hint: expect.stringContaining(server) }],
      });
    }
  });

  it("does not fall back from a context that is missing", async () => {
    const { options } = await pod();
    await expect(open({ ...options, context: "prod" })).rejects.toThrow('no context named "prod"');
  });
});

describe("refusals", () => {
  const server = "https://127.0.0.1:1";
  const inline = (parts) => ({
    kubeconfigText: JSON.stringify(kubeconfig({ cluster: { server }, ...parts })),
  });
  const ca = { server, "certificate-authority-data": base64(authority.cert) };

  it.each([
    ["no configuration at all", {}, "No cluster is configured"],
    ["a named file that is missing", { kubeconfig: "/missing/config" }, "/missing/config (ENOENT)"],
    ["a file and a text", { kubeconfig: "a", kubeconfigText: "" }, "not both"],
    ["a manifest", { kubeconfigText: "kind: Deployment" }, "not a kubeconfig"],
    ["a repeated name", { kubeconfigText: "users: [{name: a}, {name: a}]" }, 'Two users are named "a"'],
    ["an unknown user", { ...inline({}), user: "constructor" }, 'no user named "constructor"'],
    ["an unknown cluster", inline({ context: { cluster: "gone" } }), 'no cluster named "gone"'],
    ["a cluster without a server", inline({ cluster: {} }), "server is missing"],
    ["another scheme", { server: "ftp://127.0.0.1" }, "not a plain http or https URL"],
    [
      "an authority without checks",
      inline({ cluster: { ...ca, "insecure-skip-tls-verify": true } }),
      "combined",
    ],
    [
      "an authority twice",
      inline({ cluster: { ...ca, "certificate-authority": "a" } }),
      "cannot both be set",
    ],
    ["a certificate without a key", inline({ user: { "client-certificate-data": "YQ==" } }), "together"],
    ["a token that is no string", inline({ user: { token: 123456 } }), "token must be a string"],
    ["a token with a line break", { server, token: "a\nb" }, "a header cannot carry"],
    ["a token for plain http", { server: "http://127.0.0.1:1", token: "a" }, "not sent to an http://"],
    ["a retired provider", inline({ user: { "auth-provider": { name: "gcp" } } }), "exec plugin"],
    ["groups without a user", { server, asGroups: ["a"] }, "without a user"],
    ["a user that no header can carry", { server, as: "a\nb" }, "Cannot impersonate"],
    [
      "an unknown kind of proxy",
      inline({ cluster: { server, "proxy-url": "socks4://a" } }),
      "proxy-url is not",
    ],
    ["no concurrency", { server, concurrency: 0 }, "concurrency"],
    ["a timeout that is no number", { server, requestTimeoutMs: Number.NaN }, "timeout"],
  ])("refuses %s", async (_name, options, message) => {
    const error = await failure(open(options));
    expect(error.name).toBe("DavitError");
    expect(error.message).toContain(message);
  });

  it("gives the line of a syntax error without quoting the file", async () => {
    const path = folder({ config: "users:\n- user:\n    token: hunter2: x\n" })("config");
    const error = await failure(open({ kubeconfig: path }));
    expect(error.problems[0].source).toEqual({ file: path, line: 3 });
    expect(error.stack).not.toContain("hunter2");
    expect(error.cause).toBeUndefined();
  });
});
