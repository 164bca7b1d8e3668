import { expect, test } from "vitest";
import { created, planAtomic, settings, unreached, updated } from "./journal-support.ts";
import { actionsIn } from "./port-support.ts";
import { object, ours } from "./support.ts";

// Nobody is asked before the undo of a failed run, so it may do no more than take back what that run did.

const [first, second] = ["1", "2"].map((value) => ours(settings(value)));
const ended = (type, manifest) => ({ ...ours(manifest), status: { conditions: [{ type, status: "True" }] } });
const hook = (title, annotations) => object(title, { metadata: { annotations } });
const broken = ended("Failed", "Job broken");

const migration = (ttlSecondsAfterFinished) => object("Job migrate", { spec: { ttlSecondsAfterFinished } });
const failedMigration = ended("Failed", migration(100));
const preSync = hook("Job sync", { "argocd.argoproj.io/hook": "PreSync" });
const synced = ended("Complete", preSync);
const gate = ended("Failed", hook("Job gate", { "helm.sh/hook": "pre-upgrade" }));
const [oldClaim, newClaim] = ["old", "new"].map((name) => ours(`PersistentVolumeClaim ${name}`));

test.for([
  [
    "does not run a Job again that has left the app",
    { stored: [settings("1"), object("Job wipe")], has: [first, broken], copies: [created(broken)] },
    ["delete Job broken"],
  ],
  [
    "removes a Job that the run made, and does not run its earlier form again",
    {
      stored: [settings("1"), migration(0)],
      has: [second, failedMigration],
      copies: [updated(first, second), created(failedMigration)],
    },
    ["update ConfigMap settings", "delete Job migrate"],
  ],
  [
    "runs a hook for every sync again if it puts something back",
    { stored: [settings("1"), preSync], has: [second, synced], copies: [updated(first, second)] },
    ["update ConfigMap settings", "recreate Job sync"],
  ],
  [
    "runs no hook if a hook refused the deploy before anything changed",
    {
      stored: [settings("1"), preSync],
      has: [first, synced, gate],
      copies: [created(gate), unreached(first), unreached(synced)],
    },
    ["delete Job gate"],
  ],
  [
    "holds a new claim, although an old one was let go",
    {
      has: [first, oldClaim, newClaim],
      allowDelete: ["pvc"],
      changes: [
        { op: "delete", ref: unreached(oldClaim).ref },
        { op: "create", ref: created(newClaim).ref },
      ],
      copies: [created(newClaim), unreached(oldClaim)],
    },
    ["hold PersistentVolumeClaim new: data"],
  ],
])("the undo of a failed run %s", async ([, table, expected]) => {
  const plan = await planAtomic(table);
  expect(actionsIn(plan)).toEqual(expected);
  expect(plan.warnings.filter(({ code }) => code === "NOT_UNDONE")).toEqual([]);
});
