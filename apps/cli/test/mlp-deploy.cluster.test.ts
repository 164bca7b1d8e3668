import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { peers, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { reader, setUpMlp, sources } from "./mlp-support.ts";
import { davit } from "./support.ts";

const { configMap, secret, deployment } = samples;
const web = reader(deployment, "web");

describe.concurrent("a pipeline with a token and no kubeconfig", () => {
  async function pipeline(context) {
    const scene = await setUpMlp(context);
    const { admin, namespace, folder, write } = scene;
    const kubeconfig = await admin.userKubeconfig({ namespace });
    const proxy = await admin.startProxy({ kubeconfig });
    context.onTestFinished(() => proxy.stop());
    const text = await readFile(proxy.kubeconfig, "utf8");
    const field = (name) => new RegExp(`\\b${name}"?: "?([^\\s"]+)`).exec(text)[1];
    await write({ "ca.pem": atob(field("certificate-authority-data")) });
    const connection = `--server ${proxy.server} --certificate-authority ${join(folder, "ca.pem")} --token ${field("token")}`;
    const run = (path, ensure = "--ensure-namespace=false") => {
      const line = `deploy ${ensure} ${connection} --deploy-type smart_deploy --force-deploy-when-no-semver=false -f ${join(folder, path)} -n ${namespace}`;
      return davit(["mlp", ...line.split(" ")], { env: { KUBECONFIG: join(folder, "none"), HOME: folder } });
    };
    return { ...scene, proxy, run };
  }

  test("deploys, and writes nothing when its path is missing, malformed or empty", async (context) => {
    const { admin, namespace, write, run, uids, proxy } = await pipeline(context);
    const app = [...sources(), web];
    await peers.deployAsMlp(admin.api, app, { namespace, version: "v1" });
    const before = await uids(app);
    await write({
      "good/all.yaml": app,
      "malformed/a.yaml": sources(),
      "malformed/b.yaml": "kind: Deployment\n  metadata: {",
      "empty/notes.txt": "",
      "blank/a.yaml": sources(),
      "blank/web.yaml": "",
    });
    const refusals = async () => {
      proxy.reset();
      for (const path of ["missing", "malformed", "empty", "blank"])
        expect(await run(path)).toMatchObject({ code: 1, stderr: expect.stringContaining(path) });
      expect(proxy.writes()).toEqual([]);
    };
    await refusals();
    expect(await run("good")).toMatchObject({ code: 0 });
    await refusals();
    expect(await uids(app)).toEqual(before);
  });

  test("needs no right to Namespaces when its own exists", async (context) => {
    const { write, run, get, proxy } = await pipeline(context);
    proxy.intercept(({ path }) =>
      /^\/api\/v1\/namespaces(\/[^/]+)?$/.test(path) ? { status: 403 } : undefined,
    );
    await write({ "app/all.yaml": sources() });
    expect(await run("app", "--ensure-namespace")).toMatchObject({ code: 0 });
    expect(await get(secret("db"))).toBeDefined();
  });
});

describe.concurrent("namespaces", () => {
  test("a missing one is created last of all, and belongs to no app", async (context) => {
    const { admin, namespace, write, folder, startProxy } = await setUpMlp(context);
    const proxy = await startProxy();
    const fresh = samples.namespace(`${namespace}-new`);
    const run = (line, { kubeconfig } = proxy) =>
      davit(`mlp deploy -n ${fresh.metadata.name} -f ${folder}/${line}`.split(" "), {
        env: { KUBECONFIG: kubeconfig },
      });
    await write({
      "good.yaml": sources(),
      "twice.yaml": [...sources(), ...sources({ level: "debug" })],
      "blank.yaml": "",
    });

    for (const line of ["twice.yaml", "blank.yaml", "gone.yaml", "good.yaml --ensure-namespace=false"])
      expect((await run(line)).code).toBe(1);
    expect(await run("good.yaml --dry-run")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("ConfigMap/settings"),
    });
    expect(proxy.writes().filter(({ status }) => status < 300)).toEqual([]);

    expect(await run("good.yaml", admin)).toMatchObject({ code: 0 });
    expect(await run("blank.yaml --allow-empty", admin)).toMatchObject({ code: 0 });
    const { metadata } = await admin.api.get(fresh);
    expect([metadata.deletionTimestamp, metadata.labels["davit.dev/app"]]).toEqual([undefined, undefined]);
  });

  test("-n overrides a manifest's, and that run prunes nothing elsewhere", async (context) => {
    const { admin, namespace, deploy, get, native, write } = await setUpMlp(context);
    const stray = configMap({ name: "stray", namespace: await admin.createNamespace() });
    await write({ "stray.yaml": [stray] });
    await native("deploy -a mlp --yes -f @stray.yaml");
    const { uid } = (await get(stray)).metadata;
    expect((await deploy([stray])).stderr).toContain(`which -n ${namespace} overrides`);
    expect(await get(configMap("stray"))).toBeDefined();
    expect((await get(stray)).metadata.uid).toBe(uid);
  });

  test("--dry-run shows a takeover and a prune, and writes nothing", async (context) => {
    const { admin, namespace, watched } = await setUpMlp(context);
    await peers.deployAsMlp(admin.api, [...sources(), configMap("dropped")], { namespace, version: "v2" });
    expect(await watched([...sources(), web], "--dry-run")).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/delete.*ConfigMap\/dropped/),
      writes: [],
    });
  });
});
