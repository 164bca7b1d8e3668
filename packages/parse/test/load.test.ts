import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { PassThrough } from "node:stream";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { loadManifests } from "../src/index.ts";
import { configMap, folderWith, names, streamOf } from "./support.ts";

async function loadFolder(folder) {
  const loaded = await loadManifests([folder]);
  expect(loaded.problems).toEqual([]);
  return { names: names(loaded), skipped: loaded.skipped.map((path) => relative(folder, path)) };
}

describe("folders", () => {
  test.each([
    [{}, "e b a c f"],
    [{ hidden: true }, "g d e b a c f"],
    [{ recursive: false }, "e a c"],
    [{ linkedFolders: false }, "e b a c"],
    [{ extensions: [".yaml"] }, "e b a f"],
    [{ order: "path" }, "e a b c f"],
  ])("with %j give %s", async (folders, expected) => {
    const files = { "a.yaml": "a", "a/b.yaml": "b", "c.YML": "c", ".d/d.yaml": "d", ".e.yaml": "e" };
    const folder = folderWith(
      Object.fromEntries(
        Object.entries({ ...files, "._g.yaml": "g" }).map(([path, name]) => [path, configMap(name)]),
      ),
    );
    symlinkSync(folderWith({ "f.yaml": configMap("f") }), join(folder, "link"));
    expect(names(await loadManifests([folder], { folders })).join(" ")).toBe(expected);
  });

  test("may hold a manifest that is named like a kustomization, if the caller says so", async () => {
    const folder = folderWith({ "kustomization.yaml": configMap("a") });
    expect(names(await loadManifests([folder], { folders: { kustomizations: "read" } }))).toEqual(["a"]);
  });

  test("are read recursively by name, with extensions in any case", async () => {
    const folder = folderWith({
      "z.yml": configMap("d"),
      "dé jà/vu.YAML": configMap("c"),
      "B.Json": '{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "b"}}',
      ".first.yaml": configMap("a"),
      "README.md": "",
      "z.yml.bak": "",
    });
    expect(await loadFolder(folder)).toEqual({
      names: ["a", "b", "c", "d"],
      skipped: ["README.md", "z.yml.bak"],
    });
  });

  test("hidden folders and sidecar files are skipped and listed", async () => {
    const folder = folderWith({ "a.yaml": configMap("a"), ".github/ci.yml": "on: push", "._a.yaml": "\0" });
    symlinkSync("user@host", join(folder, ".#a.yaml"));
    symlinkSync("gone", join(folder, "notes.txt"));
    expect(await loadFolder(folder)).toEqual({
      names: ["a"],
      skipped: [".#a.yaml", "._a.yaml", ".github", "notes.txt"],
    });
  });

  test("a hidden folder is read when it is named", async () => {
    const folder = folderWith({ ".deploy/a.yaml": configMap("a") });
    expect((await loadFolder(join(folder, ".deploy"))).names).toEqual(["a"]);
  });

  test("a ConfigMap volume is read once, through its visible links", async () => {
    const folder = folderWith({ "..2030_01_01/a.yaml": configMap("a") });
    symlinkSync("..2030_01_01", join(folder, "..data"));
    symlinkSync("..data/a.yaml", join(folder, "a.yaml"));
    expect(await loadFolder(folder)).toEqual({ names: ["a"], skipped: ["..2030_01_01", "..data"] });
  });

  test("links are followed, but not round a loop nor up to the folders beside", async () => {
    const root = folderWith({
      "app/a.yaml": configMap("a"),
      "base/b.yaml": configMap("b"),
      "other/c.yaml": configMap("c"),
    });
    symlinkSync("../base", join(root, "app/base"));
    symlinkSync("../app", join(root, "base/back"));
    symlinkSync("..", join(root, "app/up"));
    expect(await loadFolder(join(root, "app"))).toEqual({ names: ["a", "b"], skipped: ["up"] });
  });

  test("a link to itself is a problem", async () => {
    const folder = folderWith({});
    symlinkSync("a.yaml", join(folder, "a.yaml"));
    expect((await loadManifests([folder])).problems).toMatchObject([
      { message: expect.stringContaining("loop") },
    ]);
  });

  test.each(["kustomization.yaml", "overlay/kustomization.yml", "Kustomization"])(
    "%s is refused",
    async (name) => {
      const folder = folderWith({ [name]: "resources: []", [join(name, "../patch.yaml")]: configMap("a") });
      expect(await loadManifests([folder])).toMatchObject({
        manifests: [],
        blank: [],
        problems: [
          { hint: expect.stringContaining("kustomize build"), source: { file: join(folder, name) } },
        ],
      });
    },
  );

  test("one with only other files is blank", async () => {
    const folder = folderWith({ "README.md": "" });
    expect((await loadManifests([folder])).blank).toEqual([folder]);
  });
});

