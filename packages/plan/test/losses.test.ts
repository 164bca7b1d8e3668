import { refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { APP_LABEL, guard, markOf, reasonsOf } from "../src/index.ts";
import {
  appId,
  changeOf,
  entry,
  managed,
  object,
  ops,
  ours,
  ownedBy,
  planOf,
  print,
  surroundingsOf,
  TERMINATING,
  theirs,
  widgetCrd,
} from "./support.ts";

/** `reason: message` for an object of any kind that is dropped from the input, or undefined if it goes. */
function holdOn(kind, { metadata, ...fields }, options) {
  const [name, ...group] = kind.split(".");
  const labels = { [APP_LABEL]: markOf(appId()), ...metadata?.labels };
  const live = {
    apiVersion: group.length > 0 ? `${group.join(".")}/v1` : "v1",
    kind: name,
    metadata: { name: "x", namespace: "shop", uid: "1", ...metadata, labels },
    ...fields,
  };
  const candidate = { app: appId(), entry: { ref: refOf(live), plural: "xs", uid: "1" }, live };
  const scene = { apps: [], wanted: [], staying: [], surroundings: surroundingsOf([]), allowDelete: [] };
  const [verdict] = guard([candidate], { ...scene, ...options });
  return verdict.holds?.map(({ reason, message }) => `${reason}: ${message}`).join("; ");
}

const spec = (fields) => ({ spec: fields });
const annotated = (key, value) => ({ metadata: { annotations: { [key]: value } } });
const finalized = (...finalizers) => ({ metadata: { finalizers } });

describe("a custom resource that owns data", () => {
  const bucket = (fields) => spec({ forProvider: {}, ...fields });
  const ARGO = "resources-finalizer.argocd.argoproj.io";
  const CROSSPLANE = "finalizer.managedresource.crossplane.io";

  // The kind, a form that destroys data, and one that keeps it with the finalizer that it then still has.
  test.each([
    ["Bucket.s3.aws.upbound.io", bucket(), bucket({ deletionPolicy: "Orphan" }), CROSSPLANE],
    [
      "Bucket.example.com",
      bucket({ managementPolicies: ["*"] }),
      bucket({ managementPolicies: ["Observe"] }),
    ],
    [
      "Bucket.s3.aws.upbound.io",
      bucket({ deletionPolicy: "Orphan", managementPolicies: ["Observe", "Delete"] }),
      bucket({ deletionPolicy: "Orphan", managementPolicies: ["*"] }),
    ],
    [
      "Table.dynamodb.services.k8s.aws",
      {},
      annotated("services.k8s.aws/deletion-policy", "retain"),
      "finalizers.dynamodb.services.k8s.aws/Table",
    ],
    [
      "SQLInstance.sql.cnrm.cloud.google.com",
      {},
      annotated("cnrm.cloud.google.com/deletion-policy", "abandon"),
      "cnrm.cloud.google.com/finalizer",
    ],
    ["Cluster.postgresql.cnpg.io", {}],
    ["Database.postgresql.cnpg.io", spec({ databaseReclaimPolicy: "delete" }), {}, "cnpg.io/deleteDatabase"],
    [
      "KafkaTopic.kafka.strimzi.io",
      {},
      annotated("strimzi.io/managed", "false"),
      "strimzi.io/topic-operator",
    ],
    ["KafkaNodePool.kafka.strimzi.io", spec({ storage: { volumes: [{ deleteClaim: true }] } }), {}],
    [
      "Elasticsearch.elasticsearch.k8s.elastic.co",
      {},
      spec({ volumeClaimDeletePolicy: "DeleteOnScaledownOnly" }),
    ],
    ["postgresql.acid.zalan.do", {}],
    [
      "CephCluster.ceph.rook.io",
      spec({ cleanupPolicy: { confirmation: "yes-really-destroy-data" } }),
      {},
      "cephcluster.ceph.rook.io",
    ],
    ["CephFilesystem.ceph.rook.io", {}, spec({ preserveFilesystemOnDelete: true })],
    ["CephObjectStore.ceph.rook.io", {}, spec({ preservePoolsOnDelete: true })],
    [
      "ExternalSecret.external-secrets.io",
      spec({ target: { deletionPolicy: "Retain" } }),
      spec({ target: { creationPolicy: "Orphan" } }),
    ],
    [
      "PushSecret.external-secrets.io",
      spec({ deletionPolicy: "Delete" }),
      {},
      "pushsecret.externalsecrets.io/finalizer",
    ],
    ["Cluster.cluster.x-k8s.io", {}],
    ["Application.argoproj.io", finalized(`${ARGO}/background`), {}],
    ["ApplicationSet.argoproj.io", {}, spec({ syncPolicy: { preserveResourcesOnDeletion: true } })],
    [
      "Kustomization.kustomize.toolkit.fluxcd.io",
      spec({ prune: true }),
      spec({ prune: true, deletionPolicy: "Orphan" }),
      "finalizers.fluxcd.io",
    ],
    ["Kustomization.kustomize.toolkit.fluxcd.io", spec({ deletionPolicy: "Delete" }), spec({ prune: false })],
    ["HelmRelease.helm.toolkit.fluxcd.io", {}, spec({ suspend: true }), "finalizers.fluxcd.io"],
  ])(
    "%s with %j is held, also when its app is deleted",
    (kind, destroying, keeping, finalizer = "orphan") => {
      for (const deletesApp of [false, true])
        expect(holdOn(kind, destroying, { deletesApp })).toMatch(/^data: removing it [^;]+$/);
      if (!keeping) return;
      const keeps = (name) =>
        holdOn(kind, { ...keeping, metadata: { ...keeping.metadata, finalizers: [name] } });
      expect([keeps(finalizer), keeps("example.com/other")]).toEqual([
        undefined,
        expect.stringMatching(/^outside/),
      ]);
    },
  );

  test("says what would go, and why", () => {
    expect(holdOn("Bucket.s3.aws.upbound.io", bucket())).toBe(
      "data: removing it deletes the cloud resource, since its policy is Delete",
    );
  });

  test.each([
    "Certificate.cert-manager.io",
    "Cluster.example.com",
    "ConfigConnector.core.cnrm.cloud.google.com",
  ])("%s is none", (kind) => expect(holdOn(kind, {})).toBeUndefined());
});

describe("what is outside the cluster", () => {
  const status = { loadBalancer: { ingress: [{ hostname: "lb.example.com" }] } };
  test.each([
    ["Service", { spec: { type: "LoadBalancer" }, status }, "address lb.example.com"],
    [
      "Ingress.networking.k8s.io",
      { ...finalized("ingress.k8s.aws/resources"), status },
      "address lb.example.com",
    ],
    [
      "Gateway.gateway.networking.k8s.io",
      { status: { addresses: [{ value: "192.0.2.1" }] } },
      "address 192.0.2.1",
    ],
    [
      "Widget.example.com",
      finalized("orphan", "example.com/drop-database"),
      "finalizer example.com/drop-database,",
    ],
  ])("holds a %s, unless its app is deleted", (kind, fields, words) => {
    expect(holdOn(kind, fields)).toMatch(new RegExp(`^outside: .*${words}`));
    expect(holdOn(kind, fields, { deletesApp: true })).toBeUndefined();
  });

  test.each([
    ["Service", { spec: { type: "LoadBalancer" } }],
    ["Ingress.networking.k8s.io", { status }],
    ["ScaledObject.keda.sh", finalized("finalizer.keda.sh")],
    ["Widget.example.com", { metadata: { finalizers: ["example.com/drop-database"], ...TERMINATING } }],
  ])("does not hold a %s with %j", (kind, fields) => {
    expect(holdOn(kind, fields)).toBeUndefined();
  });

  test("is named by the plan that deletes the app, and held when a member's folder is missing", () => {
    const has = [ours(object("Service lb", { spec: { type: "LoadBalancer" }, status }), { app: "b" })];
    expect(changeOf({ members: { b: { has } } }, "Service lb")).toMatchObject({
      op: "delete",
      despite: [{ reason: "outside" }],
    });
    expect(ops({ members: { a: { input: ["Secret s"] }, b: { has } } })).toContain(
      "hold Service lb: outside",
    );
  });
});

describe("the only copy", () => {
  const writtenBy = (managers, fields, metadata) => ({
    ...fields,
    metadata: { managedFields: managers.map((manager) => managed(manager, fields)), ...metadata },
  });
  const data = (key) => ({ data: { [key]: "eA==" } });

  test.each([
    ["Secret", writtenBy(["kubectl-patch"], data("token"))],
    ["Secret", writtenBy(["kubectl-client-side-apply"], data("token"))],
    ["Secret", writtenBy([], data("token"))],
    ["ConfigMap", writtenBy(["an-operator"], { binaryData: { token: "eA==" } })],
    [
      "Secret",
      writtenBy(["kubectl-edit"], data("token"), annotated("cert-manager.io/certificate-name", "c").metadata),
    ],
  ])("holds a %s with %j", (kind, fields) => {
    expect(holdOn(kind, fields)).toBe("only-copy: it has the only copy of key token, which no manifest had");
  });

  test.each([
    ["a manifest's value", writtenBy(["davit"], data("token"))],
    ["a value that a manifest has too", writtenBy(["kubectl-create", "davit"], data("token"))],
    ["a blank value", writtenBy(["kubectl-patch"], { data: { token: "" } })],
    ["a token", { type: "kubernetes.io/service-account-token", ...data("token") }],
    ["a certificate", writtenBy(["cert-manager-certificates-issuing"], data("tls.key"))],
    [
      "a mirror",
      writtenBy([], data("token"), annotated("reflector.v1.k8s.emberstack.com/reflects", "a/b").metadata),
    ],
  ])("is not %s", (_, fields) => {
    expect(holdOn("Secret", fields)).toBeUndefined();
  });
});

describe("precious and harmless", () => {
  const config = (...rules) => ({
    apiVersion: "davit.dev/v1",
    kind: "Config",
    metadata: {},
    deletionRules: rules.map(([deletion, kind]) => ({
      deletion,
      resourceMatchers: [
        kind ? { apiVersionKindMatcher: { apiVersion: "example.com/v1", kind } } : { allMatcher: {} },
      ],
    })),
  });
  const marked = (deletion) => ({ annotations: { "davit.dev/deletion": deletion } });
  const finalizers = ["example.com/tidy"];

  test.each([
    ["a rule makes it precious", [["precious", "Widget"]], {}, "hold Widget w: data"],
    ["a rule makes it harmless", [["harmless", "Widget"]], { finalizers }, "delete Widget w"],
    ["the last rule counts", [["precious"], ["harmless", "Widget"]], {}, "delete Widget w"],
    ["a rule for another kind does not", [["harmless", "Gadget"]], { finalizers }, "hold Widget w: outside"],
    ["its annotation goes first", [["harmless"]], marked("precious"), "hold Widget w: data"],
  ])("%s", (_, rules, metadata, verdict) => {
    const scene = { input: [config(...rules), "Secret s"], has: [ours("Widget w", metadata)] };
    expect(print(changeOf(scene, "Widget w"))).toBe(verdict);
  });

  test("the record remembers a rule that is lost with the manifest", () => {
    const live = ours("Widget w");
    const { entries } = planOf({ input: [config(["precious"]), "Widget w"], has: [live] }).apps[0].record;
    expect(reasonsOf(changeOf({ record: entries, live: [live] }, "Widget w"))).toBe("it is marked precious");
  });

  test("harmless says nothing of other objects", () => {
    const owner = ours("Widget w", marked("harmless"));
    const live = [theirs("PersistentVolumeClaim d", ownedBy(owner))];
    expect(ops({ has: [owner], live })).toEqual(["hold Widget w: dependents"]);
  });

  test("a harmless claim holds neither itself nor its owner", () => {
    const owner = ours("Widget w");
    const live = [theirs("PersistentVolumeClaim e", { ...ownedBy(owner), ...marked("harmless") })];
    const has = [owner, ours("PersistentVolumeClaim d", marked("harmless"))];
    expect(ops({ has, live })).toEqual(["delete PersistentVolumeClaim d", "delete Widget w"]);
  });
});

describe("an owner of a Namespace or CRD", () => {
  const owner = ours("ClusterRole tenant");
  const between = theirs("ClusterRoleBinding between", ownedBy(owner));
  const namespace = theirs("Namespace ops", ownedBy(between));
  const verdict = (live, more) =>
    changeOf({ has: [owner], live: [between, ...live], ...more }, "ClusterRole tenant");

  test.each([
    [
      [namespace, theirs("PersistentVolumeClaim ops/d")],
      "Namespace/ops, and with that PersistentVolumeClaim/d (ops)",
    ],
    [
      [theirs(widgetCrd(), ownedBy(owner)), theirs("Widget w")],
      "widgets.example.com, and with that Widget/w (shop)",
    ],
  ])("is held for what is in it (%#)", (live, words) => {
    expect(reasonsOf(verdict(live))).toContain(words);
    expect(verdict(live, { allowDelete: ["ClusterRole"] }).op).toBe("delete");
  });

  test("is held for good by a wanted object in it, and while that cannot be listed", () => {
    expect(verdict([namespace], { input: ["Secret ops/s"] })).toMatchObject({ op: "hold", allowDelete: [] });
    expect(print(verdict([namespace], { unchecked: "no" }))).toBe("hold ClusterRole tenant: unchecked");
  });

  test("goes if it only has what the owner made", () => {
    expect(verdict([namespace, theirs("Secret ops/s", ownedBy(owner))]).op).toBe("delete");
  });
});

describe("an owner whose API is down", () => {
  const between = theirs("Widget between");
  const has = ["ConfigMap c", "ConfigMap ops/c", "ClusterRole r"];
  const holds = (scene) => ops(scene).filter((line) => line.startsWith("hold"));
  const expected = ["hold ClusterRole r: unchecked", "hold ConfigMap c: unchecked"];

  test("holds all that could own it, if it owns a claim or a wanted object", () => {
    const live = [theirs("PersistentVolumeClaim d", ownedBy(between))];
    expect(holds({ has, live, down: ["Widget"] })).toEqual(expected);
    const wanted = ours("Secret s", ownedBy(between));
    expect(holds({ input: ["Secret s"], has: [...has, wanted], down: ["Widget"] })).toEqual(expected);
  });

  test("is not the same as one that is forbidden, which holds no built-in kind", () => {
    const claim = ours("PersistentVolumeClaim d", ownedBy(between));
    const scene = { input: ["PersistentVolumeClaim d"], has, record: [entry(claim)], live: [claim] };
    expect(holds({ ...scene, unreadable: ["Widget"] })).toEqual([]);
  });
});
