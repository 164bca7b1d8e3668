// A corrupt heap ends the whole process, so the client runs in one of its own.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "tsup";
import { expect, it } from "vitest";
import { CONFIG_MAP, configMap, folder, kubeconfig, reply, serve } from "./support.ts";

const TOGETHER = 8;
/** Makes glibc spoil freed memory at once, so that a use after free crashes instead of passing by luck. */
const STRICT_MALLOC = { MALLOC_PERTURB_: "165", GLIBC_TUNABLES: "glibc.malloc.tcache_count=0" };

const PROGRAM = `
  import { connect } from ${JSON.stringify(fileURLToPath(new URL("../src/index.ts", import.meta.url)))};
  for (let round = 0; round < 10; round++) {
    const cluster = await connect({ kubeconfig: "config" });
    const ask = (step) => {
      const target = { type: ${JSON.stringify(CONFIG_MAP)}, namespace: "shop", name: step + round };
      return Array.from({ length: ${TOGETHER} }, () => cluster.get(target));
    };
    await Promise.all(ask("warm"));
    await Promise.any(ask("race"));
    cluster.close();
  }
  console.log("survived");`;

it("closing on one answer, while others are arriving, leaves the process alive", async () => {
  const held = [];
  const { entry } = await serve((_request, response) => {
    if (held.push(response) < TOGETHER) return;
    for (const one of held.splice(0)) reply(one, configMap("a", { data: { key: "x".repeat(40_000) } }));
  });
  const path = folder({ "program.js": PROGRAM, config: kubeconfig({ cluster: entry }) });
  await build({
    entry: [path("program.js")],
    outDir: path("out"),
    outExtension: () => ({ js: ".mjs" }),
    format: "esm",
    config: false,
    silent: true,
    external: ["socks", "openid-client"],
    noExternal: ["@davit/core", "@exodus/bytes", "js-yaml"],
    esbuildOptions: (options) => Object.assign(options, { conditions: ["@davit/source"] }),
  });
  const options = { cwd: path(), env: STRICT_MALLOC, timeout: 20_000, killSignal: "SIGKILL" };
  const { stdout } = await promisify(execFile)(process.execPath, ["out/program.mjs"], options);
  expect(stdout).toBe("survived\n");
});
