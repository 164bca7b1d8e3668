import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createAuthority, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "./app-support.ts";
import { setUp, yamlOf } from "./support.ts";

const PROGRAM = fileURLToPath(new URL("../bin/davit.js", import.meta.url));
const MANIFEST = yamlOf([samples.configMap("a")]);

// No test deploys anything, so they share a namespace.
const empty = shared(async (context) => {
  const app = await setUp(context);
  await app.write({ "a.yaml": MANIFEST });
  return app;
});

/** The real program as `davit` in a shell script, in a folder of its own and with a stdin that stays open. */
async function shell(script, { onTestFinished }, proxy) {
  const { admin, namespace, folder } = await empty();
  const child = spawn(
    "bash",
    [
      "--norc",
      "-c",
      `davit() { exec "$0" "$PROGRAM" "$@" -a shop -n ${namespace}; }; ${script}`,
      process.execPath,
    ],
    {
      cwd: await mkdtemp(join(folder, "run-")),
      env: { PATH: process.env.PATH, KUBECONFIG: (proxy ?? admin).kubeconfig, PROGRAM },
    },
  );
  onTestFinished(() => void child.kill("SIGKILL"));
  const run = { child, output: "", code: once(child, "close").then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (run.output += text));
  return run;
}

describe.concurrent("the real program", () => {
  test("fails if only a part of its output fits into the file", async (context) => {
    const { write } = await empty();
    await write({ "long.yaml": "abcdef".split("").map((letter) => samples.configMap(letter.repeat(250))) });
    const run = await shell("ulimit -f 1; davit plan -f ../long.yaml -o markdown --full > plan.md", context);
    expect([await run.code, run.output]).toEqual([
      1,
      expect.stringContaining("stdout cannot be written (EFBIG)"),
    ]);
  });

  test.for(["pipe", "-"])("says that it waits for %s, and ends on SIGTERM", async (file, context) => {
    const run = await shell(`mkfifo pipe; davit plan -f ${file}`, context);
    await context.expect.poll(() => run.output).toContain("Waiting for input from");
    run.child.kill("SIGTERM");
    expect(await run.code).toBe(1);
  });

  test.for(["pipe", "-"])("gives up on %s at the timeout", async (file, context) => {
    const proxy = await (await empty()).admin.startProxy();
    context.onTestFinished(() => proxy.stop());
    const run = await shell(`mkfifo pipe; davit deploy -y --timeout 1s -f ${file}`, context, proxy);
    expect([await run.code, run.output]).toEqual([1, expect.stringContaining("did not end within 1 s")]);
    expect(proxy.writes()).toEqual([]);
  });

  test.for([
    "davit plan -f <(cat ../a.yaml)",
    "mkfifo pipe; (sleep 2; cat ../a.yaml > pipe) & davit plan -f pipe",
  ])("reads %s", async (script, context) => {
    const run = await shell(script, context);
    expect([await run.code, run.output]).toEqual([0, expect.stringContaining("ConfigMap/a")]);
  });
});

describe.concurrent("-f URL", () => {
  async function listening(server, { onTestFinished }) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return server.address().port;
  }

  /** Plans from a file server and a cluster whose authorities are only in `certs/all.pem`. */
  const untrusted = shared(async (context) => {
    const { admin, davit, folder, write } = await empty();
    const authority = createAuthority();
    const port = await listening(
      createHttpsServer(authority.issue("files"), (_, response) => response.end(MANIFEST)),
      context,
    );
    const kubeconfig = await readFile(admin.kubeconfig, "utf8");
    const [entry, data] = /certificate-authority-data: "?([^"\s]+)"?/.exec(kubeconfig);
    await write({
      "certs/all.pem": `${authority.cert}\n${atob(data)}`,
      kubeconfig: kubeconfig.replace(entry, ""),
    });
    const line = `plan -a shop -f https://127.0.0.1:${port}/a.yaml --kubeconfig @kubeconfig`;
    return { folder, plan: (env) => davit(line, { env }) };
  });

  test("says where to put an authority that it does not trust", async () => {
    const { plan } = await untrusted();
    expect(await plan()).toMatchObject({ code: 1, stderr: expect.stringContaining("in SSL_CERT_FILE") });
  });

  test.for([
    ["SSL_CERT_FILE", "certs/all.pem"],
    ["SSL_CERT_DIR", "certs"],
    ["NODE_EXTRA_CA_CERTS", "certs/all.pem"],
  ])("and the cluster trust the authorities in %s", async ([variable, path]) => {
    const { folder, plan } = await untrusted();
    expect(await plan({ [variable]: join(folder, path) })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("ConfigMap/a"),
    });
  });

  test("goes through the proxy of each address that it is sent to, and gives its password to the first alone", async (context) => {
    const app = await empty();
    const asked = [];
    const proxy = createServer(({ url, headers }, response) => {
      asked.push([url, headers.authorization]);
      if (url.includes("mirror")) response.end(MANIFEST);
      else response.writeHead(302, { location: "http://mirror.invalid/b.yaml" }).end();
    }).on("connect", ({ url }, socket) => {
      asked.push([url]);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    const address = `http://127.0.0.1:${await listening(proxy, context)}`;
    const env = { http_proxy: address, HTTPS_PROXY: address };

    expect((await app.davit("plan -a shop -f http://me:pw@files.invalid/a.yaml?v=1", { env })).code).toBe(0);
    expect((await app.davit("plan -a shop -f https://files.invalid/a.yaml", { env })).stderr).toContain(
      "the proxy answered 403",
    );
    expect(asked).toEqual([
      ["http://files.invalid/a.yaml?v=1", "Basic bWU6cHc="],
      ["http://mirror.invalid/b.yaml", undefined],
      ["files.invalid:443"],
    ]);
  });
});
