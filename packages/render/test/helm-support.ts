import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { findBinary } from "@davit/testkit";

export const HELMS = ["helm3", "helm"];

/** A render starts Helm at least four times, each for a moment. Go's threads and garbage collector only add to that. */
export const SHORT_LIVED = { GOMAXPROCS: "1", GOGC: "off" };

export const CHART = { "Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0, appVersion: '7'}" };

/** A template for the ConfigMap `seen`, which has the result of each expression. */
export const showing = (expressions) =>
  [
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: seen}\ndata:",
    ...Object.entries<string>(expressions).map(([key, text]) => `  ${key}: {{ ${text} | toString | quote }}`),
  ].join("\n");

/** One version of Helm, with its home and its temporary files in this folder. */
export async function helmIn(folder, program) {
  const helm = await findBinary(program);
  const [HOME, TMPDIR] = ["home", "tmp"].map((name) => join(folder, name));
  await Promise.all([mkdir(HOME), mkdir(TMPDIR)]);
  const env = { ...SHORT_LIVED, PATH: [dirname(helm), process.env.PATH].join(delimiter), HOME, TMPDIR };
  return {
    env,
    run: async (...args) => (await promisify(execFile)(helm, args, { cwd: folder, env })).stdout,
    leftFiles: async () => [...(await readdir(HOME)), ...(await readdir(TMPDIR))],
  };
}

/** A repository and a registry in one, which wants a password below `/private`. */
export async function serving(archive, { onTestFinished }) {
  const digestOf = (bytes) => `sha256:${createHash("sha256").update(bytes).digest("hex")}`;
  const config = JSON.stringify({ apiVersion: "v2", name: "shop", version: "1.0.0" });
  const blob = (mediaType, bytes) => ({ mediaType, digest: digestOf(bytes), size: bytes.length });
  const manifest = JSON.stringify({
    schemaVersion: 2,
    config: blob("application/vnd.cncf.helm.config.v1+json", config),
    layers: [blob("application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive)],
  });
  const index = {
    apiVersion: "v1",
    entries: { shop: [{ ...JSON.parse(config), urls: ["shop-1.0.0.tgz"] }] },
  };
  const files = {
    "index.yaml": JSON.stringify(index),
    "shop-1.0.0.tgz": archive,
    list: JSON.stringify({ tags: ["1.0.0"] }),
    "1.0.0": manifest,
    ...Object.fromEntries([manifest, config, archive].map((bytes) => [digestOf(bytes), bytes])),
  };
  const server = createServer(({ url, headers }, response) => {
    const body = files[url.replace(/\?.*/, "").split("/").at(-1)];
    const isRefused = url.startsWith("/private") && headers.authorization !== `Basic ${btoa("me:sesame")}`;
    if (!body || isRefused) return void response.writeHead(isRefused ? 401 : 404).end();
    const type =
      body === manifest ? "application/vnd.oci.image.manifest.v1+json" : "application/octet-stream";
    response
      .writeHead(200, {
        "content-type": type,
        "content-length": body.length,
        "docker-content-digest": digestOf(body),
      })
      .end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}
