import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { adopt, forget, hasChanges } from "../../src/index.ts";
import { annotated, withMetadata } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf, uniqueName } from "../support.ts";
import {
  anchor,
  ATOMIC,
  brokenLast,
  earlier,
  inWave,
  reader,
  ROLLED_BACK,
  settings,
  stage,
  valued,
} from "../undo-support.ts";

const { claim, configMap, deployment, secret } = samples;
const unreached = (manifest) => inWave(2, manifest);

// Nobody is asked before an undo, so it may do no more than take back what the failed run did.

describe.concurrent("an undo", () => {
  test("passes over a retry that failed again before it changed anything", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor, settings("1"), configMap("old")]);
    for (const _attempt of [1, 2]) await failureOf(app.deploy([anchor, settings("2"), inWave(1, earlier)]));
    await app.undo();
    expect([await app.value(), await app.get(earlier)]).toEqual(["1", undefined]);
  });

  describe("after a forget and an earlier failure", () => {
    const forgotten = ["absent", "created", "adopted", "overwritten", "unreached"];
    const undone = shared(async (context) => {
      const app = await stage(context);
      const { api } = app.admin;
      await app.deploy([settings("1"), ...["taken", ...forgotten].map((name) => valued(name, "1"))]);
      await forget(app.cluster, { app: "shop", objects: forgotten.map((name) => `cm/${name}`) });
      await failureOf(app.deploy([settings("2"), valued("taken", "2"), inWave(1, earlier)]));

      for (const name of ["created", "unreached", "taken"]) await api.delete(app.placed(valued(name)));
      for (const name of ["absent", "adopted", "overwritten"])
        await api.patch(app.placed(valued(name)), { data: { value: "rotated" } });
      const theirs = await api.create(app.placed(valued("taken", "theirs")));

      const input = [
        settings("3"),
        valued("created", "2"),
        valued("adopted", "rotated"),
        valued("overwritten", "new"),
        brokenLast,
        unreached(valued("unreached", "2")),
        unreached(valued("taken", "2")),
      ];
      expect(await app.undone(app.deploy(input, ATOMIC))).toMatchObject(ROLLED_BACK);
      return { ...app, theirs };
    });

    test.for([
      ["does not take back what the failed run lacked", "absent", "rotated"],
      ["deletes what the failed run created", "created", undefined],
      ["leaves what the failed run adopted", "adopted", "rotated"],
      ["gives an adopted object its own value again, and not the stored one", "overwritten", "rotated"],
      ["does not create what the failed run never reached", "unreached", undefined],
    ])("%s, although the stored revision has it", async ([, name, value]) => {
      expect(await (await undone()).value(name)).toBe(value);
    });

    test("leaves none of those in the record", async () => {
      expect(await (await undone()).recorded()).toEqual([
        "ConfigMap/settings",
        "ConfigMap/taken",
        "Job/earlier",
      ]);
    });

    test("takes back its own run, and leaves what the earlier failure changed", async () => {
      expect(await (await undone()).value()).toBe("2");
    });

    test("does not adopt a stranger's object that has taken a stored name", async () => {
      const { get, theirs } = await undone();
      expect(await get(theirs)).toEqual(theirs);
    });
  });

  describe("after changes by hand", () => {
    const note = annotated(configMap("note", { by: "hook" }), { "helm.sh/hook": "pre-rollback" });
    // While it is paused it starts no pods, and nothing waits for it.
    const web = (replicas) =>
      deployment(
        { name: "web", annotations: { "davit.dev/wait": "false" } },
        { spec: { paused: true, replicas } },
      );
    const undone = shared(async (context) => {
      const app = await stage(context);
      const { api } = app.admin;
      const inputOf = (value) => [
        settings(value),
        valued("same", value),
        unreached(valued("unreached", value)),
        note,
      ];
      await app.deploy([...inputOf("1"), valued("replaced", "1"), web()]);

      await api.patch(app.placed(valued("same")), { data: { value: "2" } });
      await api.patch(app.placed(valued("unreached")), { data: { value: "hotfix" } });
      await api.patch(app.placed(web()), { spec: { replicas: 2 } });
      const { labels } = (await app.get(valued("replaced"))).metadata;
      await api.delete(app.placed(valued("replaced")));
      await api.create(app.placed(withMetadata(valued("replaced", "theirs"), { labels })));
      const theirs = await api.create(app.placed(configMap("note", { by: "someone" })));

      const input = [...inputOf("2"), valued("replaced", "theirs"), web(0)];
      expect(await app.undone(app.deploy([...input, brokenLast], ATOMIC))).toMatchObject(ROLLED_BACK);
      return { ...app, theirs };
    });

    test.for([
      ["leaves alone what the failed run left alone", "same", "2"],
      ["leaves alone what the failed run never reached", "unreached", "hotfix"],
      [
        "leaves a replacement that the failed run adopted, although it had the app's label",
        "replaced",
        "theirs",
      ],
    ])("%s", async ([, name, value]) => {
      expect(await (await undone()).value(name)).toBe(value);
    });

    test("does not write a rollback hook over a stranger's object", async () => {
      const { get, theirs } = await undone();
      expect(await get(note)).toEqual(theirs);
    });

    test("gives a workload the replicas that no manifest had", async () => {
      const { get } = await undone();
      expect((await get(web())).spec.replicas).toBe(2);
    });
  });

  describe("of Secrets", () => {
    const undone = shared(async (context) => {
      const app = await stage(context);
      const namespaces = [app.namespace, await app.admin.createNamespace()];
      const tokens = (data) => namespaces.map((namespace) => secret({ name: "token", namespace }, data));
      const db = (password) => [secret("db", { password }), unreached(reader)];
      const first = [...tokens({ a: "1" }), ...db("1")];
      await app.deploy(first);
      const before = await Promise.all(
        tokens().map((token) => app.admin.api.patch(token, { stringData: { hand: "made" } })),
      );
      await failureOf(app.deploy([...tokens({ a: "2", hand: "mine" }), ...db("2"), brokenLast], ATOMIC));
      const { plan } = await app.deploy(first);
      return { ...app, plan, before, after: await Promise.all(tokens().map(app.get)) };
    });

    test("does not restart pods that never saw the one that it restores", async () => {
      const { get, plan } = await undone();
      expect(opsOf(plan)).toEqual([]);
      expect((await get(reader)).metadata.generation).toBe(1);
    });

    test.for([
      ["its own", 0],
      ["another", 1],
    ])("restores a key that was set by hand in %s namespace", async ([, index]) => {
      const { before, after } = await undone();
      expect(after[index].data).toEqual(before[index].data);
    });
  });

  test("gives up a takeover", async (context) => {
    const app = await stage(context);
    await app.deploy([anchor]);
    await app.deploy([settings("1")], { app: "other" });
    const takeOver = [{ tool: "davit", name: "other" }];
    const failing = app.deploy([anchor, settings("2"), brokenLast], { ...ATOMIC, takeOver });
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect(await app.recorded()).toEqual(["ConfigMap/anchor"]);
    expect(opsOf(await app.plan([settings("1")], { app: "other" }))).toEqual([]);
    expect(hasChanges(await app.plan([anchor]))).toBe(false);
  });

  test("and a rollback restore the rest beside a claim that cannot shrink", async (context) => {
    const app = await stage(context);
    const storageClass = {
      apiVersion: "storage.k8s.io/v1",
      kind: "StorageClass",
      metadata: { name: uniqueName("growing") },
      provisioner: "example.com/none",
      allowVolumeExpansion: true,
    };
    await app.admin.api.create(storageClass);
    context.onTestFinished(() => app.admin.api.delete(storageClass));
    const sized = (storage) => {
      const { spec, ...rest } = annotated(claim("data"), { "kapp.k14s.io/disable-wait": "" });
      const resources = { requests: { storage } };
      return { ...rest, spec: { ...spec, storageClassName: storageClass.metadata.name, resources } };
    };
    await app.deploy([settings("1"), sized("1Gi")]);
    const status = { phase: "Bound", capacity: { storage: "1Gi" } };
    await app.admin.api.patch(app.placed(sized()), { status }, { subresource: "status" });

    expect(await app.undone(app.deploy([settings("2"), sized("2Gi"), brokenLast], ATOMIC))).toMatchObject([
      ...ROLLED_BACK,
      { code: "NOT_UNDONE", message: expect.stringContaining("PersistentVolumeClaim/data") },
    ]);
    expect(await app.value()).toBe("1");
    await app.deploy([settings("2"), sized("2Gi")]);
    await app.rollback({ to: 1 });
    expect(await app.value()).toBe("1");
  });

  test("works for the first deploy after an adopt", async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1")], { app: "other" });
    await adopt(app.cluster, { app: "shop", from: { tool: "davit", name: "other" } });
    expect(await app.undone(app.deploy([settings("2"), brokenLast], ATOMIC))).toMatchObject(ROLLED_BACK);
    expect(await app.value()).toBe("1");
  });

  test("leaves a hook that is an ordinary object, if the run never touched it", async (context) => {
    const app = await stage(context);
    const note = annotated(settings("1"), { "helm.sh/hook": "pre-rollback" });
    const policy = { hooks: false };
    await app.deploy([anchor, note], { policy });
    await app.edit("hotfix");
    const hotfixed = { ...note, data: { value: "hotfix" } };
    await failureOf(
      app.deploy([configMap("anchor", { key: "2" }), hotfixed, brokenLast], { ...ATOMIC, policy }),
    );
    expect(await app.value()).toBe("hotfix");
  });
});
