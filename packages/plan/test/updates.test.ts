import { describe, expect, test } from "vitest";
import {
  changeOf,
  edit,
  managed,
  object,
  ops,
  ours,
  ownedBy,
  planOf,
  problemsOf,
  REPLACEABLE,
  TERMINATING,
  theirs,
  titleOf,
  widgetCrd,
} from "./support.ts";

/** An object that davit applied as `before`, and whose manifest now says `after`. */
function updating(title, { status, ...before }, after, more = {}) {
  return {
    ...more,
    input: [object(title, after), ...(more.input ?? [])],
    has: [{ ...ours(object(title, before)), status }, ...(more.has ?? [])],
  };
}

const set = (spec, whenScaled = "Delete") => ({
  spec: {
    volumeClaimTemplates: [{ metadata: { name: "data" } }],
    persistentVolumeClaimRetentionPolicy: { whenScaled },
    ...spec,
  },
});
const volume = (persistentVolumeReclaimPolicy, uid = "1") => ({
  spec: { persistentVolumeReclaimPolicy, claimRef: { uid } },
});
const inPhase = (phase, fields) => ({ ...fields, status: { phase } });
const balancer = {
  spec: { type: "LoadBalancer" },
  status: { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } },
};
const askingFor = (loadBalancerIP) => ({ spec: { type: "LoadBalancer", loadBalancerIP } });
const owner = theirs("Widget owner");
const owned = (...owners) => ({ metadata: ownedBy(...owners) });

function filled(after, more) {
  const live = ours(object("Secret s", { data: { a: "YQ==" } }));
  const managedFields = [...live.metadata.managedFields, managed("kubectl-patch", { data: { token: "" } })];
  const has = [{ ...edit(live, { managedFields }), data: { a: "YQ==", token: "eA==" } }];
  return { input: [object("Secret s", after)], has, ...more };
}

const map = (properties, more) => ({ type: "object", properties, ...more });
const text = { type: "string" };
const version = (name, spec, storage = true) => ({
  name,
  served: true,
  storage,
  schema: { openAPIV3Schema: map({ spec, status: map({ b: text }) }) },
});
function redefining(before, after, spec, more = {}) {
  const [was, is] = [before, after].map((side) =>
    widgetCrd({ versions: Array.isArray(side) ? side : [version("v1", side)] }),
  );
  const live = [theirs(object("Widget ops/w", { spec, status: { b: "x" } }))];
  return { live, ...more, input: [is, ...(more.input ?? [])], has: [ours(was), ...(more.has ?? [])] };
}
const [both, onlyA] = [map({ a: text, b: text }), map({ a: text })];
const OPEN = { "x-kubernetes-preserve-unknown-fields": true };

describe.each([
  [
    "a scale-down",
    updating("StatefulSet db", set({ replicas: 3 }), set({ replicas: 1 })),
    /data-db-1 .*data-db-2/,
  ],
  [
    "a scale-down that brings the policy",
    updating("StatefulSet db", set({ replicas: 1 }, "Retain"), set({ replicas: 0 })),
    /data-db-0/,
  ],
  [
    "a later first ordinal",
    updating("StatefulSet db", set({ replicas: 2 }), set({ replicas: 2, ordinals: { start: 1 } })),
    /data-db-0 \(shop\)\.$/,
  ],
  [
    "the policy during a scale-down",
    updating(
      "StatefulSet db",
      { ...set({ replicas: 1 }, "Retain"), status: { replicas: 2 } },
      set({ replicas: 1 }),
    ),
    /data-db-1/,
  ],
  [
    "Delete on a released volume",
    updating("PersistentVolume v", inPhase("Released", volume("Retain")), volume("Delete")),
    /claim is not found/,
  ],
  [
    "Recycle on a released volume",
    updating("PersistentVolume v", inPhase("Released", volume("Retain")), volume("Recycle")),
    /policy Recycle/,
  ],
  [
    "an old export's claimRef",
    updating("PersistentVolume v", inPhase("Bound", volume("Delete")), volume("Delete", "2")),
    /claim is not found/,
  ],
  ["ClusterIP", updating("Service lb", balancer, { spec: { type: "ClusterIP" } }), /address 192\.0\.2\.1/],
  ["dropping the type", updating("Service lb", balancer, { spec: { ports: [] } }), /address 192\.0\.2\.1/],
  ["another address", updating("Service lb", balancer, askingFor("192.0.2.2")), /address 192\.0\.2\.1/],
  [
    "a recreated load balancer",
    updating("Service lb", balancer, askingFor(), { answers: { "Service lb": REPLACEABLE } }),
    /not recreated.*address/,
  ],
  [
    "an owner that is gone",
    updating("PersistentVolumeClaim d", {}, owned(owner)),
    /Widget\/owner .* does not exist/,
  ],
  [
    "an owner that is going",
    updating("Secret s", {}, owned(owner), { live: [edit(owner, TERMINATING)] }),
    /does not exist/,
  ],
  ["an owner elsewhere", updating("Secret ops/s", {}, owned(owner), { live: [owner] }), /does not exist/],
  [
    "an owner that cannot be read",
    updating("PersistentVolumeClaim d", {}, owned(owner), { down: ["Widget"] }),
    /cannot be read/,
  ],
  ["blanking a value that was set by hand", filled({ data: { token: "" } }), /only copy of key token/],
  [
    "recreating without it",
    filled({ data: { a: "YQ==" } }, { answers: { "Secret s": REPLACEABLE } }),
    /not recreated.*key token/,
  ],
  [
    "dropping a CRD's field",
    redefining(both, onlyA, { b: "x" }),
    /dropping spec\.b destroys the values in Widget\/w \(ops\)/,
  ],
  [
    "dropping one with a default that was changed",
    redefining(map({ b: { ...text, default: "d" } }), onlyA, { b: "x" }),
    /spec\.b /,
  ],
  [
    "dropping one in a list",
    redefining(...[both, onlyA].map((items) => map({ l: { type: "array", items } })), { l: [{ b: "x" }] }),
    /spec\.l\[\]\.b /,
  ],
  [
    "dropping one in a map",
    redefining(...[both, onlyA].map((one) => map({}, { additionalProperties: one })), { k: { b: "x" } }),
    /spec\.k\.b /,
  ],
  [
    "closing an open schema",
    redefining(map({}, OPEN), onlyA, { a: "x", z: { y: false } }),
    /dropping spec\.z destroys/,
  ],
  [
    "storing in a version that lacks one",
    redefining(both, [version("v1", both, false), version("v2", onlyA)], { b: "x" }),
    /spec\.b /,
  ],
  [
    "dropping one unseen",
    redefining(both, onlyA, {}, { unchecked: "widgets cannot be listed" }),
    /cannot be checked/,
  ],
])("%s", (_, scene, words) => {
  const { kind, metadata } = scene.input[0];
  const selector = `${kind}/${metadata.name}`;

  test("is refused, with its place, the loss and the flag", () => {
    expect(problemsOf({ ...scene, allowMassDelete: true, allowDelete: ["Role"] })).toMatchObject([
      {
        code: "HELD",
        message: expect.stringMatching(words),
        hint: expect.stringContaining(`--allow-delete ${selector}`),
        source: { file: "web.yaml", line: 1 },
      },
    ]);
  });

  test("passes with that flag, and the plan still names the loss", () => {
    const { changes, warnings } = planOf({ ...scene, allowDelete: [selector] });
    expect(changes.flatMap(({ despite = [] }) => despite)).toHaveLength(1);
    expect(warnings).toEqual([]);
  });
});

