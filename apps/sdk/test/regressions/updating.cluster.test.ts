import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { inspect } from "node:util";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { reportOf } from "../../src/index.ts";
import { annotated, eventually, listener, stage } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { storiesInOneApp } from "../story-support.ts";
import { opsOf, proxied } from "../support.ts";
import { containers, paused } from "../writing-support.ts";

const { job, secret, service, serviceAccount, widget } = samples;
const withContainer = (fields, name = "web") => paused(name, { pod: containers(fields) });
const quickly = { wait: false };

/** For the calls that write nothing. */
const empty = shared((context) => stage(context, { proxy: true }));

describe("updates", () => {
  const story = storiesInOneApp({ recreate: true, ...quickly });

  test("quantities that the server rewrites are no change", async (context) => {
    const app = await stage(context);
    const asking = (requests) => [withContainer({ resources: { requests } })];
    await app.deploy(asking({ cpu: 0.5, memory: "1024Mi" }), quickly);
    const { deploy, proxy } = await proxied(app);
    expect(opsOf((await deploy(asking({ cpu: 0.5, memory: "1024Mi" }), quickly)).plan)).toEqual([]);
    expect(opsOf((await deploy(asking({ cpu: "500m", memory: "1Gi" }), quickly)).plan)).toEqual([]);
    expect(proxy.writes()).toEqual([]);
  });

  story("a key removed from stringData goes", async ({ deploy, get }, name) => {
    await deploy([secret(name, { user: "me", token: "old" })]);
    const { plan } = await deploy([secret(name, { user: "me" })]);
    expect(opsOf(plan)).toEqual([`update Secret/${name}`]);
    expect(Object.keys((await get(secret(name))).data)).toEqual(["user"]);
  });

  story("a Deployment switches to Recreate in place, even with --recreate", async ({ deploy, get }, name) => {
    await deploy([paused(name)]);
    const { uid } = (await get(paused(name))).metadata;
    const switched = paused(name, { spec: { strategy: { type: "Recreate" } } });
    expect(opsOf((await deploy([switched])).plan)).toEqual([`update Deployment/${name}`]);
    const { metadata, spec } = await get(switched);
    expect(spec.strategy).toEqual({ type: "Recreate" });
    expect([metadata.uid, metadata.deletionTimestamp]).toEqual([uid, undefined]);
  });

  story("the live count stays when replicas is dropped for an autoscaler", async ({ deploy, get }, name) => {
    await deploy([paused(name, { spec: { replicas: 3 } })]);
    await deploy([paused(name)]);
    await deploy([withContainer({ workingDir: "/" }, name)]);
    expect((await get(paused(name))).spec.replicas).toBe(3);
  });

  test.for([
    ["env name", withContainer({ env: [{ name: "MODE" }, { name: "OTHER" }, { name: "MODE" }] })],
    ["port", service("web", { ports: [80, 81, 80].map((port, index) => ({ name: `p${index}`, port })) })],
  ])("a repeated %s is refused with the file and both entries", async ([, manifest]) => {
    const { deploy, folder, refusal } = await empty();
    const file = join(await folder({ "web.yaml": [manifest] }), "web.yaml");
    const { problems } = await refusal(() => deploy(undefined, { files: [file] }));
    expect(problems).toMatchObject([{ code: "INVALID_MANIFEST", source: { file } }]);
    expect(problems[0].message).toMatch(/entry 2 .* entry 0 at .*web\.yaml:\d+/);
  });
});

describe("Secret values", () => {
  test("a numeric one is not echoed in the error", async () => {
    const { deploy, refusal } = await empty();
    const error = await refusal(() => deploy([secret("pin", { pin: 73_910_482 })]));
    expect(error.message).toContain("stringData.pin");
    expect(inspect(error, { depth: null })).not.toContain("73910482");
  });

  test("an old one does not leak through a last-applied annotation", async () => {
    const { byHand, plan } = await empty();
    const old = secret("login", { password: "old-password" });
    const copy = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(old) };
    await byHand(annotated(old, copy), "kubectl-client-side-apply");
    const report = JSON.stringify(reportOf(await plan([secret("login", { password: "new-password" })])));
    expect(report).toContain("last-applied-configuration");
    for (const value of ["old-password", "new-password"]) {
      expect(report).not.toContain(value);
      expect(report).not.toContain(btoa(value));
    }
  });
});

