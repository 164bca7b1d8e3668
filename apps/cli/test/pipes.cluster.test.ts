import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createAuthority, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { setUp, yamlOf } from "./support.ts";

const PROGRAM = fileURLToPath(new URL("../bin/davit.js", import.meta.url));
const MANIFEST = yamlOf([samples.configMap("a")]);

/** The real program as `davit` in a shell script, in the test's folder and with a stdin that stays open. */
function shell({ proxy, namespace, folder }, script) {
  const child = spawn(
    "bash",
    [
      "--norc",
      "-c",
      `davit() { exec "$0" "$PROGRAM" "$@" -a shop -n ${namespace}; }; ${script}`,
      process.execPath,
    ],
    {
      cwd: folder,
      env: { PATH: process.env.PATH, KUBECONFIG: proxy.kubeconfig, PROGRAM },
    },
  );
  const run = { child, output: "", code: once(child, "close").then(([code]) => code) };
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (run.output += text));
  return run;
}

describe.concurrent("the real program", () => {
  test("fails if only a part of its output fits into the file", async (context) => {
    const app = await setUp(context);
    await app.write({
      "in.yaml": [samples.configMap("a", { text: "line\n".repeat(90) })],
      "b.yaml": Array.from({ length: 30 }, (_, index) => samples.configMap(`c${index}`)),
    });
    const run = shell(app, "ulimit -f 1; davit plan -f . -o markdown --full > plan.md");
    expect([await run.code, run.output]).toEqual([
      1,
      expect.stringContaining("stdout cannot be written (EFBIG)"),
    ]);
  });

  test.for(["pipe", "-"])("says that it waits for %s, and ends on SIGTERM", async (file, context) => {
    const run = shell(await setUp(context), `mkfifo pipe; davit plan -f ${file}`);
    context.onTestFinished(() => void run.child.kill("SIGKILL"));
    await context.expect.poll(() => run.output, { timeout: 20_000 }).toContain("Waiting for input from");
    run.child.kill("SIGTERM");
    expect(await run.code).toBe(1);
  });

  test.for(["pipe", "-"])("gives up on %s at the timeout", async (file, context) => {
    const app = await setUp(context);
    const run = shell(app, `mkfifo pipe; davit deploy -y --timeout 1s -f ${file}`);
    context.onTestFinished(() => void run.child.kill("SIGKILL"));
    expect([await run.code, run.output]).toEqual([1, expect.stringContaining("did not end within 1 s")]);
    expect(app.proxy.writes()).toEqual([]);
  });

  test.for(["davit plan -f <(cat a.yaml)", "(sleep 2; cat a.yaml > pipe) & davit plan -f pipe"])(
    "reads %s",
    async (script, context) => {
      const app = await setUp(context);
      await app.write({ "a.yaml": MANIFEST });
      execFileSync("mkfifo", [join(app.folder, "pipe")]);
      const run = shell(app, script);
      expect([await run.code, run.output]).toEqual([0, expect.stringContaining("ConfigMap/a")]);
    },
  );
});

describe.concurrent("-f URL", () => {
  async function listening(server, { onTestFinished }) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return server.address().port;
  }

  test.for(["SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"])(
    "and the cluster trust the authorities in %s",
    async (variable, context) => {
      const app = await setUp(context);
      const authority = createAuthority();
      const port = await listening(
        createHttpsServer(authority.issue("files"), (_, response) => response.end(MANIFEST)),
        context,
      );
      const kubeconfig = await readFile(app.proxy.kubeconfig, "utf8");
      const [entry, data] = /certificate-authority-data: "?([^"\s]+)"?/.exec(kubeconfig);
      const both = `${authority.cert}\n${atob(data)}`;
      await app.write({ "certs/all.pem": both, kubeconfig: kubeconfig.replace(entry, "") });
      const line = `plan -a shop -f https://127.0.0.1:${port}/a.yaml --kubeconfig @kubeconfig`;

      expect(await app.davit(line)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("in SSL_CERT_FILE"),
      });
      const env = { [variable]: join(app.folder, variable.endsWith("DIR") ? "certs" : "certs/all.pem") };
      expect(await app.davit(line, { env })).toMatchObject({
        code: 0,
        stdout: expect.stringContaining("ConfigMap/a"),
      });
    },
  );

  test("goes through the proxy of each address that it is sent to, and gives its password to the first alone", async (context) => {
    const app = await setUp(context);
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
