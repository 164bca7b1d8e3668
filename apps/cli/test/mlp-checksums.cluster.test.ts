import { createHmac } from "node:crypto";
import { peers, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import {
  cronJob,
  DEPENDENCIES,
  DEPLOY,
  hash,
  KEY,
  reader,
  SMART,
  setUpMlp,
  sources,
  templateOf,
  until,
} from "./mlp-support.ts";

const { configMap, secret, deployment, statefulSet } = samples;
const web = reader(deployment, "web");

describe.concurrent("checksums", () => {
  test("smart_deploy writes v2's value with a Secret's part keyed, and another when that changes", async (context) => {
    const { smart, annotations, watched, namespace, get } = await setUpMlp(context);
    await smart([...sources(), web]);
    const first = await annotations(web);
    const key = (await get(secret("db"))).metadata.annotations[KEY];
    const keyed = createHmac("sha256", key).update(hash("hunter2\n")).digest("hex");
    const lines = `ConfigMap:settings:${namespace}: ${hash("level: aW5mbw==\n")}\nSecret:db:${namespace}:password: ${keyed}\n`;
    expect(first).toEqual({ [DEPENDENCIES]: hash(lines) });

    expect(await watched([...sources(), web], SMART)).toMatchObject({ code: 0, writes: [] });
    await smart([...sources({ password: "new" }), web], "--wait=false");
    expect(await annotations(web)).not.toEqual(first);
  });

  test("a rollback gives the pods the checksum of the configuration that it restores", async (context) => {
    const { smart, annotations, native } = await setUpMlp(context);
    await smart([...sources(), web], "--wait=false");
    await smart([...sources({ other: "b" }), web], "--wait=false");
    const good = await annotations(web);
    await smart([...sources({ level: "bad" }), web], "--wait=false");
    await native("rollback -a mlp --yes --wait=false");
    expect(await annotations(web)).toEqual(good);
    expect((await smart([...sources({ other: "b" }), web], "--wait=false")).stdout).toContain("No changes");
  });

  test("a Secret and a decrypted ConfigMap get a key, which is never shown", async (context) => {
    const { smart, get } = await setUpMlp(context);
    const settings = configMap({ name: "settings", annotations: { "davit.dev/decrypted": '[["data"]]' } });
    const keyed = [settings, secret("db")];
    const { stdout } = await smart([...keyed, web], "--wait=false");
    const dropped = await smart([...keyed, deployment("web")], "--dry-run");
    expect(dropped.stdout).toContain(KEY);
    const shown = stdout + dropped.stdout + JSON.stringify(await get(web));
    for (const source of keyed) {
      const key = (await get(source)).metadata.annotations[KEY];
      expect(key).toMatch(/^[\da-f]{64}$/);
      expect(shown).not.toContain(key);
    }
  });

  test("a Secret that is deployed once keeps its first value", async (context) => {
    const { smart, get } = await setUpMlp(context);
    const once = (password) =>
      secret({ name: "db", annotations: { "mia-platform.eu/deploy": "once" } }, { password });
    await smart([once("first")]);
    await smart([once("second")]);
    expect((await get(once(""))).data).toEqual({ password: btoa("first") });
  });
});

describe.concurrent("taking over", () => {
  const workloads = [web, reader(statefulSet, "store"), reader(cronJob, "nightly")];

  /** The checksums as each version leaves them. No value is one that davit would compute. */
  function stamped(version, manifest) {
    const kinds = version === "v2" ? ["Deployment", "StatefulSet"] : ["Deployment", "CronJob"];
    if (!kinds.includes(manifest.kind)) return manifest;
    const copy = structuredClone(manifest);
    const dependencies = version === "v2" ? "ab".repeat(32) : '{"settings-configmap":"ab"}';
    templateOf(copy).metadata.annotations = { [DEPLOY]: "cd".repeat(32), [DEPENDENCIES]: dependencies };
    return copy;
  }

  async function deployedBy(context, version, extra = []) {
    const scene = await setUpMlp(context);
    const manifests = [...sources(), ...workloads, ...extra].map((item) => stamped(version, item));
    const { record } = await peers.deployAsMlp(scene.admin.api, manifests, {
      namespace: scene.namespace,
      version,
    });
    await until(async () => (await scene.revisions()).length === 2);
    const templates = () => Promise.all(workloads.map(async (item) => templateOf(await scene.get(item))));
    return { ...scene, record, templates, app: (values) => [...sources(values), ...workloads] };
  }

  test.for(["v1", "v2"])("from %s rolls no pod until the configuration changes", async (version, context) => {
    const dropped = configMap("dropped");
    const { smart, app, uids, revisions, templates, get, record, watched } = await deployedBy(
      context,
      version,
      [dropped],
    );
    const state = () => Promise.all([uids(app()), revisions(), templates()]);
    const before = await state();

    await smart(app());
    expect(await state()).toEqual(before);
    expect([await get(dropped), await get(record)]).toEqual([undefined, undefined]);
    expect(await watched(app(), SMART)).toMatchObject({ code: 0, writes: [] });

    await smart(app({ level: "debug" }), "--wait=false");
    await until(async () => (await revisions()).length === 4);
  });

  test("with a changed source rolls its readers, also if that run stops before it reaches them", async (context) => {
    const { watched, smart, app, revisions, get } = await deployedBy(context, "v1");
    const changed = app({ password: "new" });
    const intercept = ({ method, path, dryRun, body }) =>
      method === "PATCH" && !dryRun && /\/apps\//.test(path) && body?.spec ? { status: 403 } : undefined;
    expect((await watched(changed, SMART, { intercept })).code).toBe(1);
    expect((await get(secret("db"))).data.password).toBe(btoa("new"));
    expect(await revisions()).toHaveLength(2);
    await smart(changed, "--wait=false");
    await until(async () => (await revisions()).length === 4);
  });

  test("after davit adopt rolls no pod either", async (context) => {
    const { native, smart, app, templates } = await deployedBy(context, "v1");
    const before = await templates();
    await native("adopt -a mlp --from mlp --yes");
    await smart(app(), "--wait=false");
    expect(await templates()).toEqual(before);
  });
});
