import { refOf } from "@davit/core";
import { describe, expect, test } from "vitest";
import { completionOf } from "../src/lifecycle/jobs.ts";
import { actionsIn, planFrom, revision } from "./port-support.ts";
import { appId, edit, entry, managed, object, ours, ownedBy, theirs } from "./support.ts";

const settings = (value) => object("ConfigMap settings", { data: { value } });
const anchor = object("ConfigMap anchor");
const DONE = { status: { conditions: [{ type: "Complete", status: "True" }] } };

describe("a hook", () => {
  const hook = (when, spec = {}) =>
    object("Job hook", { metadata: { annotations: { "helm.sh/hook": when } }, spec });
  /** The app after a run in which this hook succeeded. */
  function done(manifest) {
    const live = { ...ours(manifest), ...DONE };
    const record = [
      entry(live, { completed: completionOf(edit(manifest, { labels: {} }), { isHook: true }) }),
    ];
    return { has: [ours(settings("1")), live], record, history: [revision(1, { manifests: ["a"] })] };
  }
  const upgrade = hook("pre-upgrade");
  const UPDATE = "update ConfigMap settings";

  test.for([
    ["runs in an install", { input: [hook("pre-install")] }, ["create Job hook"]],
    ["for upgrades does not", { input: [anchor, upgrade] }, ["create ConfigMap anchor"]],
    ["does not run again if nothing changes", { ...done(upgrade), input: [settings("1"), upgrade] }, []],
    [
      "runs again if something does",
      { ...done(upgrade), input: [settings("2"), upgrade] },
      [UPDATE, "recreate Job hook"],
    ],
    [
      "runs again if something is pruned",
      { ...done(upgrade), input: [upgrade] },
      ["delete ConfigMap settings", "recreate Job hook"],
    ],
    [
      "runs again if it has changed itself",
      { ...done(upgrade), input: [settings("1"), hook("pre-upgrade", { backoffLimit: 1 })] },
      ["recreate Job hook"],
    ],
    [
      "runs again if it has not succeeded",
      { ...done(upgrade), record: [], input: [settings("1"), upgrade] },
      ["recreate Job hook"],
    ],
    [
      "for installs does not run in an upgrade",
      { ...done(hook("pre-install")), input: [settings("2"), hook("pre-install")] },
      [UPDATE],
    ],
    [
      "for installs runs again after the app was deleted",
      {
        history: [revision(1), revision(2, { action: "delete", ended: true })],
        input: [hook("pre-install")],
      },
      ["create Job hook"],
    ],
    [
      "for rollbacks runs in one",
      {
        has: [ours(settings("2"))],
        history: [revision(1, { manifests: ["a"] }), revision(2)],
        stored: [settings("1"), hook("post-rollback")],
        intent: { action: "rollback" },
      },
      [UPDATE, "create Job hook"],
    ],
  ])("%s", async ([, table, expected]) => {
    expect(actionsIn(await planFrom(table))).toEqual(expected);
  });
});

