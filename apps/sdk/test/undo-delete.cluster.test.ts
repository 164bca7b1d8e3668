import { gunzipSync } from "node:zlib";
import { samples } from "@davit/testkit";
import { describe, expect, test, vi } from "vitest";
import { hasChanges, listApps, status } from "../src/index.ts";
import { eventually, holdsStopping, inside, ownedBy, withMetadata } from "./guard-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf, uniqueName } from "./support.ts";
import { anchor, hook, settings, stage, succeedingJob } from "./undo-support.ts";

const { claim, configMap, crd, deployment, job, object, secret, service, serviceAccount, widget } = samples;
const empty = object("v1", "Secret", "token");
const FILL = { stringData: { key: "by hand" } };
const messagesOf = ({ plan }) => plan.warnings.map(({ message }) => message);

// Not concurrent, since another test's Service could be given a node port while that is free.
describe("a deleted app with a node port", () => {
  const web = service("web", { type: "NodePort" });

  test("comes back as it was live, and no Job runs again", async (context) => {
    const app = await stage(context);
    const lasting = [empty, web, deployment("web"), serviceAccount("robot")];
    const input = [...lasting, succeedingJob("once"), hook("init", "pre-install")];
    await app.deploy(input);
    await app.patch(empty, FILL);
    await app.patch(deployment("web"), { metadata: { annotations: { id: "x" } }, spec: { replicas: 0 } });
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
    expect(opsOf(await app.plan([...lasting, succeedingJob("once", { backoffLimit: 1 })]))).toEqual([
      "create Job/once",
    ]);
  });

  describe("comes back to a cluster that has moved on", () => {
    const policies = { retained: "Retain", deleted: "Delete" };
    const undone = shared(async (context) => {
      const app = await stage(context);
      const { api } = app.admin;
      await app.deploy([web, settings("1"), claim("retained"), claim("deleted")]);
      const { clusterIP, ports } = (await app.get(web)).spec;
      const volumes = {};
      for (const [name, persistentVolumeReclaimPolicy] of Object.entries(policies)) {
        volumes[name] = object("v1", "PersistentVolume", (await app.get(claim(name))).spec.volumeName);
        context.onTestFinished(() => api.delete(volumes[name]));
        await api.patch(volumes[name], { spec: { persistentVolumeReclaimPolicy } });
      }
      await app.remove({ allowDelete: ["pvc"] });
      await api.create(app.placed(settings("theirs")));
      await eventually(() =>
        api.create(app.placed(service("other", { type: "NodePort", clusterIP, ports }))),
      );
      await eventually(async () => {
        expect((await api.get(volumes.retained)).status.phase).toBe("Released");
        expect(await api.get(volumes.deleted)).toBeUndefined();
      });

      const warnings = [];
      const onEvent = ({ type, problem }) => type === "warning" && warnings.push(problem.message);
      const { plan } = await app.undo({ onEvent });
      const messagesAbout = (name) =>
        plan.warnings.filter(({ ref }) => ref.name === name).map(({ message }) => message);
      return { ...app, clusterIP, ports, volumes, warnings, messagesAbout };
    });

    test("without the address and port that another Service has got, and says so", async () => {
      const { get, clusterIP, ports, warnings } = await undone();
      expect(warnings.join()).toMatch(new RegExp(`(?=.*${clusterIP})(?=.*${ports[0].nodePort})`));
      expect((await get(web)).spec.clusterIP).not.toBe(clusterIP);
    });

    test.for([
      ["bound to its volume, if that was retained", "retained", []],
      ["empty, if its volume was deleted", "deleted", [expect.stringContaining("comes back empty")]],
    ])("with a claim that is %s", async ([, name, messages]) => {
      const { get, messagesAbout, volumes } = await undone();
      expect(messagesAbout(name)).toEqual(messages);
      const { spec, status: state } = await get(claim(name));
      expect(state.phase).toBe("Bound");
      expect(spec.volumeName === volumes[name].metadata.name).toBe(name === "retained");
    });

    test("but never over someone else's object", async () => {
      const { messagesAbout, recorded, value } = await undone();
      expect(messagesAbout("settings")).toEqual([expect.stringContaining("someone else's object")]);
      expect(await value()).toBe("theirs");
      expect(await recorded()).toEqual([
        "PersistentVolumeClaim/deleted",
        "PersistentVolumeClaim/retained",
        "Service/web",
      ]);
    });
  });

  describe("that is deployed anew", () => {
    const redeployed = shared(async (context) => {
      const app = await stage(context);
      await app.deploy([empty, web], { appLabels: { team: "old" } });
      const [{ data }, { spec }] = [await app.patch(empty, FILL), await app.get(web)];
      await app.remove();
      const { plan } = await app.deploy([empty, web, hook("init", "pre-install")], {
        appLabels: { team: "new" },
      });
      return { app, plan, data, spec };
    });

    test("is installed, and not upgraded", async () => {
      expect(opsOf((await redeployed()).plan)).toContain("create Job/init");
    });

    test("names the fuller copies, and how to get them", async () => {
      expect((await redeployed()).plan.warnings).toMatchObject([
        { code: "FULLER_COPY", hint: expect.stringContaining("--revision 2 Secret/token") },
        { code: "FULLER_COPY", hint: expect.stringContaining("--revision 2 Service/web") },
      ]);
    });

    test("can get one of them back", async () => {
      const { app, data } = await redeployed();
      const { applied } = await app.undo({ revision: 2, objects: ["Secret/token"] });
      expect(applied).toMatchObject([{ ref: { name: "token" } }]);
      expect((await app.get(empty)).data).toEqual(data);
    });

    test("can get its node port back, and names its address", async () => {
      const { app, spec } = await redeployed();
      expect(messagesOf(await app.undo({ revision: 2 }))).toEqual([expect.stringContaining(spec.clusterIP)]);
      expect((await app.get(web)).spec.ports).toEqual(spec.ports);
    });
  });
});

