import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { apply, rollback } from "../src/index.ts";
import { annotated, database, eventually, flagsIn, ownedBy, stage, withMetadata } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, uniqueName } from "./support.ts";

// Writes that look like no delete, and would still lose something.

const { claim, configMap, deployment, object, secret, service, widget } = samples;
const STALE = "11111111-1111-1111-1111-111111111111";
const exported = (manifest) => ownedBy(withMetadata(configMap("owner"), { uid: STALE }), manifest);

function volume(name, more) {
  const spec = {
    capacity: { storage: "1Mi" },
    accessModes: ["ReadWriteOnce"],
    storageClassName: name,
    hostPath: { path: `/tmp/${name}` },
    persistentVolumeReclaimPolicy: "Delete",
  };
  return object("v1", "PersistentVolume", name, { spec: { ...spec, ...more } });
}

describe.concurrent("a deploy writes nothing, and says what it would lose, if it", () => {
  const [released, leaving, restored] = ["released", "leaving", "restored"].map(uniqueName);
  const claimOn = (name) => claim(name, { storageClassName: name, volumeName: name });
  const balancer = service("lb", { type: "LoadBalancer" });
  const endpoints = object("v1", "Endpoints", "db", { subsets: [{ addresses: [{ ip: "192.0.2.1" }] }] });
  const placeholder = secret("filled", { password: "" });

  /** What the app has deployed, before others get to it. */
  const FIRST = [
    placeholder,
    balancer,
    claim("data"),
    volume(released),
    volume(leaving),
    claimOn(leaving),
    service("db", { selector: undefined }),
    endpoints,
  ];
  const REFUSED = [
    [
      "writes a blank placeholder over a value that was set by hand",
      placeholder,
      /only copy of key password/,
    ],
    [
      "has a bare Secret for one that was piped into kubectl",
      object("v1", "Secret", "bare"),
      /only copy of key password/,
    ],
    [
      "has a blank key for one that was piped into kubectl",
      secret("blank", { password: "" }),
      /only copy of key password/,
    ],
    ["changes a load balancer's address away", service("lb"), /address/],
    ["gives Delete back to a volume that was rescued with Retain", volume(released), /claim is not found/],
    ["does so while the volume's claim is on its way out", volume(leaving), /its claim is being deleted/],
    ["gives a claim an owner that does not exist", exported(claim("data")), /does not exist/],
    [
      "creates an old export of a claim",
      exported(claim("old")),
      /is not created, because its owner .* does not exist/,
    ],
    [
      "creates an old export of a volume",
      volume(restored, { claimRef: { namespace: "default", name: "c", uid: STALE } }),
      /is not created, because its claim is not found/,
    ],
    [
      "recreates a Service from under the Endpoints that the app wrote for it",
      service("db", { selector: undefined, clusterIP: "None" }),
      /not recreated.*Endpoints/,
    ],
  ];

  const refused = shared(async (context) => {
    const scene = await stage(context, { proxy: true });
    const { admin, byHand, deploy, edit, get, placed, refusal, temporary } = scene;
    const volumes = [released, leaving].map((name) => temporary(volume(name)));
    const reaches = (phase, manifest) =>
      eventually(async () => expect((await get(manifest)).status.phase).toBe(phase));
    temporary(volume(restored));
    temporary(placed(claimOn(leaving)));
    // A claim that comes before the controller has seen to its volume is bound only at the next resync, after 15 s.
    await deploy(volumes);
    for (const one of volumes) await reaches("Available", one);
    await deploy(FIRST);

    await edit(placeholder, { stringData: { password: "hunter2" } });
    for (const name of ["bare", "blank"])
      await byHand(object("v1", "Secret", name, { data: { password: "eA==" } }), "kubectl");
    await byHand(claimOn(released));
    for (const rescued of volumes) {
      await reaches("Bound", rescued);
      await admin.api.patch(rescued, { spec: { persistentVolumeReclaimPolicy: "Retain" } });
    }
    await admin.api.delete(placed(claimOn(released)));
    await reaches("Released", volume(released));

    const input = [endpoints, ...REFUSED.map(([, manifest]) => manifest)];
    const { problems } = await refusal(() =>
      deploy(input, { recreate: true, allowDelete: [`pvc/${leaving}`] }),
    );
    const about = ({ kind, metadata }) =>
      problems.filter(({ ref }) => ref.kind === kind && ref.name === metadata.name);
    return { ...scene, about };
  });

  test.for(REFUSED)("%s", async ([, manifest, words]) => {
    expect((await refused()).about(manifest)).toMatchObject([
      { code: "HELD", message: expect.stringMatching(words) },
    ]);
  });

  test("would give up an address, which it names", async () => {
    const { about, get } = await refused();
    const [{ ip }] = (await get(balancer)).status.loadBalancer.ingress;
    expect(about(balancer)[0].message).toContain(ip);
  });

  test("would have to recreate a claim, whatever the flags", async () => {
    const { deploy, refusal, witness } = await refused();
    const survived = await witness(claim("data"));
    const changed = claim("data", { accessModes: ["ReadWriteMany"] });
    const { problems } = await refusal(() => deploy([changed], { recreate: true, allowDelete: ["pvc"] }));
    expect(problems[0]).toMatchObject({ code: "IMMUTABLE", hint: expect.stringContaining("held") });
    await survived();
  });
});

