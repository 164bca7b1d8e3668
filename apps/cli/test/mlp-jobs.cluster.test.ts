import { peers, samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { idle } from "./app-support.ts";
import { cronJob, DEPLOY, setUpMlp, until } from "./mlp-support.ts";

const { configMap, job } = samples;

const filtered = (name, options = {}, annotations = {}) =>
  job({ name, annotations: { "mia-platform.eu/deploy": "pre", ...annotations } }, options);
const PRE = "--filtered-job-annotation pre";
const creates = (writes, name) =>
  writes.filter(({ body, status }) => status === 201 && body?.kind === "Job" && body.metadata.name === name);

test.concurrent("a CronJob that asks for it gets a new Job on each deploy, which the next one prunes", async (context) => {
  const { smart, list } = await setUpMlp(context);
  const app = [
    cronJob({ name: "nightly", annotations: { "mia-platform.eu/autocreate": "true" } }),
    cronJob("other"),
  ];
  await smart(app);
  const [first] = await list("batch/v1", "Job");
  expect(first).toMatchObject({
    metadata: {
      name: expect.stringMatching(/^nightly-[\da-f]{5}$/),
      labels: { run: "nightly" },
      annotations: { "cronjob.kubernetes.io/instantiate": "manual" },
    },
    status: { succeeded: 1 },
  });
  await smart(app);
  const jobs = await list("batch/v1", "Job");
  expect(jobs.map(({ metadata }) => metadata.uid === first.metadata.uid)).toEqual([false]);
});

describe.concurrent("filtered Jobs", () => {
  test("run alone and each time, and a normal deploy neither runs nor prunes them", async (context) => {
    const { admin, namespace, deploy, uids } = await setUpMlp(context);
    const [migrate, kept, added] = [filtered("migrate"), configMap("kept"), configMap("added")];
    const leftByMlp = await admin.api.create({ ...migrate, metadata: { ...migrate.metadata, namespace } });
    await deploy([migrate, kept]);
    const [untouched, keptUid] = await uids([migrate, kept]);
    expect(untouched).toBe(leftByMlp.metadata.uid);

    await deploy([migrate, added], PRE);
    const [first] = await uids([migrate]);
    await deploy([migrate, added], PRE);
    const [second, ...others] = await uids([migrate, kept, added]);
    expect(new Set([untouched, first, second, undefined]).size).toBe(4);
    expect(others).toEqual([keptUid, undefined]);

    await deploy([migrate, kept]);
    expect(await uids([migrate])).toEqual([second]);
    await deploy([kept]);
    expect(await uids([migrate])).toEqual([undefined]);
  });

  test("are retried, and the first that runs out of tries and is not optional ends the run", async (context) => {
    const { watched, deploy, list, uids } = await setUpMlp(context);
    await deploy([configMap("kept")]);
    const before = await uids([configMap("kept")]);
    const failing = { behaviour: "failing" };
    const optional = filtered("optional", failing, { "mia-platform.eu/deploy-optional": "true" });
    const { code, writes } = await watched(
      [optional, filtered("needed", failing), filtered("never")],
      `${PRE} --filtered-job-max-retries 1`,
    );
    expect(code).toBe(1);
    expect(["optional", "needed", "never"].map((name) => creates(writes, name).length)).toEqual([2, 2, 0]);
    expect(await list("batch/v1", "Job")).toEqual([]);
    expect(await uids([configMap("kept")])).toEqual(before);
  });

  test("no match and a dry run write nothing, and no input is refused", async (context) => {
    const { attempt, deploy, startProxy } = await setUpMlp(context);
    const proxy = await startProxy();
    await deploy([filtered("migrate"), configMap("other")], "--filtered-job-annotation post");
    expect((await deploy([filtered("migrate")], `${PRE} --dry-run`)).stdout).toContain("Job/migrate");
    expect((await attempt([], PRE)).code).toBe(1);
    expect(proxy.writes()).toEqual([]);
  });

  test("leave mlp's inventory to the deploy that follows", async (context) => {
    const { admin, namespace, deploy, get } = await setUpMlp(context);
    await peers.deployAsMlp(admin.api, [configMap("kept"), configMap("dropped")], {
      namespace,
      version: "v2",
    });
    await deploy([filtered("migrate"), configMap("kept")], PRE);
    expect(await get(configMap("dropped"))).toBeDefined();
    await deploy([filtered("migrate"), configMap("kept")]);
    expect(await get(configMap("dropped"))).toBeUndefined();
  });
});

// It runs alone, so that the second is spent on waiting for the Job.
test("a filtered Job that is out of time is stopped", async (context) => {
  const { attempt, list } = await setUpMlp(context);
  const flags = `${PRE} --filtered-job-max-retries 0 --filtered-job-timeout 1s --wait=false`;
  expect((await attempt([filtered("slow", { behaviour: "running" })], flags)).code).toBe(1);
  expect(await list("batch/v1", "Job")).toEqual([]);
});

test.concurrent("a store is ready before its ExternalSecret is written, and that before the pods that read it", async (context) => {
  const { admin, smart, get, startProxy } = await setUpMlp(context);
  const group = "external-secrets.io";
  for (const kind of ["SecretStore", "ExternalSecret"]) {
    const plural = `${kind.toLowerCase()}s`;
    const base = samples.crd({ group });
    const crd = {
      ...base,
      metadata: { name: `${plural}.${group}` },
      spec: { ...base.spec, names: { kind, plural } },
    };
    await admin.api.apply(crd);
    context.onTestFinished(() => admin.api.delete(crd));
    await until(() => admin.api.list(`${group}/v1`, kind).catch(() => undefined));
  }
  const store = samples.object(`${group}/v1`, "SecretStore", "vault", { spec: {} });
  const external = samples.object(`${group}/v1`, "ExternalSecret", "from-vault", {
    spec: { secretStoreRef: { name: "vault" }, target: { name: "db" } },
  });
  const web = samples.deployment("web", {
    ...idle,
    pod: { volumes: [{ name: "db", secret: { secretName: "db", optional: true } }] },
  });

  const proxy = await startProxy();
  const deploying = smart([web, external, store]);
  const status = { conditions: [{ type: "Ready", status: "True" }] };
  for (const [object, next] of [
    [store, external],
    [external, web],
  ]) {
    const plural = `/${object.kind.toLowerCase()}s`;
    await until(() => proxy.requests.some(({ watch, path }) => watch && path.endsWith(plural)));
    await until(() => get(object));
    expect(await get(next)).toBeUndefined();
    await admin.api.patch(await get(object), { status }, { subresource: "status" });
  }
  await deploying;
  expect((await get(external)).metadata.annotations).toHaveProperty([DEPLOY]);
});