describe.concurrent("waits", () => {
  const installed = shared(async (context) => {
    const { admin, newCrd } = await stage(context);
    const crd = newCrd();
    await admin.api.create(crd);
    // This waits until the kind is served.
    await admin.api.list(`${crd.spec.group}/v1`, "Widget");
    return crd;
  });

  test.for([
    [
      "status",
      (observedGeneration) => ({ observedGeneration, conditions: [{ type: "Ready", status: "True" }] }),
    ],
    [
      "condition",
      (observedGeneration) => ({ conditions: [{ type: "Ready", status: "True", observedGeneration }] }),
    ],
  ])("do not end on a Ready whose %s is of the previous generation", async ([, statusAt], context) => {
    const crd = await installed();
    const { admin, deploy, placed } = await stage(context);
    const report = (generation) =>
      admin.api.patch(
        placed(widget(crd, "one")),
        { status: statusAt(generation) },
        { subresource: "status" },
      );
    await deploy([widget(crd, "one", { size: 1 })], quickly);
    await report(1);

    const { events, onEvent, waitingFor } = listener();
    const running = deploy([widget(crd, "one", { size: 2 })], { onEvent });
    await waitingFor("Widget/one");
    expect(events.map(({ type }) => type)).not.toContain("ready");
    await report(2);
    await running;
    expect(events.at(-1).type).toBe("ready");
  });

  test("catch the end of a Job that its TTL removes at once", async (context) => {
    const { deploy, get } = await stage(context);
    const brief = job("migrate", { spec: { ttlSecondsAfterFinished: 0 } });
    expect((await deploy([brief])).applied).toHaveLength(1);
    await eventually(async () => expect(await get(brief)).toBeUndefined());
    expect(opsOf((await deploy([brief])).plan)).toEqual([]);
  });
});

describe("sizes", () => {
  test("a CRD that is larger than the annotation limit deploys and updates", async (context) => {
    const { deploy, newCrd } = await stage(context);
    const schemaOf = (letter) => ({ type: "object", description: letter.repeat(257 * 1024) });
    const crd = newCrd({ schema: schemaOf("a") });
    await deploy([crd]);
    const changed = samples.crd({ group: crd.spec.group, schema: schemaOf("b") });
    expect((await deploy([changed])).applied).toMatchObject([{ op: "update" }]);
    expect(opsOf((await deploy([changed])).plan)).toEqual([]);
  });

  test("an app whose record is larger than 1 MiB deploys, prunes and is deleted", async (context) => {
    const { admin, deploy, expectGone, namespace, remove } = await stage(context);
    // The record notes the pull Secrets of a ServiceAccount, and random names do not compress.
    const large = ["a", "b"].map((name) =>
      serviceAccount(name, { imagePullSecrets: [{ name: randomBytes(2 ** 19).toString("base64url") }] }),
    );
    const dropped = serviceAccount("dropped");
    const parts = () => admin.api.list("v1", "ConfigMap", { namespace, labelSelector: "davit.dev/role" });
    await deploy([dropped, ...large]);
    const packed = (await parts()).flatMap(({ binaryData = {} }) => Object.values(binaryData));
    expect(Buffer.byteLength(packed.join(""), "base64")).toBeGreaterThan(2 ** 20);

    expect((await deploy(large)).unchanged).toBe(large.length);
    await expectGone(dropped);
    expect((await remove({ purge: true })).deleted).toHaveLength(large.length);
    expect(await parts()).toEqual([]);
  });
});
