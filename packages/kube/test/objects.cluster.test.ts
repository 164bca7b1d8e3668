import { readFileSync } from "node:fs";
import fc from "fast-check";
import { loadAll } from "js-yaml";
import { describe, expect, it } from "vitest";
import { ApiError } from "../src/index.ts";
import { APPLY, defineWidgets, direct, kit, proxied } from "./live.ts";
import { CONFIG_MAP, configMap, failure, NAMESPACE, open, SERVICE } from "./support.ts";

describe("writes", () => {
  it("create, patch, replace and get agree", async () => {
    const { cluster, at } = await direct();
    await cluster.create(at("a"), configMap("a", { data: { one: "1" } }), { fieldManager: "maker" });
    await cluster.patch(at("a"), { data: { two: "2" } }, { type: "merge" });
    const patched = await cluster.patch(at("a"), [{ op: "remove", path: "/data/one" }], { type: "json" });
    expect(patched.data).toEqual({ two: "2" });
    const replaced = await cluster.replace(at("a"), { ...patched, data: { three: "3" } });
    expect(await cluster.get(at("a"))).toEqual(replaced);
    await expect(cluster.replace(at("a"), patched)).rejects.toMatchObject({ refusal: { status: 409 } });
  });

  it("dry runs change nothing", async () => {
    const { cluster, at } = await direct();
    const live = await cluster.create(at("a"), configMap("a"));
    const data = { key: "new" };
    const answers = [
      await cluster.create(at("b"), configMap("b", { data }), { dryRun: true }),
      await cluster.apply(at("a"), configMap("a", { data }), { ...APPLY, dryRun: true }),
      await cluster.replace(at("a"), { ...live, data }, { dryRun: true }),
      await cluster.patch(at("a"), { data }, { type: "merge", dryRun: true }),
    ];
    await cluster.delete(at("a"), { uid: live.metadata.uid, dryRun: true });
    expect(answers.map((answer) => answer.data)).toEqual([data, data, data, data]);
    expect([await cluster.get(at("a")), await cluster.get(at("b"))]).toEqual([live, undefined]);
  });

  it("an apply without force reports whose field it is", async () => {
    const { cluster, at } = await direct();
    await cluster.apply(at("a"), configMap("a", { data: { key: "1" } }), {
      fieldManager: "a&b",
      force: false,
    });
    const mine = configMap("a", { data: { key: "2" } });
    const error = await failure(cluster.apply(at("a"), mine, { ...APPLY, force: false }));
    expect(error).toBeInstanceOf(ApiError);
    expect(error.refusal).toMatchObject({
      status: 409,
      reason: "Conflict",
      causes: [{ reason: "FieldManagerConflict", field: ".data.key", message: 'conflict with "a&b"' }],
    });
    expect((await cluster.apply(at("a"), mine, APPLY)).data).toEqual({ key: "2" });
  });

  it("unknown fields are refused, and never retried", async () => {
    const { cluster, at, proxy } = await proxied();
    const bogus = configMap("a", { bogus: 1 });
    await expect(cluster.apply(at("a"), bogus, APPLY)).rejects.toThrow("bogus");
    await expect(cluster.create(at("a"), bogus)).rejects.toThrow("bogus");
    await expect(cluster.replace(at("a"), bogus)).rejects.toThrow("bogus");
    expect(proxy.requests).toHaveLength(3);
  });

  it("many large objects go through together", async () => {
    const { cluster, at } = await direct();
    const data = { key: "x".repeat(900_000) };
    const answers = await Promise.all(
      Array.from({ length: 16 }, () => cluster.create(at("a"), configMap("a", { data }), { dryRun: true })),
    );
    expect(answers.every((answer) => answer.data.key === data.key)).toBe(true);
  });

  it("each warning is reported once", async () => {
    const warnings = [];
    const { cluster, at } = await direct({ onWarning: (text) => warnings.push(text) });
    const owner = { apiVersion: "v1", kind: "ConfigMap", name: "o", uid: "1" };
    const twice = configMap("a", {}, { ownerReferences: [owner, owner] });
    await cluster.create(at("a"), twice, { dryRun: true });
    await cluster.create(at("a"), twice, { dryRun: true });
    expect(warnings).toEqual([expect.stringMatching(/^\.metadata\.ownerReferences contains duplicate/)]);
  });
});

describe("the apply body survives the server's YAML parser", () => {
  it("for every character", async () => {
    const { cluster, at } = await direct();
    const points = [...Array(0x10000).keys(), 0x10000, 0x1f600, 0x1fffe, 0x10ffff];
    const characters = points
      .filter((point) => point < 0xd800 || point > 0xdfff)
      .map((point) => String.fromCodePoint(point));
    const data = { key: ` ${characters.join(" ")} ` };
    const answer = await cluster.apply(at("a"), configMap("a", { data }), { ...APPLY, dryRun: true });
    expect(answer.data.key === data.key).toBe(true);
  });

  it("for any keys, strings and 64-bit integers", async () => {
    const { cluster, at } = await direct();
    const { type, widget } = await defineWidgets();
    const tricky = fc.constantFrom(
      ...Array.from("\u007f\u0085\u009f\u2028\u2029\ufeff\ufffe\uffff😀 \n\t\\/\"'#:&*!"),
      "---",
      "<<",
      "yes",
    );
    const text = fc.string({ unit: fc.oneof(tricky, fc.string({ unit: "binary", maxLength: 1 })) });
    const integer = fc
      .bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n })
      .map((value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value));
    const value = fc.oneof(text, integer, fc.boolean(), fc.constantFrom(0.5, 1e-7, 1.5e300));
    const content = fc.dictionary(text, fc.oneof(value, fc.array(value)), { noNullPrototype: true });
    await fc.assert(
      fc.asyncProperty(content, async (items) => {
        const spec = { items: [items] };
        const answer = await cluster.apply(at("a", type), widget("a", spec), { ...APPLY, dryRun: true });
        expect(answer.spec).toEqual(spec);
      }),
    );
    const spec = { big: 2n ** 63n - 1n };
    await cluster.apply(at("b", type), widget("b", spec), APPLY);
    expect((await cluster.list(type)).items[0].spec).toEqual(spec);
  });
});

