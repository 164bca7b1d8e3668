import { join } from "node:path";
import { Readable } from "node:stream";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { anchor, configMaps, eventually, listener, stage, withMetadata } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf } from "../support.ts";

const { configMap, job, object, service, widget } = samples;

describe.concurrent("incomplete input", () => {
  const all = [...configMaps(4), service("old")];
  const deployed = shared(async (context) => {
    const scene = await stage(context, { proxy: true });
    await scene.deploy(all);
    return { ...scene, survived: await scene.witness(all) };
  });

  test("a forgotten --- is refused, with both lines", async () => {
    const { deploy, folder, refusal, survived } = await deployed();
    const text = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n`;
    const file = join(await folder({ "app.yaml": text("item-0") + text("item-1") }), "app.yaml");
    const { problems } = await refusal(() => deploy(undefined, { files: [file] }));
    expect(problems[0]).toMatchObject({ code: "DUPLICATE_KEY", source: { file, line: 4 } });
    expect(problems[0].message).toMatch(/line 1\b/);
    await survived();
  });

  test("a pipe cut between documents is refused as a mass delete", async () => {
    const { deploy, refusal, survived } = await deployed();
    const stdin = Readable.from(all.slice(0, 2).map((item) => Buffer.from(`${JSON.stringify(item)}\n---\n`)));
    const error = await refusal(() => deploy(undefined, { files: ["-"], stdin, confirm: () => true }));
    expect(error).toMatchObject({ code: "MASS_DELETE", message: expect.stringContaining("3 of the 5") });
    await survived();
  });

  test("renamed objects with an invalid one among them write nothing", async () => {
    const { deploy, refusal, survived } = await deployed();
    const error = await refusal(() => deploy([configMap("new"), service("new", { ports: [{ port: 0 }] })]));
    expect(error.code).toBe("REJECTED");
    await survived();
  });

  test("a kind that may not be read at all fails the run, and is not forgotten", async (context) => {
    const { namespace, recorded } = await deployed();
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["*"] }];
    const { deploy, refusal, remove } = await stage(context, { namespace, user: { rules }, proxy: true });
    expect((await refusal(() => deploy(configMaps(4)))).code).toBe("FORBIDDEN");
    expect((await refusal(() => remove())).code).toBe("FORBIDDEN");
    expect(await recorded()).toContain("Service/old");
  });

  test("renamed objects prune nothing when a new one is only refused as it is written", async (context) => {
    const { deletes, deploy, witness } = await stage(context, { proxy: true });
    const old = [configMap("old"), service("old")];
    await deploy(old);
    const survived = await witness(old);
    const renamed = [configMap("new"), service("new", { ports: [{ port: 0 }] })];
    expect((await failureOf(deploy(renamed, { validate: false, allowMassDelete: true }))).code).toBe(
      "REJECTED",
    );
    expect(deletes()).toEqual([]);
    await survived();
  });
});

describe.concurrent("identity", () => {
  const upgraded = shared(async (context) => {
    const scene = await stage(context, { proxy: true });
    const { admin, deletes, deploy, get, newCrd, witness } = scene;
    const crd = newCrd({ versions: ["v1beta1", "v1"] });
    const stable = (name, spec) => ({ ...widget(crd, name, spec), apiVersion: `${crd.spec.group}/v1` });
    const [moved, left] = [stable("moved", { size: 2 }), widget(crd, "left")];
    await admin.api.create(crd);
    await admin.api.list(moved.apiVersion, "Widget");
    await deploy([widget(crd, "moved", { size: 1 }), left]);
    const survived = await witness(moved);
    const moving = {
      ops: opsOf((await deploy([moved, left])).plan),
      live: await get(moved),
      deletes: deletes(),
    };

    const versions = crd.spec.versions.map((version) => ({ ...version, served: version.name === "v1" }));
    await admin.api.patch(crd, { spec: { versions } });
    await eventually(async () =>
      expect(await admin.api.request("GET", `/apis/${left.apiVersion}`).catch(String)).toMatch(/404/),
    );
    return { ...scene, stable, survived, moving, pruning: opsOf((await deploy([moved])).plan) };
  });

  test("a manifest that moves from v1beta1 to v1 is never pruned", async () => {
    const { moving, survived } = await upgraded();
    expect([moving.ops, moving.live.spec, moving.deletes]).toEqual([
      ["update Widget/moved"],
      { size: 2 },
      [],
    ]);
    await survived();
  });

  test("an object is found and pruned after the version that made it is no longer served", async () => {
    const { expectGone, pruning, stable } = await upgraded();
    expect(pruning).toEqual(["delete Widget/left"]);
    await expectGone(stable("left"));
  });

  test("an object that is served under two groups is one object", async (context) => {
    const { deletes, deploy, namespace, recorded, witness } = await stage(context, { proxy: true });
    const about = { kind: "ConfigMap", name: "anchor", namespace };
    const common = { action: "Release", reason: "Release", type: "Normal", reportingInstance: "ci" };
    const fields = { ...common, eventTime: "2025-01-01T00:00:00.000000Z" };
    const core = object("v1", "Event", "release", {
      ...fields,
      involvedObject: about,
      reportingComponent: "example.com/ci",
    });
    const grouped = object("events.k8s.io/v1", "Event", "release", {
      ...fields,
      regarding: about,
      reportingController: "example.com/ci",
    });
    await deploy([core]);
    const survived = await witness(core);
    const labelled = withMetadata(grouped, { labels: { moved: "yes" } });
    expect(opsOf((await deploy([labelled])).plan)).toEqual(["update Event/release"]);
    expect(await recorded()).toEqual(["Event/release"]);
    expect(deletes()).toEqual([]);
    await survived();
  });
});

describe.concurrent("the record", () => {
  const record = configMap("davit.app.shop");

  test("the next run prunes what a failed deploy had created", async (context) => {
    const { deploy, expectGone, witness } = await stage(context);
    const made = [configMap("made"), job("migrate", { behaviour: "failing" })];
    expect((await failureOf(deploy([anchor, ...made]))).code).toBe("NOT_READY");
    await witness(made);
    await deploy([anchor]);
    await expectGone(made);
  });

  test("the next run prunes what was created by a deploy that never got to say so", async (context) => {
    const { deploy, expectGone, proxy, recorded, witness } = await stage(context, { proxy: true });
    let created = false;
    proxy.intercept(({ method, lock, path, dryRun }) => {
      if (method === "GET" || dryRun || lock) return undefined;
      if (created) return { status: 403 };
      created = path.endsWith("/made");
      return undefined;
    });
    await failureOf(deploy([configMap("made")]));
    await witness(configMap("made"));

    proxy.reset();
    await deploy([anchor], { allowMassDelete: true });
    await expectGone(configMap("made"));
    expect(await recorded()).toEqual(["ConfigMap/anchor"]);
  });

  test("of two deploys of one app at once, one waits, and the record stays true", async (context) => {
    const { admin, deploy, expectGone, namespace, recorded, witness } = await stage(context);
    const web = samples.deployment("web", { behaviour: "unready" });
    const [early, late] = [listener(), listener()];
    const first = deploy([web, configMap("first")], early);
    await early.waitingFor("Deployment/web");
    const second = deploy([web, configMap("second")], late);
    await eventually(() => expect(late.events.map(({ type }) => type)).toContain("locked-out"));
    await expectGone(configMap("second"));

    await admin.releasePods({ namespace });
    await Promise.all([first, second]);
    expect(await recorded()).toEqual(["ConfigMap/second", "Deployment/web"]);
    await witness(web, configMap("second"));
    await expectGone(configMap("first"));
  });

  test("an empty record is valid", async (context) => {
    const { deploy, edit, recorded, remove } = await stage(context);
    await deploy([], { allowEmpty: true });
    expect(await recorded()).toEqual([]);
    await edit(record, { data: null });
    await deploy([anchor]);
    expect(await recorded()).toEqual(["ConfigMap/anchor"]);
    await remove();
    expect(await recorded()).toBeUndefined();
  });

  test("a damaged record is a clear error that prunes nothing, and its way out works", async (context) => {
    const { deploy, edit, expectGone, forget, refusal, remove, witness } = await stage(context, {
      proxy: true,
    });
    const all = [anchor, configMap("settings")];
    await deploy(all);
    const survived = await witness(all);
    await edit(record, { data: { "record.json": '{"entries": [' } });

    expect((await refusal(() => remove())).code).toBe("DAMAGED_RECORD");
    const { problems } = await refusal(() => deploy([anchor]));
    expect(problems).toMatchObject([
      { code: "DAMAGED_RECORD", hint: expect.stringMatching(/davit forget.*--take-ownership/) },
    ]);
    await forget();
    await deploy(all, { takeOwnership: true });
    await survived();
    await remove();
    await expectGone(all);
  });

  test("a kind that may not be listed is read by name", async (context) => {
    const verbs = ["get", "create", "update", "patch", "delete"];
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs }];
    const { deploy, expectGone, witness } = await stage(context, { user: { rules } });
    const [dropped, ...rest] = configMaps(5);
    await deploy([dropped, ...rest]);
    const survived = await witness(rest);
    expect(opsOf((await deploy(rest)).plan)).toEqual(["delete ConfigMap/item-0"]);
    await expectGone(dropped);
    await survived();
  });
});