/** A deleted app that had a CRD, and a Namespace with what was kept of another deleted app in it. */
const deletedWithNamespace = shared(async (context) => {
  const app = await stage(context);
  const [definition, space] = [crd(), samples.namespace(uniqueName("undo"))];
  context.onTestFinished(() => app.admin.api.delete(definition));
  const [owner, owned] = [widget(definition, "owner"), configMap("owned")].map((one) => inside(space, one));
  const input = [definition, space, owner, owned, inside(space, serviceAccount("default"))];
  await app.deploy(input);
  await app.patch(owned, ownedBy(await app.get(owner), { metadata: {} }));

  const guest = { app: "guest", namespace: space.metadata.name };
  await app.deploy([secret("s")], guest);
  await app.remove(guest);
  const guestRecord = await app.get(inside(space, configMap("davit.app.guest")));

  const { held } = await app.remove();
  return { app, input, owner, owned, guestRecord, held, namespaceLeft: await app.get(space) };
});

describe.concurrent("a deleted app comes back", () => {
  test("with its CRD, its Namespace and its owners' new uids", async () => {
    const { app, input, owner, owned } = await deletedWithNamespace();
    await app.undo();
    const [uid] = await app.uids(owner);
    expect((await app.get(owned)).metadata.ownerReferences).toMatchObject([{ uid }]);
    expect(hasChanges(await app.plan(input))).toBe(false);
  });

  const password = withMetadata(secret("db"), { annotations: { "helm.sh/hook": "pre-install" } });
  const held = shared(async (context) => {
    const app = await stage(context);
    const input = [claim("data"), service("lb", { type: "LoadBalancer" }), password];
    await app.deploy(input);
    return { app, holds: await holdsStopping(app.remove()), next: await app.plan(input) };
  });

  test("by a deploy, which runs its install hooks again, although a claim was held", async () => {
    expect(opsOf((await held()).next)).toEqual(["create Secret/db", "create Service/lb"]);
  });

  test("beside what was held, and names the address that does not", async () => {
    const { app, holds } = await held();
    expect(holds).toEqual(["PersistentVolumeClaim/data: data"]);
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
});

describe.concurrent("what is kept of a deleted app", () => {
  test("goes with a later purge", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    await app.remove();
    await app.remove({ purge: true });
    expect(await app.state()).toEqual([]);
  });

  test("does not hold its Namespace", async () => {
    const { guestRecord, held, namespaceLeft } = await deletedWithNamespace();
    expect(guestRecord).toBeDefined();
    expect([held, namespaceLeft]).toEqual([[], undefined]);
  });

  test("has no value that davit did not write from another namespace", async (context) => {
    const app = await stage(context);
    const token = withMetadata(secret("token"), { namespace: await app.admin.createNamespace() });
    await app.deploy([token]);
    const { data } = await app.patch(token, FILL);
    expect(await holdsStopping(app.remove())).toEqual(["Secret/token: only-copy"]);
    const { plan } = await app.remove({ allowDelete: ["secret"] });
    expect(plan.warnings).toMatchObject([{ code: "IRREVERSIBLE" }]);
    const parts = (await app.state())
      .filter(({ kind }) => kind === "Secret")
      .flatMap((part) => Object.values(part.data));
    const text = parts.map((part) => gunzipSync(Buffer.from(part, "base64"))).join();
    expect([text.includes(data.password), text.includes(data.key)]).toEqual([true, false]);
    expect(messagesOf(await app.undo())).toEqual([expect.stringContaining("data.key could not be copied")]);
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
  expect((await app.state()).filter(({ metadata }) => metadata.name.includes("shop"))).toEqual([]);
});
