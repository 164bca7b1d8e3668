import { gunzipSync } from "node:zlib";
import { samples } from "@davit/testkit";
import { describe, expect, test, vi } from "vitest";
import { hasChanges, listApps, planDelete, rollback, status } from "../src/index.ts";
import { eventually, holdsOf, holdsStopping, inside, ownedBy, withMetadata } from "./guard-support.ts";
import { failureOf, opsOf, uniqueName } from "./support.ts";
import { anchor, hook, settings, stage } from "./undo-support.ts";

const { claim, configMap, crd, deployment, job, object, secret, service, serviceAccount, widget } = samples;
const empty = object("v1", "Secret", "token");
const FILL = { stringData: { key: "by hand" } };
const messagesOf = ({ plan }) => plan.warnings.map(({ message }) => message);
const stateOf = async ({ admin, namespace }) =>
  (
    await Promise.all(
      ["ConfigMap", "Secret"].map((kind) =>
        admin.api.list("v1", kind, { namespace, labelSelector: "davit.dev/role" }),
      ),
    )
  ).flat();

describe.concurrent("a deleted app comes back", () => {
  test("as it was live, and no Job runs again", async (context) => {
    const app = await stage(context);
    const lasting = [empty, service("web", { type: "NodePort" }), deployment("web"), serviceAccount("robot")];
    const input = [...lasting, job("once"), hook("init", "pre-install")];
    await app.deploy(input);
    await app.patch(empty, FILL);
    await app.patch(deployment("web"), { metadata: { annotations: { id: "x" } }, spec: { replicas: 2 } });
    const asBefore = await app.remember(lasting);
    await app.remove();
    expect(await listApps(app.cluster)).toEqual([]);
    expect(await listApps(app.cluster, { deleted: true })).toMatchObject([
      { name: "shop", expiresAt: expect.any(String) },
    ]);
    expect((await failureOf(status(app.cluster, { app: "shop" }))).problems[0].hint).toContain(
      "davit undo -a shop",
    );

    expect((await app.undo()).plan.finished.map(({ name }) => name).sort()).toEqual(["init", "once"]);
    await asBefore();
    expect(await app.uids(job("once"), job("init"))).toEqual([undefined, undefined]);
    for (const _ of [1, 2]) expect(hasChanges((await app.deploy(input)).plan)).toBe(false);
    expect(opsOf(await app.plan([...lasting, job("once", { labels: { v: "2" } })]))).toEqual([
      "create Job/once",
    ]);
  });

  test("with its CRD, its Namespace and its owners' new uids", async (context) => {
    const app = await stage(context);
    const [definition, space] = [crd(), samples.namespace(uniqueName("undo"))];
    context.onTestFinished(() => Promise.all([definition, space].map((one) => app.admin.api.delete(one))));
    const [owner, owned] = [widget(definition, "owner"), configMap("owned")].map((one) => inside(space, one));
    const input = [definition, space, owner, owned, inside(space, serviceAccount("default"))];
    await app.deploy(input);
    await app.patch(owned, ownedBy(await app.get(owner), { metadata: {} }));
    await app.remove();
    await app.undo();
    const [uid] = await app.uids(owner);
    expect((await app.get(owned)).metadata.ownerReferences).toMatchObject([{ uid }]);
    expect(hasChanges(await app.plan(input))).toBe(false);
  });

  test("without the address and port that another Service has got, and says so", async (context) => {
    const app = await stage(context);
    await app.deploy([service("web", { type: "NodePort" })]);
    const { clusterIP, ports } = (await app.get(service("web"))).spec;
    await app.remove();
    await eventually(() =>
      app.admin.api.create(app.placed(service("other", { type: "NodePort", clusterIP, ports }))),
    );
    const warnings = [];
    await app.undo({ onEvent: ({ type, problem }) => type === "warning" && warnings.push(problem.message) });
    expect(warnings.join()).toMatch(new RegExp(`(?=.*${clusterIP})(?=.*${ports[0].nodePort})`));
    expect((await app.get(service("web"))).spec.clusterIP).not.toBe(clusterIP);
  });

  test.for(["Retain", "Delete"])(
    "with its claim bound to a volume whose policy was %s",
    async (policy, context) => {
      const app = await stage(context);
      await app.deploy([claim("data")]);
      const volume = object("v1", "PersistentVolume", (await app.get(claim("data"))).spec.volumeName);
      context.onTestFinished(() => app.admin.api.delete(volume));
      await app.admin.api.patch(volume, { spec: { persistentVolumeReclaimPolicy: policy } });
      await app.remove({ allowDelete: ["pvc"] });
      const isKept = policy === "Retain";
      await eventually(async () =>
        expect((await app.admin.api.get(volume))?.status.phase).toBe(isKept ? "Released" : undefined),
      );
      expect(messagesOf(await app.undo())).toEqual(
        isKept ? [] : [expect.stringContaining("comes back empty")],
      );
      const { spec, status: state } = await app.get(claim("data"));
      expect([state.phase, spec.volumeName === volume.metadata.name]).toEqual(["Bound", isKept]);
    },
  );

  test("beside what was held, and names the address that does not", async (context) => {
    const app = await stage(context);
    await app.deploy([claim("data"), service("lb", { type: "LoadBalancer" })]);
    expect(await holdsStopping(app.remove())).toEqual(["PersistentVolumeClaim/data: data"]);
    expect((await app.history()).at(-1)).toMatchObject({ action: "delete", outcome: "failed" });
    expect(await listApps(app.cluster, { deleted: true })).toMatchObject([
      { objects: 1, expiresAt: undefined },
    ]);
    expect(messagesOf(await app.undo())).toEqual([expect.stringContaining("load balancer's address")]);
    expect(await listApps(app.cluster, { deleted: true })).toEqual([]);
  });

  test("whole, if its delete took two runs", async (context) => {
    const app = await stage(context);
    const input = [anchor, withMetadata(secret("s"), { annotations: { "davit.dev/deletion": "precious" } })];
    await app.deploy(input);
    await failureOf(app.remove());
    await app.remove({ allowDelete: ["secret"] });
    expect(messagesOf(await app.undo())).toEqual([]);
    expect(hasChanges(await app.plan(input))).toBe(false);
  });

  test("with its node port after it was deployed anew, and names its address", async (context) => {
    const app = await stage(context);
    const web = service("web", { type: "NodePort" });
    await app.deploy([web]);
    const { ports, clusterIP } = (await app.get(web)).spec;
    await app.remove();
    expect((await app.deploy([web])).plan.warnings).toMatchObject([{ code: "FULLER_COPY" }]);
    expect(messagesOf(await app.undo({ revision: 2 }))).toEqual([expect.stringContaining(clusterIP)]);
    expect((await app.get(web)).spec.ports).toEqual(ports);
  });

  test("but never over someone else's object", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1")]);
    await app.remove();
    await app.admin.api.create(app.placed(settings("theirs")));
    expect(messagesOf(await app.undo())).toEqual([expect.stringContaining("someone else's object")]);
    expect([await app.value(), await app.recorded()]).toEqual(["theirs", ["ConfigMap/anchor"]]);
  });
});