describe("an undo", () => {
  const [first, second] = ["1", "2"].map((value) => ours(settings(value)));
  const copy = (op, live, more) => ({ ref: refOf(live), plural: entry(live).plural, op, ...more });
  const listed = (live) => ({ listed: { app: "web", entry: entry(live) } });
  const updated = copy("update", first, { before: first, after: second, ...listed(first) });
  const deleted = (live) => copy("delete", live, { before: live, ...listed(live) });
  const claim = ours("PersistentVolumeClaim data");
  const bound = ours(object("PersistentVolumeClaim data", { spec: { volumeName: "v" } }));
  const volume = theirs(
    object("PersistentVolume v", { spec: { claimRef: { name: "data", namespace: "shop" } } }),
  );

  test.for([
    ["puts back an update", { has: [second], copies: [updated] }, ["update ConfigMap settings"]],
    ["leaves one that never happened", { has: [first], copies: [updated] }, []],
    [
      "leaves a field that has changed since",
      { has: [ours(settings("3"))], copies: [updated] },
      [],
      /data\.value/,
    ],
    [
      "overwrites that by force",
      { has: [ours(settings("3"))], copies: [updated], force: true },
      ["update ConfigMap settings"],
    ],
    ["leaves what someone has deleted", { copies: [updated] }, [], /deleted since/],
    [
      "deletes what was created",
      { has: [first], copies: [copy("create", first)] },
      ["delete ConfigMap settings"],
    ],
    [
      "holds a claim",
      { has: [claim], copies: [copy("create", claim)] },
      ["hold PersistentVolumeClaim data: data"],
    ],
    [
      "leaves a stranger's object of that name",
      { live: [theirs(settings("1"))], copies: [copy("create", first)] },
      [],
    ],
    ["brings back what was deleted", { copies: [deleted(first)] }, ["create ConfigMap settings"]],
    [
      "but not over a stranger's",
      { live: [theirs(settings("1"))], copies: [deleted(first)] },
      [],
      /someone else's/,
    ],
    ["nor a Job that had finished", { copies: [deleted({ ...ours("Job once"), ...DONE })] }, []],
    [
      "binds a claim again",
      { live: [volume], copies: [deleted(bound)] },
      ["create PersistentVolumeClaim data"],
    ],
    [
      "names a volume that is gone",
      { copies: [deleted(bound)] },
      ["create PersistentVolumeClaim data"],
      /empty/,
    ],
    [
      "names an owner that is gone",
      { copies: [deleted(edit(first, ownedBy(theirs("Widget owner"))))] },
      ["create ConfigMap settings"],
      /owner Widget\/owner is gone/,
    ],
  ])("%s", async ([, { has = [], force, ...table }, expected, warning]) => {
    const history = [revision(1, { journal: ["a"] })];
    const plan = await planFrom({
      ...table,
      has: [ours(anchor), ...has],
      history,
      intent: { action: "undo", force },
    });
    expect(actionsIn(plan)).toEqual(expected);
    expect(plan.warnings.map(({ message }) => message)).toEqual(
      warning ? [expect.stringMatching(warning)] : [],
    );
  });

  const failed = { outcome: "failed" };
  test.for([
    ["the last run", [{}, {}], 2],
    ["not a retry that changed nothing", [{}, failed, { ...failed, counts: {}, wroteNothing: true }], 2],
    ["an undo", [{}, {}, { action: "undo", undoes: 2 }], 3],
    ["what an undo failed to", [{}, {}, { action: "undo", undoes: 2, ...failed }], 2],
  ])("takes back %s", async ([, revisions, expected]) => {
    const history = revisions.map((more, index) => revision(index + 1, { journal: ["a"], ...more }));
    const { apps } = await planFrom({
      has: [second],
      copies: [updated],
      history,
      intent: { action: "undo" },
    });
    expect(apps).toMatchObject([{ record: { app: appId() }, undo: { revision: expected } }]);
  });
});

describe("the gate", () => {
  const bare = ours("Secret token");
  const managedFields = [...bare.metadata.managedFields, managed("kubectl-patch", { data: { key: "" } })];
  const filled = { ...edit(bare, { managedFields }), data: { key: "eA==" } };
  const pod = theirs(object("Pod p", { spec: { volumes: [{ secret: { secretName: "token" } }] } }));
  const owner = ours("Widget owner");
  const status = { loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } };
  const balancer = { ...ours(object("Service lb", { spec: { type: "LoadBalancer" } })), status };
  const made = theirs("Secret token", ownedBy(owner));

  test.for([
    ["data", { has: [ours("PersistentVolumeClaim d")] }, "hold"],
    ["contents", { has: [ours("Namespace ops")], live: [theirs("Secret ops/s")] }, "hold"],
    ["dependents", { has: [owner], live: [theirs("PersistentVolumeClaim d", ownedBy(owner))] }, "hold"],
    ["adopted", { has: [bare], record: [entry(bare, { adopted: true })] }, "hold"],
    ["in-use", { has: [bare], live: [pod] }, "hold"],
    ["in-use", { has: [owner], live: [made, pod], owned: [made] }, "hold"],
    ["only-copy", { has: [filled] }, "delete"],
    ["only-copy", { has: [filled], mayStore: false }, "hold"],
    ["outside", { has: [balancer] }, "delete"],
    ["outside", { has: [edit(owner, { finalizers: ["example.com/drop"] })] }, "delete"],
    ["unchecked", { has: [ours("Namespace ops")], unchecked: "secrets cannot be listed" }, "hold"],
    ["record", { has: [ours("Namespace shop")] }, "delete"],
  ])("holds a prune for %s (%#)", async ([reason, { has, ...table }, inDelete]) => {
    const verdictOf = async (more) => {
      const { changes } = await planFrom({ ...table, has: [ours(anchor), ...has], ...more });
      return changes.find(({ ref }) => ref.name === has[0].metadata.name);
    };
    expect((await verdictOf({ input: [anchor] })).holds.map((hold) => hold.reason)).toContain(reason);
    expect((await verdictOf({ intent: { action: "delete" } })).op).toBe(inDelete);
  });
});
