import { refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { reasonsOf } from "../src/index.ts";
import { STATE_LABEL } from "../src/model/record.ts";
import {
  changeOf,
  entry,
  KEEP,
  markedFor,
  object,
  ops,
  ours,
  ownedBy,
  print,
  TERMINATING,
  theirs,
  times,
  widgetCrd,
} from "./support.ts";

const CRD = "CustomResourceDefinition widgets.example.com";
const crd = ours(widgetCrd());
const widget = ours("Widget db");
const claimOf = (owner) => theirs("PersistentVolumeClaim data", ownedBy(owner));
const operated = theirs("StatefulSet db", ownedBy(widget));
const account = ours("ServiceAccount bot");
const tokenOf = ({ metadata: { name, uid } }) => ({
  annotations: { "kubernetes.io/service-account.name": name, "kubernetes.io/service-account.uid": uid },
});
const stateOf = (mark) => ({ labels: { [STATE_LABEL]: mark } });
const statefulSet = (whenDeleted, volumeClaimTemplates) =>
  ours(
    object("StatefulSet db", {
      spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted }, volumeClaimTemplates },
    }),
  );
const podUsing = (metadata, status) =>
  theirs(object("Pod p", { spec: { volumes: [{ configMap: { name: "c" } }] }, status }), metadata);
const forbidding = (what, namespace = "shop") => [{ what, namespace }];

describe.each([
  ["PersistentVolumeClaim d", "that is dropped", "data", { has: ["PersistentVolumeClaim d"] }],
  ["PersistentVolume d", "that is dropped", "data", { has: ["PersistentVolume d"] }],
  ["StatefulSet db", "that deletes its claims", "data", { has: [statefulSet("Delete", [{}])] }],
  [
    "Widget db",
    "that was adopted",
    "adopted",
    { record: [entry(widget, { adopted: true })], live: [widget] },
  ],
  ["Widget db", "that owns a claim", "dependents", { has: [widget], live: [claimOf(widget)] }],
  [
    "Widget db",
    "whose StatefulSet owns a claim",
    "dependents",
    { has: [widget], live: [operated, claimOf(operated)] },
  ],
  [
    "Widget db",
    "when claims may not be listed",
    "unchecked",
    { has: [widget], forbidden: forbidding("claims") },
  ],
  [
    "Namespace ops",
    "with a stranger's object",
    "contents",
    { has: ["Namespace ops"], live: [theirs("Secret ops/s")] },
  ],
  [
    "Namespace ops",
    "with an object that only has our label",
    "contents",
    { has: ["Namespace ops"], live: [theirs("Secret ops/s", markedFor("web"))] },
  ],
  [
    "Namespace ops",
    "with an object that another app took",
    "contents",
    { has: ["Namespace ops", ours("Secret ops/s", markedFor("other"))] },
  ],
  [
    "Namespace ops",
    "with another app's record",
    "contents",
    { has: ["Namespace ops"], live: [theirs("ConfigMap ops/r", stateOf("ops.other"))] },
  ],
  [
    "Namespace ops",
    "with a claim whose owner is gone",
    "contents",
    { has: ["Namespace ops"], live: [theirs("PersistentVolumeClaim ops/d", ownedBy(widget))] },
  ],
  [
    "Namespace ops",
    "with an object whose owner may not be read",
    "contents",
    {
      has: ["Namespace ops"],
      live: [theirs("Secret ops/s", ownedBy(theirs("ClusterRole r")))],
      unreadable: ["ClusterRole"],
    },
  ],
  [
    "Namespace ops",
    "that cannot be listed",
    "unchecked",
    { has: ["Namespace ops"], unchecked: "secrets cannot be listed" },
  ],
  [CRD, "with another team's instance", "contents", { has: [crd], live: [theirs("Widget ops/w")] }],
  [CRD, "that cannot be listed", "unchecked", { has: [crd], unchecked: "widgets cannot be listed" }],
  [
    "ConfigMap c",
    "that a pod uses, without waiting",
    "in-use",
    { has: ["ConfigMap c"], live: [podUsing()], wait: false },
  ],
  [
    "ConfigMap c",
    "when pods may not be listed",
    "unchecked",
    { input: ["Deployment web"], has: ["ConfigMap c"], wait: false, forbidden: forbidding("pods") },
  ],
])("%s %s", (title, _, reason, scene) => {
  const selector = title.replace(" ", "/");

  test(`is held for ${reason}, naming its flag`, () => {
    const held = changeOf(scene, title);
    expect(print(held)).toBe(`hold ${title}: ${reason}`);
    expect(held.hint).toBe(`To delete it, pass --allow-delete ${selector}`);
  });

  test("goes with that flag and no other", () => {
    const others = { allowEmpty: true, allowMassDelete: true, allowDelete: [`${selector}2`, "Role"] };
    expect(changeOf({ ...scene, ...others }, title).op).toBe("hold");
    expect(changeOf({ ...scene, allowDelete: [selector] }, title).op).toBe("delete");
  });
});