describe("delete", () => {
  it("reports a finished delete and a repeated one as gone", async () => {
    const { cluster, at } = await direct();
    const service = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "a" },
      spec: { clusterIP: "None" },
    };
    for (const [target, object] of [
      [at("a"), configMap("a")],
      [at("a", SERVICE), service],
    ]) {
      const { uid } = (await cluster.create(target, object)).metadata;
      expect(await cluster.delete(target, { uid })).toBeUndefined();
      expect(await cluster.get(target)).toBeUndefined();
      expect(await cluster.delete(target, { uid })).toBeUndefined();
    }
  });

  it("returns what lingers for a finalizer, a propagation or its contents", async () => {
    const { cluster, at, namespace } = await direct();
    const held = await cluster.create(at("a"), configMap("a", {}, { finalizers: ["example.com/hold"] }));
    expect((await cluster.delete(at("a"), held.metadata)).metadata.deletionTimestamp).toBeDefined();
    await cluster.patch(at("a"), { metadata: { finalizers: null } }, { type: "merge" });

    const { uid } = (await cluster.create(at("b"), configMap("b"))).metadata;
    const orphaning = await cluster.delete(at("b"), { uid, propagation: "Orphan" });
    expect(orphaning.metadata.finalizers).toEqual(["orphan"]);

    const target = { type: NAMESPACE, namespace: "", name: namespace };
    const { metadata } = await cluster.get(target);
    expect(await cluster.delete(target, { uid: metadata.uid })).toMatchObject({
      status: { phase: "Terminating" },
    });
  });

  it("spares an object with another uid or version", async () => {
    const { cluster, at } = await direct();
    const live = await cluster.create(at("a"), configMap("a"));
    for (const guard of [{ uid: "other" }, { uid: live.metadata.uid, resourceVersion: "1" }]) {
      await expect(cluster.delete(at("a"), guard)).rejects.toMatchObject({ refusal: { status: 409 } });
    }
    expect(await cluster.get(at("a"))).toEqual(live);
  });
});

describe("list", () => {
  it("selects, and gives items their type with or without their content", async () => {
    const { cluster, at, namespace } = await direct();
    const wanted = await cluster.create(
      at("a"),
      configMap("a", { data: { k: "v" } }, { labels: { app: "x" } }),
    );
    await cluster.create(at("b"), configMap("b"));
    const full = await cluster.list(CONFIG_MAP, { namespace, labelSelector: "app in (x, y)" });
    const fieldSelector = `metadata.name=a,metadata.namespace=${namespace}`;
    const slim = await cluster.list(CONFIG_MAP, { fieldSelector, metadataOnly: true });
    expect(full).toEqual({ items: [wanted], resourceVersion: expect.stringMatching(/^\d+$/) });
    expect(slim.items).toEqual([{ apiVersion: "v1", kind: "ConfigMap", metadata: wanted.metadata }]);
  });
});

describe("identity", () => {
  const REVIEW = {
    group: "authentication.k8s.io",
    version: "v1",
    kind: "SelfSubjectReview",
    plural: "selfsubjectreviews",
    namespaced: false,
  };

  it("impersonation carries the user, uid, groups and extras, whose keys arrive in lower case", async () => {
    const [config] = loadAll(readFileSync(kit.kubeconfig, "utf8"));
    const extra = { "Example.com/team": ["a", "b"], "example.com/Team": ["c"], "é%": ["d"] };
    for (const { user } of config.users) Object.assign(user, { as: "zoë", "as-user-extra": extra });
    const kubeconfigText = JSON.stringify(config);
    const cluster = await open({ kubeconfigText, asUid: "7", asGroups: ["dev", "ops"] });
    const review = { apiVersion: `${REVIEW.group}/v1`, kind: REVIEW.kind, metadata: { name: "me" } };
    const { status } = await cluster.create({ type: REVIEW, namespace: "", name: "me" }, review);
    const groups = ["dev", "ops", "system:authenticated"];
    expect(status.userInfo).toEqual({
      username: "zoë",
      uid: "7",
      groups,
      extra: { "example.com/team": ["a", "b", "c"], "é%": ["d"] },
    });
  });

  it("a wrong token is one short error", async () => {
    const { cluster, proxy } = await proxied({ token: "wrong" });
    await expect(cluster.list(CONFIG_MAP)).rejects.toMatchObject({
      code: "UNAUTHORIZED",
      message: "The server did not accept the credentials.",
    });
    expect(proxy.requests).toHaveLength(1);
  });
});
