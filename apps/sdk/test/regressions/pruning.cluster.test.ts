import { join } from "node:path";
import { Readable } from "node:stream";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import {
  anchor,
  configMaps,
  eventually,
  flagsIn,
  holdsOf,
  inside,
  listener,
  readerOf,
  stage,
  withMetadata,
} from "../guard-support.ts";
import { failureOf, opsOf } from "../support.ts";

const { claim, configMap, job, object, service, widget } = samples;

describe.concurrent("incomplete input", () => {
  test("a forgotten --- is refused, with both lines", async (context) => {
    const { deploy, folder, refusal, witness } = await stage(context);
    const both = [configMap("first"), configMap("second")];
    await deploy(both);
    const survived = await witness(both);
    const text = (name) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\n`;
    const file = join(await folder({ "app.yaml": text("first") + text("second") }), "app.yaml");
    const { problems } = await refusal(() => deploy(undefined, { files: [file] }));
    expect(problems[0]).toMatchObject({ code: "DUPLICATE_KEY", source: { file, line: 4 } });
    expect(problems[0].message).toMatch(/line 1\b/);
    await survived();
  });

  test("a pipe cut between documents is refused as a mass delete", async (context) => {
    const { deploy, refusal, witness } = await stage(context);
    const all = configMaps(20);
    await deploy(all);
    const survived = await witness(all);
    const stdin = Readable.from(all.slice(0, 2).map((item) => Buffer.from(`${JSON.stringify(item)}\n---\n`)));
    const error = await refusal(() => deploy(undefined, { files: ["-"], stdin, confirm: () => true }));
    expect(error).toMatchObject({ code: "MASS_DELETE", message: expect.stringContaining("18 of the 20") });
    await survived();
  });

  test("renamed objects with an invalid one among them write nothing", async (context) => {
    const { deploy, refusal, witness } = await stage(context);
    const old = [configMap("old"), service("old")];
    await deploy(old);
    const survived = await witness(old);
    const error = await refusal(() => deploy([configMap("new"), service("new", { ports: [{ port: 0 }] })]));
    expect(error.code).toBe("REJECTED");
    await survived();
  });

  test("renamed objects prune nothing when a new one is only refused as it is written", async (context) => {
    const { deletes, deploy, witness } = await stage(context);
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

describe.concurrent("what would take more with it", () => {
  test("a claim whose manifest no longer matches is never recreated", async (context) => {
    const { deploy, refusal, witness } = await stage(context);
    await deploy([claim("data")]);
    const survived = await witness(claim("data"));
    const changed = claim("data", { accessModes: ["ReadWriteMany"] });
    const { problems } = await refusal(() => deploy([changed], { recreate: true, allowDelete: ["pvc"] }));
    expect(problems[0]).toMatchObject({ code: "IMMUTABLE", hint: expect.stringContaining("held") });
    await survived();
  });

  test("a claim that is dropped from the input is held", async (context) => {
    const { deploy, expectGone, recorded, witness } = await stage(context);
    await deploy([anchor, claim("data")]);
    const survived = await witness(claim("data"));
    const result = await deploy([anchor]);
    expect(holdsOf(result)).toEqual(["PersistentVolumeClaim/data: data"]);
    expect(await recorded()).toContain("PersistentVolumeClaim/data");
    await survived();

    await deploy([anchor], flagsIn(result));
    await expectGone(claim("data"));
    expect(await recorded()).toEqual(["ConfigMap/anchor"]);
  });

  test("a dropped Namespace with wanted and foreign objects is held, listing them", async (context) => {
    const { byHand, deploy, newNamespace, witness } = await stage(context);
    const space = newNamespace();
    const [wanted, foreign] = [inside(space, configMap("wanted")), inside(space, configMap("foreign"))];
    await deploy([space, wanted]);
    await byHand(foreign);
    const survived = await witness(space, wanted, foreign);
    const { held } = await deploy([wanted]);
    expect(held).toMatchObject([{ ref: { kind: "Namespace" } }]);
    expect(held[0].holds.map(({ message }) => message).join()).toMatch(/ConfigMap\/foreign/);
    expect(held[0].holds.map(({ message }) => message).join()).toMatch(/ConfigMap\/wanted/);
    await survived();
  });

  test("a Namespace that two apps declared is held when either is deleted", async (context) => {
    const { deploy, newNamespace, refusal, remove, witness } = await stage(context);
    const space = newNamespace();
    const [shops, blogs] = [inside(space, configMap("shops")), inside(space, configMap("blogs"))];
    await deploy([space, shops]);
    const survived = await witness(space, shops);
    expect((await refusal(() => deploy([space, blogs], { app: "blog" }))).code).toBe("OWNED_ELSEWHERE");

    await deploy([space, blogs], { app: "blog", takeOwnership: true });
    const error = await failureOf(remove({ app: "blog" }));
    expect(error).toMatchObject({ code: "HELD", message: expect.stringContaining("ConfigMap/shops") });
    await survived();
  });

  test("a dropped CRD with other teams' instances is held, with their count", async (context) => {
    const { admin, byHand, deploy, expectGone, newCrd, witness } = await stage(context);
    const crd = newCrd();
    await deploy([anchor, crd, widget(crd, "ours")]);
    const namespace = await admin.createNamespace();
    const theirs = ["one", "two"].map((name) => widget(crd, { name, namespace }));
    await Promise.all(theirs.map((instance) => byHand(instance)));
    const survived = await witness(crd, theirs);

    const result = await deploy([anchor]);
    expect(result.held).toMatchObject([{ holds: [{ message: expect.stringContaining("2 instances") }] }]);
    await expectGone(widget(crd, "ours"));
    await survived();

    await deploy([anchor], flagsIn(result));
    await expectGone(crd);
  });

  test("an old hashed ConfigMap is pruned only once the rollout is ready", async (context) => {
    const { admin, deletes, deploy, expectGone, namespace, witness } = await stage(context);
    const [old, next] = [configMap("settings-7g2hk9t4bf"), configMap("settings-c5m8d6f2kh")];
    await deploy([old, readerOf(old.metadata.name)]);
    const survived = await witness(old);

    const { onEvent, waitingFor } = listener();
    const running = deploy([next, readerOf(next.metadata.name, { behaviour: "unready" })], { onEvent });
    await waitingFor("Deployment/web");
    await survived();
    expect(deletes()).toEqual([]);
    await admin.releasePods({ namespace });
    await running;
    await expectGone(old);
  });
});

describe.concurrent("identity", () => {
  test("a manifest that moves from v1beta1 to v1 is never pruned", async (context) => {
    const { deletes, deploy, get, newCrd, witness } = await stage(context);
    const crd = newCrd({ versions: ["v1beta1", "v1"] });
    const beta = widget(crd, "one", { size: 1 });
    const stable = { ...beta, apiVersion: `${crd.spec.group}/v1`, spec: { size: 2 } };
    await deploy([crd, beta]);
    const survived = await witness(stable);
    expect(opsOf((await deploy([crd, stable])).plan)).toEqual(["update Widget/one"]);
    expect((await get(stable)).spec).toEqual({ size: 2 });
    expect(deletes()).toEqual([]);
    await survived();
  });

  test("an object is found and pruned after the version that made it is no longer served", async (context) => {
    const { admin, deploy, expectGone, newCrd } = await stage(context);
    const crd = newCrd({ versions: ["v1beta1", "v1"] });
    await deploy([crd], { app: "operator" });
    const beta = widget(crd, "one");
    await deploy([anchor, beta]);
    const versions = crd.spec.versions.map((version) => ({ ...version, served: version.name === "v1" }));
    await admin.api.patch(crd, { spec: { versions } });
    await eventually(async () =>
      expect(await admin.api.request("GET", `/apis/${beta.apiVersion}`).catch(String)).toMatch(/404/),
    );

    expect(opsOf((await deploy([anchor])).plan)).toEqual(["delete Widget/one"]);
    await expectGone({ ...beta, apiVersion: `${crd.spec.group}/v1` });
  });

  test("an object that is served under two groups is one object", async (context) => {
    const { deletes, deploy, namespace, recorded, witness } = await stage(context);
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
    const { deploy, expectGone, proxy, recorded, witness } = await stage(context);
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
    const { deploy, edit, expectGone, forget, refusal, remove, witness } = await stage(context);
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

  test("a kind that may not be read at all fails the run, and is not forgotten", async (context) => {
    const owner = await stage(context);
    await owner.deploy([anchor, service("web")]);
    const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["*"] }];
    const { deploy, refusal, remove } = await stage(context, { namespace: owner.namespace, user: { rules } });
    expect((await refusal(() => deploy([anchor]))).code).toBe("FORBIDDEN");
    expect((await refusal(() => remove())).code).toBe("FORBIDDEN");
    expect(await owner.recorded()).toContain("Service/web");
  });
});