describe("no flag lets a container or owner take along", () => {
  test.each([
    ["a wanted object", "Namespace ops", { input: ["Secret ops/s"], has: ["Namespace ops", "Secret ops/s"] }],
    ["an object that the plan creates", "Namespace ops", { input: ["Secret ops/s"], has: ["Namespace ops"] }],
    ["a wanted instance", CRD, { input: ["Widget db"], has: [crd, widget] }],
    [
      "a wanted dependent",
      "Widget db",
      { input: ["Secret s"], has: [widget, ours("Secret s", ownedBy(widget))] },
    ],
    [
      "a wanted token",
      "ServiceAccount bot",
      { input: ["Secret s"], has: [account, ours("Secret s", tokenOf(account))] },
    ],
    ["a kept claim", "Namespace ops", { has: ["Namespace ops", ours("PersistentVolumeClaim ops/d", KEEP)] }],
    ["a kept object of a routine kind", "Namespace ops", { has: ["Namespace ops", ours("Pod ops/p", KEEP)] }],
    ["a kept dependent", "Widget db", { has: [widget, ours("Secret s", { ...KEEP, ...ownedBy(widget) })] }],
    [
      "a kept claim that an earlier run released",
      "Namespace ops",
      { has: ["Namespace ops"], live: [theirs("PersistentVolumeClaim ops/d", KEEP)] },
    ],
  ])("%s", (_, title, scene) => {
    for (const allowDelete of [[], [title.split(" ")[0]], [title.replace(" ", "/")]]) {
      expect(changeOf({ ...scene, allowDelete }, title)).toMatchObject({ op: "hold", allowDelete: [] });
    }
  });
});

test("an allowed delete shows what is lost with it", () => {
  const scene = { has: [widget], live: [claimOf(widget)] };
  const { despite } = changeOf({ ...scene, allowDelete: ["Widget/db"] }, "Widget db");
  expect(reasonsOf({ holds: despite })).toBe("it owns PersistentVolumeClaim/data (shop)");
});

test("no flag deletes the Namespace of a living app's record", () => {
  const scene = { input: ["ClusterRole r"], has: ["Namespace shop"], allowDelete: ["Namespace/shop"] };
  const held = changeOf(scene, "Namespace shop");
  expect([print(held), held.allowDelete]).toEqual(["hold Namespace shop: record", []]);
});

test("a kept object stays in the record while it holds its owner", () => {
  expect(ops({ has: [widget, ours("Secret s", { ...KEEP, ...ownedBy(widget) })] })).toEqual([
    "hold Secret s: kept",
    "hold Widget db: dependents",
  ]);
});

test("a custom resource is held if a claim's owner cannot be read", () => {
  const scene = { has: [widget], live: [operated, claimOf(operated)], unreadable: ["StatefulSet"] };
  expect(ops(scene)).toEqual(["hold Widget db: unchecked"]);
});

describe("a hold spreads to all that would take the held object along", () => {
  const owner = ours("Widget ops/db");
  const has = [
    crd,
    "Namespace ops",
    owner,
    ours("PersistentVolumeClaim ops/d", ownedBy(owner)),
    "Secret ops/s",
  ];

  test("and to nothing else", () => {
    expect(ops({ has })).toEqual([
      `hold ${CRD}: contents`,
      "hold Namespace ops: contents",
      "hold PersistentVolumeClaim ops/d: data",
      "delete Secret ops/s",
      "hold Widget ops/db: dependents",
    ]);
  });

  test("consent for the containers is not consent for the claim", () => {
    expect(ops({ has, allowDelete: ["ns", "crd", "Widget"] })).toEqual(ops({ has }));
  });

  test("consent for the claim frees them all", () => {
    expect(ops({ has, allowDelete: ["pvc/d"] }).filter((line) => !line.startsWith("delete"))).toEqual([]);
  });

  test("the named flags leave out those already given", () => {
    const { allowDelete } = changeOf({ has, allowDelete: ["ns", "Widget"] }, "Namespace ops");
    expect(allowDelete).toEqual(["PersistentVolumeClaim/d"]);
  });

  test("including the Namespace of a record that still lists something", () => {
    expect(ops({ has: ["Namespace shop", "PersistentVolume v"], allowDelete: ["ns"] })).toEqual([
      "hold Namespace shop: record",
      "hold PersistentVolume v: data",
    ]);
  });
});

