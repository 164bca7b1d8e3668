import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { mounting, versioned } from "./kapp-support.ts";
import { shared } from "./shared-support.ts";
import { failureOf, opsOf } from "./support.ts";
import {
  anchor,
  ATOMIC,
  broken,
  brokenLast,
  earlier,
  hook,
  inWave,
  settings,
  stage,
  valued,
} from "./undo-support.ts";

const { claim, configMap, deployment } = samples;
const codesOf = ({ problems }) => problems.map(({ code }) => code);
const UNDONE = ["NOT_READY", "ROLLED_BACK"];

describe.concurrent("an atomic deploy that fails", () => {
  const undone = shared(async (context) => {
    const app = await stage(context);
    const [dropped, leftOver, handMade] = ["dropped", "left-over", "hand-made"].map((name) =>
      configMap(name),
    );
    const first = [settings("1"), valued("adopted", "1"), dropped];
    await app.admin.api.create(app.placed(valued("adopted", "0")));
    await app.deploy(first);
    await failureOf(app.deploy([...first, leftOver, inWave(1, earlier)]));
    await app.admin.api.create(app.placed(handMade));
    const older = [dropped, leftOver, handMade];
    const uids = await app.uids(older);

    const input = [settings("2"), valued("adopted", "2"), configMap("new"), handMade, brokenLast];
    const error = await failureOf(
      app.deploy(input, { ...ATOMIC, takeOwnership: true, allowMassDelete: true }),
    );
    return { app, error, older, uids };
  });

  test("returns to the last good revision, and deletes only what it created", async () => {
    const { app, error, older, uids } = await undone();
    expect(codesOf(error)).toEqual(UNDONE);
    expect(await app.value()).toBe("1");
    expect(await app.uids(older)).toEqual(uids);
    expect(await app.uids(configMap("new"), broken)).toEqual([undefined, undefined]);
  });

  test("puts back an adopted object that it made fully the app's", async () => {
    expect(await (await undone()).app.value("adopted")).toBe("1");
  });

  test("in a group returns every member", async (context) => {
    const app = await stage(context);
    await app.group({ a: [settings("1")], b: [anchor] }, ATOMIC);
    const error = await failureOf(app.group({ a: [settings("2")], b: [anchor, broken] }, ATOMIC));
    expect(codesOf(error)).toEqual(UNDONE);
    expect([await app.value(), await app.get(broken)]).toEqual(["1", undefined]);
  });
});

describe.concurrent("an atomic deploy that fails as the first one", () => {
  const hooks = [hook("init", "pre-install"), hook("migrate", "pre-upgrade")];

  test("leaves no app", async (context) => {
    const app = await stage(context);
    await failureOf(app.deploy([anchor, ...hooks, brokenLast], ATOMIC));
    expect(await app.recorded()).toBeUndefined();
  });

  const undone = shared(async (context) => {
    const app = await stage(context);
    const error = await failureOf(app.deploy([settings("1"), claim("data"), ...hooks, brokenLast], ATOMIC));
    return { ...app, error };
  });

  test("removes what it made, but holds a claim", async () => {
    const { error, recorded } = await undone();
    expect(error.problems.at(-1).message).toContain("Held, and still there: PersistentVolumeClaim/data");
    expect(await recorded()).toEqual(["PersistentVolumeClaim/data"]);
  });

  test("is followed by an install, also beside that claim", async () => {
    const { plan } = await undone();
    expect(opsOf(await plan([claim("data"), ...hooks]))).toEqual(["create Job/init", "skip Job/migrate"]);
  });
});

describe.concurrent("an atomic deploy that fails and may store nothing", () => {
  const undone = shared(async (context) => {
    const app = await stage(context);
    await app.deploy([settings("1")], { historyLimit: 0 });
    const input = [settings("2"), configMap("new"), brokenLast];
    return { ...app, error: await failureOf(app.deploy(input, { ...ATOMIC, historyLimit: 0 })) };
  });

  test("is undone all the same", async () => {
    const { error, get } = await undone();
    expect(codesOf(error)).toEqual(UNDONE);
    expect([(await get(settings())).data, await get(configMap("new"))]).toEqual([{ value: "1" }, undefined]);
  });

  test("leaves the app installed", async () => {
    const { plan } = await undone();
    expect(opsOf(await plan([settings("1"), hook("init", "pre-install")]))).toEqual(["skip Job/init"]);
  });
});

describe.concurrent("an atomic deploy whose pods crash", () => {
  const input = (value, behaviour) => [
    configMap(versioned("settings"), { value }),
    deployment("web", { behaviour, pod: mounting("settings") }),
  ];
  const undone = shared(async (context) => {
    const app = await stage(context);
    await app.deploy(input("1"));
    return {
      ...app,
      error: await failureOf(app.deploy(input("2", "crashing"), { ...ATOMIC, graceMs: 500 })),
    };
  });

  test("ends after the grace, says why, and brings the old pods back", async () => {
    const { error, get } = await undone();
    expect(error.problems).toMatchObject([
      {
        message: expect.stringContaining("cannot succeed"),
        diagnosis: { pods: [{ reason: "CrashLoopBackOff" }] },
      },
      { code: "ROLLED_BACK" },
    ]);
    expect((await get(deployment("web"))).status).toMatchObject({ replicas: 1, availableReplicas: 1 });
  });

  test("deletes the version that only those pods used, and makes no new one", async () => {
    const { plan, recorded } = await undone();
    expect(opsOf(await plan(input("1")))).toEqual([]);
    expect(await recorded()).toEqual(["ConfigMap/settings-ver-1", "Deployment/web"]);
  });
});