test.each([
  [
    "dropping replicas, which keeps them,",
    updating("StatefulSet db", set({ replicas: 2 }), set({ minReadySeconds: 1 })),
  ],
  ["a scale-up", updating("StatefulSet db", set({ replicas: 1 }), set({ replicas: 3 }))],
  [
    "a scale-down that retains",
    updating("StatefulSet db", set({ replicas: 3 }), set({ replicas: 1 }, "Retain")),
  ],
  [
    "a scale-down without claims",
    updating("StatefulSet db", set({ replicas: 3 }), set({ replicas: 1, volumeClaimTemplates: [] })),
  ],
  [
    "Delete on a bound volume",
    updating("PersistentVolume v", inPhase("Bound", volume("Retain")), volume("Delete"), {
      live: [edit(theirs("PersistentVolumeClaim d"), { uid: "1" })],
    }),
  ],
  [
    "ClusterIP before there is an address",
    updating("Service lb", { spec: balancer.spec }, { spec: { type: "ClusterIP" } }),
  ],
  ["pinning the present address", updating("Service lb", balancer, askingFor("192.0.2.1"))],
  [
    "an owner that exists",
    updating("PersistentVolumeClaim d", {}, owned(theirs("Widget gone"), owner), { live: [owner] }),
  ],
  ["a manifest's own value for a key that was set by hand", filled({ data: { token: "eQ==" } })],
  ["leaving such a key alone", filled({ data: { a: "Yg==" } })],
  ["dropping a field that nobody set", redefining(both, onlyA, { a: "x" })],
  [
    "dropping one that has its default",
    redefining(map({ b: map({ c: { ...text, default: "d" } }) }), onlyA, { b: { c: "d" } }),
  ],
  ["dropping one from an open schema", redefining(both, map({}, OPEN), { b: "x" })],
  [
    "dropping the status",
    redefining(both, [{ ...version("v1", both), schema: { openAPIV3Schema: map({ spec: both }) } }], {
      b: "x",
    }),
  ],
  [
    "dropping one from the app's own instance too",
    redefining(
      both,
      onlyA,
      {},
      {
        input: [object("Widget w", { spec: { a: "x" } })],
        has: [ours(object("Widget w", { spec: { b: "x" } }))],
      },
    ),
  ],
  [
    "dropping one with the instance that has it",
    redefining(both, onlyA, {}, { has: [ours(object("Widget w", { spec: { b: "x" } }))] }),
  ],
])("%s needs no flag", (_, scene) => {
  const { kind, metadata } = scene.input[0];
  expect(changeOf(scene, titleOf({ kind, namespace: "", ...metadata }))).toMatchObject({
    op: "update",
    despite: [],
  });
});

test("naming all that is lost is consent too", () => {
  const scene = updating("StatefulSet db", set({ replicas: 3 }), set({ replicas: 1 }));
  expect(problemsOf({ ...scene, allowDelete: ["pvc/data-db-1"] })).toHaveLength(1);
  expect(planOf({ ...scene, allowDelete: ["pvc"] }).warnings).toEqual([]);
});

test("an owner that an object gains is not pruned in the same run", () => {
  const doomed = ours("ConfigMap c");
  expect(ops(updating("PersistentVolumeClaim d", {}, owned(doomed), { has: [doomed] }))).toContain(
    "hold ConfigMap c: dependents",
  );
});
