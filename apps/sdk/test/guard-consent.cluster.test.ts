import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { apply } from "../src/index.ts";
import { anchor, configMaps, listener, noPods, stage, withMetadata } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf } from "./support.ts";
import { timedOutWaiting } from "./waiting-support.ts";

const { configMap, serviceAccount } = samples;

describe.concurrent("shrinking", () => {
  /** An app of five objects, for the calls that it refuses. */
  const deployed = shared(async (context) => {
    const scene = await stage(context, { proxy: true });
    await scene.deploy(configMaps(5));
    return scene;
  });

  test("by three that are over half needs its own flag, which no other stands in for", async () => {
    const { cluster, deploy, plan, refusal } = await deployed();
    const others = { allowEmpty: true, allowDelete: ["ConfigMap"], confirm: () => true };
    const { problems } = await refusal(() => deploy(configMaps(2), others));
    expect(problems).toMatchObject([
      { code: "MASS_DELETE", hint: expect.stringContaining("--allow-mass-delete") },
    ]);
    expect((await refusal(async () => apply(cluster, await plan(configMaps(2))))).code).toBe("MASS_DELETE");
  });

  test("may be declined at its own prompt", async () => {
    const { deploy, refusal } = await deployed();
    expect((await refusal(() => deploy(configMaps(1), { confirmMassDelete: () => false }))).code).toBe(
      "MASS_DELETE",
    );
  });

  test("to nothing needs --allow-empty", async () => {
    const { deploy, refusal } = await deployed();
    const { problems } = await refusal(() => deploy([], { allowMassDelete: true }));
    expect(problems).toMatchObject([{ code: "EMPTY_INPUT", hint: expect.stringContaining("--allow-empty") }]);
  });

  test.for([
    ["a Config", { apiVersion: "kapp.k14s.io/v1alpha1", kind: "Config" }],
    ["an empty List", { apiVersion: "v1", kind: "List", items: [] }],
  ])("to only %s is an empty input", async ([, document]) => {
    const { deploy, folder, refusal } = await deployed();
    const files = [await folder({ "app.yaml": [document] })];
    expect((await refusal(() => deploy(undefined, { files }))).code).toBe("EMPTY_INPUT");
  });

  test.for([
    ["--allow-mass-delete", 1, { allowMassDelete: true }],
    [
      "a yes at its own prompt",
      1,
      { confirmMassDelete: ({ count, recorded }) => count === 3 && recorded === 4 },
    ],
    ["--allow-empty and no second flag", 0, { allowEmpty: true }],
  ])("goes ahead with %s", async ([, left, consent], context) => {
    const { deploy, recorded } = await stage(context);
    await deploy(configMaps(4));
    expect((await deploy(configMaps(left), consent)).deleted).toHaveLength(4 - left);
    expect(await recorded()).toHaveLength(left);
  });

  test("beside a new blank file needs --allow-empty", async (context) => {
    const { deploy, folder, refusal } = await stage(context, { proxy: true });
    const files = [await folder({ "anchor.yaml": [anchor], "optional.yaml": "" })];
    await deploy([anchor, configMap("extra")]);
    expect((await refusal(() => deploy(undefined, { files }))).code).toBe("EMPTY_INPUT");
    expect((await deploy(undefined, { files, allowEmpty: true })).deleted).toHaveLength(1);
  });

  test("by a whole app, whose folder is missing from a group, is refused", async (context) => {
    const { deployGroup, refusal } = await stage(context, { proxy: true });
    const files = { "a/all.yaml": configMaps(2, "a") };
    await deployGroup({ ...files, "b/all.yaml": configMaps(1, "b") });
    expect((await refusal(() => deployGroup(files))).message).toContain(
      "1 of the 1 recorded objects of platform-b",
    );
  });

  test("a declined delete writes nothing", async () => {
    const { refusal, remove } = await deployed();
    expect((await refusal(() => remove({ confirm: () => false }))).code).toBe("NOT_CONFIRMED");
  });
});

describe("a delete that is stuck on a finalizer", () => {
  const stuck = withMetadata(samples.service("stuck"), { finalizers: ["example.com/cleanup"] });
  const unstick = { metadata: { finalizers: null } };

  test("names it, times out with the record intact, and is finished by the next run", async (context) => {
    const { deploy, edit, get, recorded, remove } = await stage(context);
    await deploy([stuck]);
    expect((await timedOutWaiting(remove)).message).toMatch(/Service\/stuck.*example\.com\/cleanup/);
    expect((await get(stuck)).metadata.finalizers).toEqual(["example.com/cleanup"]);
    expect(await recorded()).toEqual(["Service/stuck"]);

    await edit(stuck, unstick);
    await remove();
    expect(await recorded()).toBeUndefined();
  });

  test.concurrent("keeps later waves from starting, also on a second run", async (context) => {
    const { deploy, edit, expectGone, remove, witness } = await stage(context);
    const web = withMetadata(samples.deployment("web", noPods), stuck.metadata);
    await deploy([web, serviceAccount("web")], { wait: false });
    const survived = await witness(serviceAccount("web"));
    for (const _ of ["first", "second"]) {
      const [{ onEvent, waitingFor }, interrupt] = [listener(), new AbortController()];
      const failure = failureOf(remove({ onEvent, signal: interrupt.signal }));
      expect(await waitingFor("Deployment/stuck")).toContain("example.com/cleanup");
      interrupt.abort();
      await failure;
      await survived();
    }
    await edit(web, unstick);
    await remove();
    await expectGone(serviceAccount("web"));
  });

  test.concurrent("stays in the record when the run does not wait", async (context) => {
    const { deploy, edit, recorded } = await stage(context);
    await deploy([anchor, stuck]);
    expect((await deploy([anchor], { wait: false })).terminating).toMatchObject([{ name: "stuck" }]);
    expect(await recorded()).toContain("Service/stuck");
    await edit(stuck, unstick);
    await deploy([anchor]);
    expect(await recorded()).toEqual(["ConfigMap/anchor"]);
  });
});