describe.concurrent("what is kept of a deleted app", () => {
  test("does not make the next deploy an upgrade, and has the fuller copy that this names", async (context) => {
    const app = await stage(context);
    await app.deploy([empty], { appLabels: { team: "old" } });
    await app.patch(empty, FILL);
    const { data } = await app.get(empty);
    await app.remove();
    const { plan } = await app.deploy([empty, hook("init", "pre-install")], { appLabels: { team: "new" } });
    expect(opsOf(plan)).toContain("create Job/init");
    expect(plan.warnings).toMatchObject([{ hint: expect.stringContaining("--revision 2 Secret/token") }]);
    await app.undo({ revision: 2, objects: ["Secret/token"] });
    expect((await app.get(empty)).data).toEqual(data);
  });

  test("is named by a rollback that creates a pruned object, too", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, empty]);
    await app.patch(empty, FILL);
    await app.deploy([anchor], { allowDelete: ["Secret/token"] });
    expect((await rollback(app.cluster, { app: "shop" })).plan.warnings).toMatchObject([
      { code: "FULLER_COPY" },
    ]);
  });

  test.for(["at once", "later"])("goes with a purge %s", async (when, context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    if (when === "later") await app.remove();
    await app.remove({ purge: true });
    expect(await stateOf(app)).toEqual([]);
  });

  test("does not hold its Namespace", async (context) => {
    const app = await stage(context);
    const space = samples.namespace(uniqueName("undo"));
    await app.deploy([anchor, space]);
    const guest = { app: "guest", namespace: space.metadata.name };
    await app.deploy([secret("s")], guest);
    await app.remove(guest);
    expect(holdsOf(await app.deploy([anchor], { wait: false }))).toEqual([]);
  });

  test("has no value that davit did not write from another namespace", async (context) => {
    const app = await stage(context);
    const token = withMetadata(secret("token"), { namespace: await app.admin.createNamespace() });
    await app.deploy([token]);
    const { data } = await app.patch(token, FILL);
    expect(await holdsStopping(app.remove())).toEqual(["Secret/token: only-copy"]);
    const { plan } = await app.remove({ allowDelete: ["secret"] });
    expect(plan.warnings).toMatchObject([{ code: "IRREVERSIBLE" }]);
    const parts = (await stateOf(app))
      .filter(({ kind }) => kind === "Secret")
      .flatMap((part) => Object.values(part.data));
    const text = parts.map((part) => gunzipSync(Buffer.from(part, "base64"))).join();
    expect([text.includes(data.password), text.includes(data.key)]).toEqual([true, false]);
    expect(messagesOf(await app.undo())).toEqual([expect.stringContaining("data.key could not be copied")]);
  });

  test("is nothing if its own Namespace goes, so the only copy is held", async (context) => {
    const space = samples.namespace(uniqueName("undo"));
    const app = await stage(context, { namespace: space.metadata.name });
    context.onTestFinished(() => app.admin.api.delete(space));
    await app.deploy([space, empty]);
    await app.patch(empty, FILL);
    const plan = await planDelete(app.cluster, { app: "shop" });
    expect([opsOf(plan), plan.undoable]).toEqual([
      [`hold Namespace/${app.namespace}`, "hold Secret/token"],
      false,
    ]);
  });
});

test("after seven days, any run that writes in the namespace clears a deleted app", async (context) => {
  const app = await stage(context);
  await app.deploy([anchor]);
  await app.deploy([claim("data"), settings("1")], { app: "held" });
  await app.remove();
  await failureOf(app.remove({ app: "held" }));
  const deleted = async (days) => {
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + days * 24 * 3600 * 1000);
    await app
      .deploy([configMap("other", { days: String(days) })], { app: "other" })
      .finally(() => now.mockRestore());
    return (await listApps(app.cluster, { deleted: true })).map(({ name }) => name);
  };
  expect(await deleted(6.9)).toEqual(["held", "shop"]);
  expect(await deleted(7.1)).toEqual(["held"]);
  expect((await stateOf(app)).filter(({ metadata }) => metadata.name.includes("shop"))).toEqual([]);
});
