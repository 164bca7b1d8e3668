import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { formatPlan, history } from "../src/index.ts";
import {
  anchor,
  annotated,
  database,
  eventually,
  flagsIn,
  holdsOf,
  noPods,
  ownedBy,
  readerOf,
  stage,
} from "./guard-support.ts";
import { shared, sharedCrd } from "./shared-support.ts";
import { failureOf, opsOf } from "./support.ts";

const { claim, configMap, deployment, object, secret, service, serviceAccount, widget } = samples;
const settings = configMap("settings");
const nameOf = ({ kind, metadata }) => `${kind}/${metadata.name}`;
const widgets = sharedCrd();

const db = database({ persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" } });
const kept = annotated(configMap("kept"), { "davit.dev/keep": "true" });
const precious = annotated(secret("precious"), { "davit.dev/deletion": "precious" });
const filled = object("v1", "Secret", "filled");
const token = annotated(object("v1", "Secret", "token", { type: "kubernetes.io/service-account-token" }), {
  "kubernetes.io/service-account.name": "robot",
});
const [main] = deployment("api").spec.template.spec.containers;
const pod = {
  containers: [{ ...main, envFrom: [{ secretRef: { name: "login" } }] }],
  serviceAccountName: "api",
};

/** These stay in the input. */
const WANTED = [
  anchor,
  token,
  secret("wanted"),
  deployment("api", { ...noPods, pod }),
  readerOf("made", noPods),
];

/**
 * The app drops all of these in one deploy. `widget` names a custom resource. Each `owns` the first of its chain, which
 * owns the next. `takes` is what else would go with it, and `forGood` says that no flag lets it go.
 */
const DROPPED = {
  "a claim": { object: claim("data"), reason: "data" },
  "a StatefulSet that would delete its claims": {
    object: db.set,
    takes: [db.data],
    reason: expect.stringMatching(/^data/),
  },
  "the owner of a held claim": {
    object: configMap("claim-owner"),
    owns: [claim("owned")],
    reason: "dependents",
  },
  "an object that owns a claim through another": {
    widget: "cluster",
    owns: [configMap("between"), claim("far")],
    reason: "dependents",
  },
  "the owner of something precious": { widget: "vault", owns: [precious], reason: "data" },
  "an object that was there before the app": { object: settings, reason: "adopted" },
  "a Secret that a Deployment names": { object: secret("login"), reason: "in-use" },
  "a ServiceAccount that a Deployment names": { object: serviceAccount("api"), reason: "in-use" },
  "the owner of something that a Deployment names": {
    widget: "maker",
    owns: [configMap("made")],
    reason: "in-use",
  },
  "a Secret that was filled by hand": { object: filled, reason: "only-copy" },
  "a load balancer with an address": { object: service("lb", { type: "LoadBalancer" }), reason: "outside" },
  "the ServiceAccount of a wanted token": {
    object: serviceAccount("robot"),
    takes: [token],
    reason: "dependents",
    forGood: true,
  },
  "the owner of a kept object": {
    object: configMap("kept-owner"),
    owns: [kept],
    reason: "dependents",
    forGood: true,
  },
  "an object that owns a wanted one through another": {
    object: configMap("top"),
    owns: [configMap("operated"), secret("wanted")],
    reason: "dependents",
    forGood: true,
  },
  "an owner of nothing that is needed": { widget: "idle", owns: [configMap("idle")] },
};

/** What came of dropping them, of doing so again, and of then passing the flags that the holds named. */
const dropping = shared(async (context) => {
  const crd = await widgets();
  const { admin, byHand, cluster, deploy, edit, get, namespace, placed, recorded, temporary, uids } =
    await stage(context);
  const proxied = await stage(context, { namespace, proxy: true });
  const rows = Object.entries(DROPPED).map(([what, { owns = [], takes = [], ...row }]) => {
    const subject = row.object ?? widget(crd, row.widget);
    return { ...row, what, subject, owns, atStake: [subject, ...owns, ...takes] };
  });
  // Every later prune of a cluster-scoped object would follow its owners, whose kind is then gone.
  temporary(placed(claim("far")));
  await byHand(settings);
  await deploy([...WANTED, ...rows.map(({ subject }) => subject), claim("owned"), kept]);
  await edit(filled, { stringData: { key: "typed-by-hand" } });
  await eventually(async () => expect((await get(token)).data?.token).toBeDefined());
  for (const { subject, owns } of rows.filter((row) => row.owns.length > 0)) {
    let owner = await get(subject);
    for (const dependent of owns) {
      const owned = ownedBy(owner, dependent);
      owner = await ((await get(owned))
        ? edit(owned, { metadata: owned.metadata })
        : admin.api.create(placed(owned)));
    }
  }

  const uidsByRow = async () =>
    Object.fromEntries(await Promise.all(rows.map(async ({ what, atStake }) => [what, await uids(atStake)])));
  const outcomeOf = async (result) => ({ result, recorded: await recorded() });
  // The rows add up to most of the app. That consent lifts no hold.
  const most = { allowMassDelete: true };
  const before = await uidsByRow();
  const first = await outcomeOf(await deploy(WANTED, most));
  const second = { ...(await outcomeOf(await proxied.deploy(WANTED))), writes: proxied.proxy.writes() };
  const held = await uidsByRow();
  // A hold that is for good names no flag, so those objects are named here.
  const inVain = rows.filter(({ forGood }) => forGood).map(({ subject }) => nameOf(subject));
  const allowDelete = [...flagsIn(first.result).allowDelete, ...inVain];
  const allowed = await outcomeOf(await deploy(WANTED, { ...most, allowDelete }));
  const names = Object.fromEntries(rows.map(({ what, subject }) => [what, nameOf(subject)]));
  return { cluster, names, first, second, allowed, uids: { before, held, allowed: await uidsByRow() } };
});

describe.concurrent("dropped from the input", () => {
  const holdOn = (name, { result }) => result.held.find(({ ref }) => `${ref.kind}/${ref.name}` === name);
  const reasonsFor = (name, run) =>
    holdOn(name, run)
      ?.holds.map(({ reason }) => reason)
      .join(", ");

  describe.each(Object.keys(DROPPED).filter((what) => DROPPED[what].reason))("%s", (what) => {
    const { reason, forGood } = DROPPED[what];

    test("is held, survives and stays in the record, on a later deploy too", async () => {
      const { names, first, second, uids } = await dropping();
      for (const run of [first, second]) {
        expect(reasonsFor(names[what], run)).toEqual(reason);
        expect(run.recorded).toContain(names[what]);
      }
      expect(uids.before[what]).not.toContain(undefined);
      expect(uids.held[what]).toEqual(uids.before[what]);
    });

    if (forGood) {
      test("outlasts its own flag, and so does all that would go with it", async () => {
        const { names, allowed, uids } = await dropping();
        expect(uids.allowed[what]).toEqual(uids.before[what]);
        expect(allowed.recorded).toContain(names[what]);
      });
    } else {
      test("goes with the flags that were named, and leaves the record", async () => {
        const { names, allowed, uids } = await dropping();
        expect(uids.allowed[what][0]).toBeUndefined();
        expect(allowed.recorded).not.toContain(names[what]);
      });
    }
  });

  test("an owner of nothing that is needed goes", async () => {
    const { first, uids } = await dropping();
    expect(holdOn("Widget/idle", first)).toBeUndefined();
    expect(uids.held["an owner of nothing that is needed"][0]).toBeUndefined();
  });

  test("holds cost later deploys no write", async () => {
    expect((await dropping()).second.writes).toEqual([]);
  });

  test("a hold names the claim at the end of the chain", async () => {
    const { holds } = holdOn("Widget/cluster", (await dropping()).first);
    expect(holds).toMatchObject([{ protects: [{ name: "far" }] }]);
  });

  test("the owner of a held claim names the claim's flag, with which both go", async () => {
    const { first, uids } = await dropping();
    const owner = holdOn("ConfigMap/claim-owner", first);
    expect(flagsIn({ held: [owner] }).allowDelete).toContain("PersistentVolumeClaim/owned");
    expect(uids.allowed["the owner of a held claim"]).toEqual([undefined, undefined]);
  });

  test("a kept object is held for as long as its owner is", async () => {
    const { first, second } = await dropping();
    expect([first, second].map((run) => reasonsFor("ConfigMap/kept", run))).toEqual(["kept", "kept"]);
  });

  test("the values of a held Secret are not shown", async () => {
    const shown = formatPlan((await dropping()).first.result.plan);
    expect(shown).toContain("filled");
    expect(shown).not.toMatch(new RegExp(`typed-by-hand|${btoa("typed-by-hand")}`));
  });

  test("the revision that prunes that Secret notes that its copy has more than its manifest", async () => {
    const revisions = await history((await dropping()).cluster, { app: "shop" });
    expect(revisions.at(-1).fuller).toContainEqual(expect.stringMatching(/\/Secret\/.*\/filled$/));
  });
});

test.concurrent("a custom resource is held by a user who cannot see whether it owns a claim", async (context) => {
  const one = widget(await widgets(), "one");
  const user = { rules: [{ apiGroups: ["*"], resources: ["configmaps", "widgets"], verbs: ["*"] }] };
  const { deploy, expectGone, witness } = await stage(context, { user });
  await deploy([anchor, one]);
  const survived = await witness(one);
  const result = await deploy([anchor]);
  expect(holdsOf(result)).toEqual(["Widget/one: unchecked"]);
  await survived();
  await deploy([anchor], flagsIn(result));
  await expectGone(one);
});

test.concurrent("an owner whose API is down holds what may be at the end of the chain, until it answers", async (context) => {
  const { byHand, deploy, get, proxy, temporary } = await stage(context, { proxy: true });
  const crd = await widgets();
  await deploy([anchor, configMap("top"), configMap("other")]);
  const between = await byHand(ownedBy(await get(configMap("top")), widget(crd, "between")));
  temporary(await byHand(ownedBy(between, claim("data"))));
  const recover = proxy.intercept(({ path }) => (path.endsWith("/between") ? { status: 503 } : undefined));
  expect(holdsOf(await deploy([anchor]))).toEqual(["ConfigMap/other: unchecked", "ConfigMap/top: unchecked"]);
  recover();
  expect(holdsOf(await deploy([anchor]))).toEqual(["ConfigMap/top: dependents"]);
});

describe.concurrent("adopted objects", () => {
  test("--take-ownership makes one fully ours, also later", async (context) => {
    const { byHand, deploy, expectGone } = await stage(context);
    await byHand(settings);
    await deploy([anchor, settings]);
    await deploy([anchor, settings], { takeOwnership: true });
    expect((await deploy([anchor])).held).toEqual([]);
    await expectGone(settings);
  });

  test("one that appears between the plan and its create is never pruned", async (context) => {
    const { byHand, deletes, deploy } = await stage(context, { proxy: true });
    const confirm = () => byHand(settings).then(Boolean);
    expect((await failureOf(deploy([anchor, settings], { confirm }))).code).toBe("STALE_PLAN");
    await deploy([anchor]);
    expect(deletes()).toEqual([]);
  });
});

describe.concurrent("keep", () => {
  test("outlives the app whatever the flags, and is free for another", async (context) => {
    const { deploy, get, recorded, remove, witness } = await stage(context);
    const kept = annotated(settings, { "davit.dev/keep": "" });
    await deploy([kept]);
    const survived = await witness(kept);
    expect((await remove({ allowDelete: ["ConfigMap"] })).released).toMatchObject([{ reason: "kept" }]);
    expect(await recorded()).toBeUndefined();
    expect((await get(kept)).metadata.labels).toBeUndefined();
    expect(opsOf((await deploy([kept], { app: "blog" })).plan)).toEqual(["adopt ConfigMap/settings"]);
    await survived();
  });

  test("one that was added by hand survives updates, and is honoured", async (context) => {
    const { deploy, edit, witness } = await stage(context);
    await deploy([anchor, settings]);
    const survived = await witness(settings);
    await edit(settings, annotated(settings, { "davit.dev/keep": "true" }));
    await deploy([anchor, configMap("settings", { key: "changed" })]);
    expect(opsOf((await deploy([anchor])).plan)).toEqual(["release ConfigMap/settings"]);
    await survived();
  });
});
