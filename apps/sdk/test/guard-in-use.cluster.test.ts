import { podSpec, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import {
  anchor,
  annotated,
  eventually,
  holdsOf,
  holdsStopping,
  inside,
  listener,
  noPods,
  ownedBy,
  readerOf,
  stage,
} from "./guard-support.ts";
import { shared } from "./shared-support.ts";

const { claim, configMap, deployment, job, object, secret, serviceAccount, statefulSet } = samples;
const [settings, next] = ["settings-7g2hk9t4bf", "settings-c5m8d6f2kh"].map((name) => configMap(name));
const reading = ({ metadata: { name } }) => ({ volumes: [{ name: "config", configMap: { name } }] });
const podReading = (config) =>
  object("v1", "Pod", "theirs", { spec: { ...podSpec("ready"), ...reading(config) } });
const web = (config, behaviour) => readerOf(config.metadata.name, { behaviour });

/** Makes a pod, once the namespace has the ServiceAccount that it needs. */
const startPod = ({ byHand }, pod) => eventually(() => byHand(pod));

describe.concurrent("while a rollout is waited for", () => {
  const [owner, mounted] = [configMap("owner"), configMap("mounted")];
  const rollout = shared(async (context) => {
    const scene = await stage(context);
    const { admin, byHand, deploy, get, namespace, newNamespace, recorded, uids } = scene;
    const space = newNamespace();
    await deploy([anchor, settings, web(settings), owner, mounted, space]);
    const { onEvent, waitingFor } = listener();
    const before = await uids(settings);
    const running = deploy([anchor, next, web(next, "unready")], { onEvent });
    await waitingFor("Deployment/web");
    const during = await uids(settings);

    const data = await byHand(ownedBy(await get(owner), claim("data")));
    const arrival = await byHand(inside(space, configMap("arrival")));
    await startPod(scene, podReading(mounted));
    const survived = {
      owner: await scene.witness(owner, data),
      space: await scene.witness(space, arrival),
      mounted: await scene.witness(mounted),
    };
    await admin.releasePods({ namespace, labelSelector: "app=web" });
    const holds = holdsOf(await running);
    return { ...scene, space, before, during, survived, holds, entries: await recorded() };
  });

  test("an old hashed ConfigMap stays, and then goes with no flag", async () => {
    const { before, during, expectGone, holds } = await rollout();
    expect([before, during]).toEqual([[expect.any(String)], before]);
    await expectGone(settings);
    expect(holds).toHaveLength(3);
  });

  test("a claim that appears holds its owner", async () => {
    const { entries, holds, survived } = await rollout();
    expect(holds).toContain("ConfigMap/owner: dependents");
    expect(entries).toContain("ConfigMap/owner");
    await survived.owner();
  });

  test("an object that appears holds its Namespace", async () => {
    const { holds, space, survived } = await rollout();
    expect(holds).toContain(`Namespace/${space.metadata.name}: contents`);
    await survived.space();
  });

  test("a pod that starts holds its config", async () => {
    const { holds, survived } = await rollout();
    expect(holds).toContain("ConfigMap/mounted: in-use");
    await survived.mounted();
  });
});

describe.concurrent("without waiting", () => {
  test("config that pods still use is held, and goes once the rollout is over", async (context) => {
    const { admin, deploy, expectGone, namespace, witness } = await stage(context);
    const rollout = [next, web(next, "unready")];
    await deploy([settings, secret("unused"), web(settings)]);
    const survived = await witness(settings);
    expect(holdsOf(await deploy(rollout, { wait: false }))).toEqual([
      `ConfigMap/${settings.metadata.name}: in-use`,
    ]);
    await expectGone(secret("unused"));
    await survived();

    await admin.releasePods({ namespace });
    await deploy(rollout);
    await expectGone(settings);
  });

  test("an uninstall takes pods and their config, with no flag", async (context) => {
    const { deploy, expectGone, remove } = await stage(context);
    await deploy([settings, web(settings)]);
    await remove({ wait: false });
    await expectGone(settings, deployment("web"));
  });
});

test.concurrent("someone else's pod holds config also when the app is deleted, until that pod is gone", async (context) => {
  const scene = await stage(context);
  const { admin, deploy, expectGone, remove, witness } = scene;
  await deploy([anchor, configMap("shared")]);
  const pod = await startPod(scene, podReading(configMap("shared")));
  const survived = await witness(configMap("shared"));
  expect(await holdsStopping(remove())).toEqual(["ConfigMap/shared: in-use"]);
  await survived();
  await admin.api.delete(pod);
  await remove();
  await expectGone(configMap("shared"));
});

describe.concurrent("a prune needs no flag for", () => {
  const once = job("once", { pod: reading(configMap("of-job")) });
  const token = annotated(object("v1", "Secret", "token", { type: "kubernetes.io/service-account-token" }), {
    "kubernetes.io/service-account.name": "robot",
  });
  const [main] = podSpec("ready").containers;
  const naming = {
    containers: [{ ...main, envFrom: [{ secretRef: { name: "login" } }] }],
    serviceAccountName: "api",
  };
  const ROUTINE = [
    ["a workload together with its config", [settings, web(settings)]],
    ["what a workload no longer names", [secret("login"), serviceAccount("api")]],
    ["the config of a finished Job that stays in the input", [configMap("of-job")]],
    ["a token that Kubernetes filled in, with its ServiceAccount", [serviceAccount("robot"), token]],
  ];
  const pruned = shared(async (context) => {
    const scene = await stage(context);
    const { deploy, get } = scene;
    await deploy([once, deployment("api", { pod: naming }), ...ROUTINE.flatMap(([, objects]) => objects)]);
    await eventually(async () => expect((await get(token)).data?.token).toBeDefined());
    const api = deployment("api", { pod: { serviceAccountName: "default" } });
    // Only because the rows add up to most of this app.
    return { ...scene, result: await deploy([once, api], { allowMassDelete: true }) };
  });

  test.for(ROUTINE)("%s", async ([, objects]) => {
    const { expectGone, result } = await pruned();
    expect(result.held).toEqual([]);
    await expectGone(objects);
  });
});

describe.concurrent("a hook's delete policy", () => {
  const policy = { "helm.sh/hook": "pre-install", "helm.sh/hook-delete-policy": "hook-succeeded" };
  const [needed, own] = ["needed", "own"].map((name) => annotated(configMap(name), policy));
  const installed = shared(async (context) => {
    const scene = await stage(context);
    const crd = annotated(scene.newCrd(), policy);
    const setup = annotated(job("setup", { pod: reading(own) }), policy);
    return {
      ...scene,
      crd,
      result: await scene.deploy([crd, needed, own, setup, readerOf("needed", noPods)]),
    };
  });

  test("spares what a workload needs", async () => {
    expect(await (await installed()).uids(needed, own)).toEqual([expect.any(String), undefined]);
  });

  test("never deletes a CRD", async () => {
    const { crd, result, uids } = await installed();
    expect(result.deleted.map(({ name }) => name)).not.toContain(crd.metadata.name);
    expect(await uids(crd)).toEqual([expect.any(String)]);
  });
});

describe.concurrent("config stays for the old pods of a workload that is", () => {
  const workloads = [
    { name: "paused", workload: deployment, spec: { paused: true } },
    { name: "updated-on-delete", workload: statefulSet, spec: { updateStrategy: { type: "OnDelete" } } },
    {
      name: "partitioned",
      workload: statefulSet,
      spec: { updateStrategy: { rollingUpdate: { partition: 1 } } },
    },
  ];
  const inputOf = (age) =>
    workloads.flatMap(({ name, workload, spec }) => [
      configMap(`${name}-${age}`),
      workload(name, { pod: reading(configMap(`${name}-${age}`)), spec: age === "new" ? spec : {} }),
    ]);
  const upgraded = shared(async (context) => {
    const { deploy, uids } = await stage(context);
    const old = workloads.map(({ name }) => configMap(`${name}-old`));
    await deploy(inputOf("old"));
    const before = await uids(old);
    const { held } = await deploy(inputOf("new"));
    return { held, before, after: await uids(old) };
  });

  test.for(workloads.map(({ name }, index) => ({ name, index })))("$name", async ({ name, index }) => {
    const { held, before, after } = await upgraded();
    expect(held.filter(({ ref }) => ref.name.startsWith(name))).toMatchObject([
      { ref: { name: `${name}-old` }, holds: [{ reason: "in-use" }] },
    ]);
    expect(after[index]).toBe(before[index]);
  });
});