test("a hold counts all that it protects, and names the first few", () => {
  const live = times(7, (index) => theirs(`Widget ops/w${index}`));
  const held = changeOf({ has: [crd, widget], live }, CRD);
  expect(reasonsOf(held)).toMatch(/^it has 7 instances: Widget\/w0 \(ops\), .*w4 \(ops\) and 2 more$/);
  expect(held.holds[0].protects).toEqual(live.map(refOf));
});

test("objects that own each other hold their Namespace, and the search ends", () => {
  const [a, b] = [theirs("Secret ops/a"), theirs("Secret ops/b")];
  const live = [
    theirs(a, ownedBy(b)),
    theirs(b, ownedBy(a)),
    theirs("PersistentVolumeClaim ops/d", ownedBy(a)),
  ];
  expect(changeOf({ has: ["Namespace ops"], live }, "Namespace ops").holds[0].protects).toHaveLength(3);
});

describe("routine deletes need no flag", () => {
  const web = ours("Deployment web");
  const replicaSet = theirs("ReplicaSet web-1", ownedBy(web));
  const pod = podUsing(ownedBy(replicaSet));
  const cronJob = ours("CronJob nightly");
  const routine = [
    "Pod debug",
    "Endpoints web",
    "Event e",
    "Lease l",
    "ConfigMap kube-root-ca.crt",
    "ServiceAccount default",
  ];

  test.each([
    [
      "a whole app with its own Namespace and record",
      {
        has: ["Namespace shop", web, cronJob, account, "ConfigMap c", "Service web"],
        live: [
          ...routine.map((title) => theirs(title)),
          replicaSet,
          pod,
          theirs("Job nightly-1", ownedBy(cronJob)),
          theirs("Widget endpoint", ownedBy(pod)),
          theirs("Secret token", tokenOf(account)),
          theirs("ConfigMap record", stateOf("shop.web")),
        ],
      },
    ],
    ["a CRD with only our instances", { has: [crd, widget] }],
    [
      "a Namespace whose contents are on their way out",
      {
        has: ["Namespace ops"],
        live: [theirs("Secret ops/s", TERMINATING), theirs("Secret ops/orphan", ownedBy(widget))],
      },
    ],
    [
      "a StatefulSet that leaves its claims",
      { has: [statefulSet("Retain", [{}])], live: [theirs("PersistentVolumeClaim data")] },
    ],
    ["a StatefulSet with no claims to delete", { has: [statefulSet("Delete", [])] }],
    ["a Deployment with ephemeral volumes", { has: [web], live: [replicaSet, pod, claimOf(pod)] }],
    ["an operator's resource that owns no data", { has: [widget], live: [operated] }],
    [
      "a custom resource beside another's claim",
      { has: [widget], live: [theirs("Widget other"), claimOf(theirs("Widget other"))] },
    ],
    [
      "built-in kinds under a role that cannot list claims",
      { has: [web, "Service web"], forbidden: forbidding("claims") },
    ],
    [
      "a custom resource when claims are forbidden elsewhere",
      { has: [widget], forbidden: forbidding("claims", "ops") },
    ],
    ["configuration whose pods go too", { has: [web, "ConfigMap c"], live: [replicaSet, pod], wait: false }],
    [
      "configuration of a finished pod",
      { has: ["ConfigMap c"], live: [podUsing({}, { phase: "Succeeded" })], wait: false },
    ],
    [
      "configuration of a terminating pod",
      { has: ["ConfigMap c"], live: [podUsing(TERMINATING)], wait: false },
    ],
    [
      "a namesake of used configuration",
      { has: ["Secret c", "ConfigMap ops/c"], live: [podUsing()], wait: false },
    ],
    [
      "configuration of an app without pods",
      { has: ["ConfigMap c"], wait: false, forbidden: forbidding("pods") },
    ],
  ])("%s", (_, scene) => {
    expect(ops(scene).map((line) => line.split(" ")[0])).toEqual(scene.has.map(() => "delete"));
  });
});
