import { peers, samples } from "@davit/testkit";
import { describe, expect, it } from "vitest";
import { listOwnedForDeletion } from "../src/predecessors/kapp-inherited.ts";
import { listPredecessors } from "../src/predecessors/kapp-record.ts";
import { listLabelled } from "../src/predecessors/search.ts";
import { marked, NEARBY, namesOf, setUp } from "./predecessors-support.ts";
import { failureOf } from "./support.ts";

const { configMap, deployment, service } = samples;
const deploy = ({ api, namespace }, manifests, options) =>
  peers.deployAsKapp(api, manifests, { app: "shop", namespace, ...options });
const versioned = (value) =>
  configMap({ name: "settings", annotations: { "kapp.k14s.io/versioned": "" } }, { value });
const role = samples.object("rbac.authorization.k8s.io/v1", "Role", "reader");
const editSpec = ({ api }, record, changes) =>
  api.patch(record, { data: { spec: JSON.stringify({ ...JSON.parse(record.data.spec), ...changes }) } });

describe.concurrent("a kapp app", () => {
  it("has what kapp owns and not what inherited its label, which is deleted with it only on request", async (context) => {
    const test = await setUp(context, { proxy: true });
    const { spec } = samples.claim("data");
    const volumeClaimTemplates = [
      { metadata: { name: "data" }, spec },
      { metadata: { name: "scratch", annotations: { "kapp.k14s.io/owned-for-deletion": "" } }, spec },
    ];
    const manifests = [
      deployment("web"),
      service("web"),
      samples.statefulSet("db", { spec: { volumeClaimTemplates } }),
    ];
    const { label, objects } = await deploy(test, manifests);
    const { api, namespace } = test;
    const labelSelector = `${label.key}=${label.value}`;
    const nearby = { ...NEARBY, namespaces: [namespace] };
    const made = (kind) => context.expect.poll(() => api.list("v1", kind, { namespace, labelSelector }));
    await made("Pod").toHaveLength(2);
    await made("Endpoints").toHaveLength(1);
    expect((await listLabelled(test.cluster, labelSelector, nearby)).map(({ kind }) => kind)).toEqual(
      expect.arrayContaining(["ReplicaSet", "Pod", "Endpoints", "PersistentVolumeClaim"]),
    );

    const found = await test.find("kapp");
    expect(namesOf(found.members)).toEqual(["Deployment/web", "Service/web", "StatefulSet/db"]);
    expect(found.members[0]).toMatchObject({
      plural: "deployments",
      uid: objects[0].metadata.uid,
      from: "kapp",
    });
    expect(found).toMatchObject({ labelling: { ...label, scopesSelectors: true }, warnings: [] });
    const owned = await listOwnedForDeletion(test.cluster, found.labelling, nearby);
    expect(owned).toMatchObject([
      { ref: { name: "scratch-db-0" }, plural: "persistentvolumeclaims", from: "kapp" },
    ]);
    expect(test.proxy.writes()).toEqual([]);
  });

  it("brings its versions, history, labels and group, and ends its records with the one that finds it", async (context) => {
    const test = await setUp(context, { clusterRole: "edit" });
    const options = { group: "platform", labels: { team: "a" } };
    const first = await deploy(
      test,
      [versioned("1"), service("dropped-by-patch"), configMap("taken")],
      options,
    );
    const { record, change } = await deploy(test, [versioned("2")], options);
    await deploy(test, [configMap("neighbour")], { app: "other" });
    await test.api.patch(first.objects[2], marked);

    const found = await test.find("kapp", NEARBY);
    expect(namesOf(found.members)).toEqual([
      "ConfigMap/settings-ver-1",
      "ConfigMap/settings-ver-2",
      "Service/dropped-by-patch",
    ]);
    expect(found.labels).toEqual({ team: "a" });
    expect(found).toMatchObject({ group: "platform", warnings: [] });
    expect(found.history).toMatchObject([
      { number: 1, outcome: "succeeded", by: "kapp", counts: { create: 3 }, namespaces: [test.namespace] },
      { number: 2, counts: { create: 1 }, description: expect.stringMatching(/^update: Op: 1 create/) },
    ]);
    const changes = new Set(found.records.slice(0, -1).map(({ uid }) => uid));
    expect(changes).toEqual(new Set([first.change.metadata.uid, change.metadata.uid]));
    const { uid, resourceVersion } = record.metadata;
    expect(found.records.at(-1)).toMatchObject({ plural: "configmaps", uid, resourceVersion });
  });

  it("is found by its suffixed record first, and shows whether its selectors are scoped", async (context) => {
    const test = await setUp(context);
    await deploy(test, [configMap("shadowed")]);
    await deploy(test, [service("web")], { suffixed: true, scopeSelectors: false });
    const found = await test.find("kapp", NEARBY);
    expect(namesOf(found.members)).toEqual(["Service/web"]);
    expect(found.labelling.scopesSelectors).toBe(false);
    expect(found.records).toHaveLength(2);
  });

  it("is absent after two reads, also beside a ConfigMap of its name", async (context) => {
    const test = await setUp(context, { proxy: true });
    await test.api.create(test.here(configMap("shop")));
    expect(await test.find("kapp")).toBeUndefined();
    expect(test.proxy.requests).toHaveLength(2);
  });

  it("is found by a selector when it has no record", async (context) => {
    const test = await setUp(context, { clusterRole: "edit" });
    await deploy(test, [service("web")], { app: "label:tier=front" });
    await test.api.create(test.here(configMap({ name: "bystander", labels: { tier: "front" } })));
    const find = (selector) => test.find("kapp", { selector, ...NEARBY });
    const found = await find("tier in (front)");
    expect(namesOf(found.members)).toEqual(["Service/web"]);
    expect(found).toMatchObject({
      records: [],
      labelling: { key: "tier", value: "front", scopesSelectors: true },
    });
    expect((await find("tier=front,!canary")).labelling).toBeUndefined();
    expect(await find("tier=back")).toBeUndefined();
    expect((await failureOf(find("tier in ("))).refusal.status).toBe(400);
  });

  it("is refused if a kind or a namespace that it used cannot be listed", async (context) => {
    const test = await setUp(context, { clusterRole: "edit" });
    const elsewhere = await test.admin.createNamespace();
    await deploy(test, [role, configMap("near")]);
    await deploy(test, [configMap({ name: "far", namespace: elsewhere })], { app: "wide" });
    expect((await failureOf(test.find("kapp"))).problems).toMatchObject([
      {
        code: "FORBIDDEN",
        message: expect.stringContaining(`roles.rbac.authorization.k8s.io in ${test.namespace}`),
      },
    ]);
    expect((await failureOf(test.find("kapp", { name: "wide" }))).message).toContain(
      `configmaps in ${elsewhere}`,
    );
  });

  it("is refused for a failing API only if it used it", async (context) => {
    const test = await setUp(context, { proxy: true });
    await deploy(test, [service("web"), configMap("settings")]);
    const fail = (plural) =>
      test.proxy.intercept(({ path }) => (path.endsWith(plural) ? { status: 501 } : undefined));
    fail("/ingresses");
    expect(await test.find("kapp", NEARBY)).toMatchObject({
      members: { length: 2 },
      warnings: [{ code: "API_UNAVAILABLE" }],
    });
    fail("/services");
    expect((await failureOf(test.find("kapp", NEARBY))).code).toBe("API_UNAVAILABLE");
    expect(await test.find("kapp", { ...NEARBY, ignoreUnavailable: true })).toMatchObject({
      members: { length: 1 },
      warnings: { length: 2 },
    });
  });

  it("is refused while a CRD that it used serves no version, but not once the CRD is gone", async (context) => {
    const test = await setUp(context);
    const crd = samples.crd();
    crd.spec.versions[0].served = false;
    context.onTestFinished(() => test.api.delete(crd));
    const { record } = await deploy(test, [configMap("settings")]);
    await editSpec(test, record, { usedGKs: [{ Group: crd.spec.group, Kind: "Widget" }] });
    expect(await test.find("kapp", NEARBY)).toMatchObject({ members: { length: 1 }, warnings: [] });
    await test.api.create(crd);
    expect((await failureOf(test.find("kapp"))).code).toBe("API_UNAVAILABLE");
  });

  it("is not taken for absent by a user who may list nothing", async (context) => {
    const test = await setUp(context, { rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }] });
    expect((await failureOf(test.find("kapp", { selector: "tier=front" }))).code).toBe("FORBIDDEN");
  });

  it("warns of the cluster-scoped kinds that a search of namespaces leaves behind", async (context) => {
    const test = await setUp(context);
    const { record } = await deploy(test, [configMap("settings")]);
    await editSpec(test, record, { usedGKs: [{ Group: "", Kind: "Namespace" }] });
    const found = await test.find("kapp", { onlyNamespaces: true });
    expect(found).toMatchObject({
      members: { length: 1 },
      warnings: [{ message: expect.stringContaining("Namespace") }],
    });
  });

  it("warns if its record names no kinds and some cannot be listed", async (context) => {
    const test = await setUp(context, { clusterRole: "edit" });
    const { record } = await deploy(test, [configMap("settings")]);
    await editSpec(test, record, { usedGKs: undefined });
    expect(await test.find("kapp")).toMatchObject({
      members: { length: 1 },
      warnings: [{ code: "FORBIDDEN" }],
    });
  });

  it.for(["{", "{}", '{"labelKey":"app","labelValue":""}', '{"labelKey":"a","labelValue":"b,c!=d"}'])(
    "is refused if its record holds %s",
    async (spec, context) => {
      const test = await setUp(context);
      await test.api.create(
        test.here(configMap({ name: "shop", labels: { "kapp.k14s.io/is-app": "" } }, { spec })),
      );
      const [problem] = (await failureOf(test.find("kapp"))).problems;
      expect(problem).toMatchObject({
        code: "DAMAGED_RECORD",
        hint: expect.stringContaining("--take-ownership"),
      });
    },
  );

  it("is listed from its record alone", async (context) => {
    const test = await setUp(context, { proxy: true });
    const { cluster, namespace } = test;
    const { label, record } = await deploy(test, [configMap("a")], {
      app: "g-a",
      group: "g",
      suffixed: true,
    });
    await deploy(test, [configMap("b")], { app: "alone" });
    expect((await listPredecessors(cluster, { tool: "kapp", namespace })).map(({ app }) => app.name)).toEqual(
      ["alone", "g-a"],
    );
    expect(await listPredecessors(cluster, { tool: "kapp", namespace, group: "g" })).toMatchObject([
      {
        app: { namespace, name: "g-a" },
        labelling: label,
        latest: { outcome: "succeeded" },
        createdAt: record.metadata.creationTimestamp,
      },
    ]);
    expect(test.proxy.requests).toHaveLength(2);
  });
});