test.concurrent("a StatefulSet is not scaled down over its claims, by a deploy or a rollback", async (context) => {
  const { cluster, deploy, expectGone, refusal, witness } = await stage(context, { proxy: true });
  const sized = (replicas) =>
    database({ replicas, persistentVolumeClaimRetentionPolicy: { whenScaled: "Delete" } });
  const { data } = sized(1);
  await deploy([sized(0).set]);
  await deploy([sized(1).set]);
  const survived = await witness(data);
  const error = await refusal(() => deploy([sized(0).set]));
  expect(error.message).toContain("data-db-0");
  expect((await refusal(() => rollback(cluster, { app: "shop" }))).code).toBe("HELD");
  await survived();
  await deploy([sized(0).set], flagsIn(error));
  await eventually(() => expectGone(data));
});

test.concurrent("a key stays while a workload names it, and goes together with that", async (context) => {
  const { deploy, get, refusal } = await stage(context, { proxy: true });
  const reading = (key) =>
    deployment("web", {
      pod: { volumes: [{ name: "c", configMap: { name: "c", items: [{ key, path: "p" }] } }] },
    });
  await deploy([configMap("c", { old: "1" }), reading("old")]);
  const renamed = configMap("c", { new: "1" });
  expect((await refusal(() => deploy([renamed, reading("old")]))).message).toContain("would lose old");
  await deploy([renamed, reading("new")]);
  expect((await get(renamed)).data).toEqual({ new: "1" });
});

describe.concurrent("a loss that arises after the plan", () => {
  test("stops the update of a load balancer that has got its address", async (context) => {
    const { admin, deploy, get, namespace } = await stage(context);
    const pending = service("lb", { type: "LoadBalancer", loadBalancerClass: "example.com/slow" });
    await deploy([pending], { wait: false });
    async function confirm() {
      const status = { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } };
      const path = `/api/v1/namespaces/${namespace}/services/lb/status`;
      return Boolean(await admin.api.request("PUT", path, { body: { ...(await get(pending)), status } }));
    }
    expect((await failureOf(deploy([service("lb")], { confirm }))).code).toBe("HELD");
    expect((await get(pending)).spec.type).toBe("LoadBalancer");
  });

  test("stops a CRD from dropping a field that has got a value", async (context) => {
    const { byHand, cluster, deploy, get, newCrd, plan, refusal } = await stage(context, { proxy: true });
    const schema = (...names) => ({
      type: "object",
      properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
    });
    const wide = newCrd({ schema: schema("a", "b") });
    const narrow = samples.crd({ group: wide.spec.group, schema: schema("a") });
    await deploy([wide]);
    await byHand(widget(wide, "theirs", { a: "x" }));
    const planned = await plan([narrow]);
    await byHand(widget(wide, "theirs", { a: "x", b: "y" }));
    expect((await refusal(() => deploy([narrow]))).message).toMatch(/spec\.b .*Widget\/theirs/);
    expect((await failureOf(apply(cluster, planned))).code).toBe("HELD");
    expect((await get(widget(wide, "theirs"))).spec.b).toBe("y");
  });
});

test.concurrent("a claim may gain an owner that exists", async (context) => {
  const { byHand, deploy } = await stage(context);
  await deploy([claim("data")]);
  const { plan } = await deploy([ownedBy(await byHand(configMap("owner")), claim("data"))]);
  expect(opsOf(plan)).toEqual(["update PersistentVolumeClaim/data"]);
});

test.concurrent("the gate reads nothing for updates that lose nothing", async (context) => {
  const { deploy, proxy } = await stage(context, { proxy: true });
  const input = (replicas) => [
    secret("token", { key: String(replicas) }),
    annotated(service("lb", { type: "LoadBalancer" }), { replicas: String(replicas) }),
    database({ replicas, persistentVolumeClaimRetentionPolicy: { whenScaled: "Delete" } }).set,
  ];
  await deploy(input(0));
  proxy.reset();
  await deploy(input(1), { wait: false });
  const reads = proxy.requests.filter(
    ({ method, path }) => method === "GET" && !/davit\.|^\/apis?$|configmaps$/.test(path),
  );
  expect(reads.map(({ path }) => path.split("/").at(-1)).sort()).toEqual(["db", "lb", "token"]);
});
