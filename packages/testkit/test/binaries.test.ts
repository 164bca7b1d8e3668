import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { programs } from "../src/binaries/catalogue.ts";
import { findBinary } from "../src/index.ts";

const platform = { os: process.platform, arch: process.arch === "x64" ? "amd64" : process.arch };
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
let root, env, server, files, fetched;

beforeEach(async () => {
  root = fs.mkdtempSync(join(tmpdir(), "binaries-"));
  files = new Map();
  fetched = [];
  server = createServer(({ url }, response) => {
    fetched.push(url);
    response.writeHead(files.has(url) ? 200 : 404).end(files.get(url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  env = {
    PATH: join(root, "path"),
    DAVIT_TEST_CACHE: join(root, "cache"),
    DAVIT_TEST_MIRROR: `http://127.0.0.1:${server.address().port}`,
  };
});

afterEach(() => {
  server.close().closeAllConnections();
  fs.rmSync(root, { recursive: true });
});

function script(path, body) {
  const file = join(root, path);
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

function publish(name, bytes, checksums = sha256(bytes)) {
  const { url, checksumUrl } = programs[name].release(platform);
  files.set(url.replace("https:/", ""), bytes).set(checksumUrl.replace("https:/", ""), checksums);
}

const output = (file) => execFileSync(file, { encoding: "utf8" }).trim();

describe("on this machine", () => {
  test("the named folder comes before PATH, whatever its version", async () => {
    script("path/kubectl", "echo Client Version: v1.34.3");
    const named = script("named/kubectl", "echo Client Version: v1.20.0");
    expect(await findBinary("kubectl", { env, binaries: dirname(named) })).toBe(named);
    expect(await findBinary("kubectl", { env: { ...env, DAVIT_TEST_BINARIES: dirname(named) } })).toBe(named);
  });

  test("a named folder that does not exist is an error", async () => {
    await expect(findBinary("etcd", { env, binaries: join(root, "typo") })).rejects.toThrow("does not exist");
  });

  test.each(["echo Client Version: v1.32.4-dispatcher", "echo Client Version: v1.34.30", "exit 1"])(
    "a copy on PATH that does `%s` is passed over",
    async (body) => {
      script("path/kubectl", body);
      const fitting = script("later/kubectl", "echo Client Version: v1.34.3");
      env.PATH += `:${dirname(fitting)}`;
      expect(await findBinary("kubectl", { env })).toBe(fitting);
    },
  );

  test("an unknown name is refused", async () => {
    await expect(findBinary("constructor", { env })).rejects.toThrow("Unknown program");
  });
});

describe("from conda-forge", () => {
  test.each(["micromamba", "mamba", "conda"])(
    "%s installs a package once for all its programs",
    async (name) => {
      const log = join(root, "log");
      script(
        `path/${name}`,
        `PATH='${process.env.PATH}'; echo "$@" >> '${log}'; mkdir -p "$5/bin"; cd "$5/bin"
       for p in kube-apiserver kube-controller-manager; do touch $p; chmod +x $p; done`,
      );
      const first = await findBinary("kube-apiserver", { env });
      expect(dirname(await findBinary("kube-controller-manager", { env }))).toBe(dirname(first));
      expect(fs.readFileSync(log, "utf8")).toMatch(
        /^create .* --override-channels --channel conda-forge kubernetes-server=1\.34\.3\n$/,
      );
      expect(fetched).toEqual([]);
    },
  );

  test("a failed install says why, and what to do", async () => {
    script("path/micromamba", "echo nothing provides it >&2; exit 1");
    await expect(findBinary("etcd", { env })).rejects.toThrow(/nothing provides it.*DAVIT_TEST_BINARIES/s);
    expect(fs.readdirSync(env.DAVIT_TEST_CACHE)).toEqual([]);
  });
});

describe("from the makers", () => {
  const program = "#!/bin/sh\necho downloaded\n";

  test("a program is downloaded once, however many ask at the same time", async () => {
    publish("kubectl", program);
    const found = await Promise.all([1, 2, 3].map(() => findBinary("kubectl", { env })));
    expect(found.map(output)).toEqual(["downloaded", "downloaded", "downloaded"]);
    await findBinary("kubectl", { env });
    expect(fetched).toHaveLength(2);
  });

  test("a program is taken from its archive, by its own line among the checksums", async () => {
    const { url, member } = programs.helm.release(platform);
    script(`archive/${member}`, "echo unpacked");
    const archive = execFileSync("tar", ["-czf", "-", member], { cwd: join(root, "archive") });
    publish("helm", archive, `${sha256("")}  other.tar.gz\n${sha256(archive)}  ${url.split("/").at(-1)}\n`);
    expect(output(await findBinary("helm", { env }))).toBe("unpacked");
  });

  test.each([
    ["a wrong checksum", sha256("something else"), "not the published"],
    ["a checksum for another file", `${sha256(program)}  other`, "has no checksum"],
    ["an error page for a checksum", "<html>", "has no checksum"],
  ])("%s is refused, and nothing is kept", async (_, checksums, message) => {
    publish("kubectl", program, checksums);
    await expect(findBinary("kubectl", { env })).rejects.toThrow(message);
    expect(fs.readdirSync(env.DAVIT_TEST_CACHE)).toEqual([]);
  });

  test("a missing release names its address", async () => {
    await expect(findBinary("kubectl", { env })).rejects.toThrow(/kubectl\.sha256.*404/);
  });

  test("the lock of a killed process is broken", async () => {
    publish("kubectl", program);
    const entry = dirname(await findBinary("kubectl", { env }));
    fs.renameSync(entry, `${entry}.lock`);
    fs.utimesSync(`${entry}.lock`, 0, 0);
    expect(output(await findBinary("kubectl", { env }))).toBe("downloaded");
    expect(fs.existsSync(`${entry}.lock`)).toBe(false);
  });

  test.each(["darwin", "windows"])("%s has a client but no server", (os) => {
    expect(programs.kubectl.release({ os, arch: "arm64" }).url).toContain(`/${os}/arm64/kubectl`);
    expect(programs["kube-apiserver"].release({ os, arch: "arm64" })).toBeUndefined();
  });
});