test("a named file is read whatever its extension", async () => {
  const folder = folderWith({ "a.yaml": configMap("a"), "b.txt": configMap("b") });
  const loaded = await loadManifests([folder, join(folder, "b.txt")]);
  expect([names(loaded), loaded.skipped]).toEqual([["a", "b"], []]);
});

test("what is reached twice is read once, and is not blank the second time", async () => {
  const folder = folderWith({ "a.yaml": configMap("a") });
  symlinkSync("a.yaml", join(folder, "same.yaml"));
  const paths = [join(folder, "a.yaml"), "-", folder, `${folder}/.`, "-"];
  const loaded = await loadManifests(paths, { stdin: streamOf(configMap("b")) });
  expect([names(loaded), loaded.blank]).toEqual([["a", "b"], []]);
});

test("a pipe is read when it is named, and refused rather than awaited in a folder", async () => {
  const folder = folderWith({});
  const pipe = join(folder, "pipe.yaml");
  execFileSync("mkfifo", [pipe]);
  expect((await loadManifests([folder])).problems).toMatchObject([{ code: "UNREADABLE_INPUT" }]);
  const [loaded] = await Promise.all([loadManifests([pipe]), writeFile(pipe, configMap("a"))]);
  expect(names(loaded)).toEqual(["a"]);
});

test("a character split between chunks of stdin stays whole", async () => {
  const chunks = Array.from(Buffer.from(configMap("é")), (byte) => [byte]);
  expect(names(await loadManifests(["-"], { stdin: streamOf(...chunks) }))).toEqual(["é"]);
});

test("an abort ends the wait for silent stdin", async () => {
  const controller = new AbortController();
  const loading = loadManifests(["-"], { stdin: new PassThrough(), signal: controller.signal });
  controller.abort(new Error("stopped"));
  await expect(loading).rejects.toThrow("stopped");
});

describe("URLs", () => {
  async function serve(handler) {
    const server = createServer(handler);
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}/app.yaml`;
  }

  test("are read through redirects", async () => {
    const url = await serve((request, response) =>
      request.url === "/moved"
        ? response.end(configMap("a"))
        : response.writeHead(302, { location: "/moved" }).end(),
    );
    expect((await loadManifests([url])).manifests).toMatchObject([{ source: { file: url, line: 1 } }]);
  });

  test("are read if a character set is given as their encoding", async () => {
    const url = await serve((_request, response) =>
      response.writeHead(200, { "content-encoding": "UTF-8" }).end(configMap("a")),
    );
    expect(await loadManifests([url])).toMatchObject({ manifests: [{}], problems: [] });
  });

  test("credentials are sent but not shown", async () => {
    const seen = [];
    const url = await serve((request, response) => {
      seen.push(request.headers.authorization, request.url);
      response.writeHead(403).end();
    });
    const { problems } = await loadManifests([`${url.replace("//", "//me:hunter%402@")}?token=hunter2`]);
    expect(seen).toEqual([`Basic ${btoa("me:hunter@2")}`, "/app.yaml?token=hunter2"]);
    expect(problems).toMatchObject([{ source: { file: url } }]);
    expect(JSON.stringify(problems)).not.toContain("hunter");
  });

  test.each([
    ["an error page", (response) => response.writeHead(404).end(configMap("a")), {}, "status 404"],
    ["a stalled body", (response) => response.write(configMap("a")), { urlTimeoutMs: 100 }, "did not finish"],
    ["a large body", (response) => response.write(configMap("a")), { limits: { bytes: 10 } }, "larger than"],
    [
      "a cut body",
      (response) => response.write(configMap("a"), () => response.destroy()),
      {},
      "cannot be read",
    ],
    [
      "a compressed body, whose end fetch does not check",
      (response) =>
        response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(configMap("a")).subarray(0, -8)),
      {},
      "compressed",
    ],
    ["a web page", (response) => response.end('<!DOCTYPE html>\n<p style="a: b">\n'), {}, "web page"],
  ])("%s is a problem", async (_name, answer, options, message) => {
    const url = await serve((_request, response) => answer(response));
    expect(await loadManifests([url], options)).toMatchObject({
      manifests: [],
      problems: [{ message: expect.stringContaining(message) }],
    });
  });

  test("an invalid one is a problem", async () => {
    expect((await loadManifests(["http://"])).problems).toMatchObject([
      { message: "This is not a valid URL." },
    ]);
  });
});
