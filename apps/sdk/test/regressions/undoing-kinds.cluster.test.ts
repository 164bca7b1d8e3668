import { samples } from "@davit/testkit";
import { describe, expect, test, vi } from "vitest";
import { eventually } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf } from "../support.ts";
import {
  anchor,
  ATOMIC,
  brokenLast,
  earlier,
  inWave,
  ROLLED_BACK,
  settings,
  stage,
} from "../undo-support.ts";

/**
 * A CRD that is gone when the test has ended, since each one makes every search of all kinds dearer. It is not
 * namespaced: while it is not served, other tests' checks of a Namespace could not list it.
 */
function newKind({ admin }, { onTestFinished }, options) {
  const definition = samples.crd({ scope: "Cluster", ...options });
  onTestFinished(async () => {
    await admin.api.delete(definition);
    const isGone = async () => expect(await admin.api.get(definition)).toBeUndefined();
    await vi.waitFor(isGone, { timeout: 30_000, interval: 250 });
  });
  return definition;
}

const instanceOf = (definition, value, version = "v1") => ({
  ...samples.widget(definition, "w", { value }),
  apiVersion: `${definition.spec.group}/${version}`,
});
const withVersions = ({ spec, ...rest }, ...versions) => ({
  ...rest,
  spec: { ...spec, versions: versions.map((version) => ({ ...spec.versions[0], ...version })) },
});
const unserved = (definition) => withVersions(definition, { served: false });

const untilServed = (app, { spec }, versions) =>
  eventually(async () => {
    const { types } = await app.cluster.discover({ refresh: true });
    const served = types.filter(({ group }) => group === spec.group).map(({ version }) => version);
    expect(new Set(served)).toEqual(new Set(versions));
  });

async function serveAgain(app, definition) {
  await app.admin.api.patch(definition, { spec: definition.spec });
  await untilServed(app, definition, ["v1"]);
}

/** Holds back the write that fails the run, and so its undo, until a task is done. */
function beforeFailure({ proxy }, task) {
  proxy.intercept(async ({ method, path, dryRun }) => {
    if (method === "PATCH" && !dryRun && path.endsWith("/broken")) await task();
  });
}

describe.concurrent("an undo beside a kind that is not served", () => {
  test("does not delete an instance that the failed run set out to create, but found", async (context) => {
    const app = await stage(context);
    const definition = newKind(app, context);
    const instance = instanceOf(definition, "1");
    await app.deploy([definition]);
    await failureOf(app.deploy([definition, instance, inWave(1, earlier)]));
    const { metadata } = await app.get(instance);
    await app.admin.api.patch(definition, { spec: unserved(definition).spec });
    await untilServed(app, definition, []);
    await failureOf(app.deploy([definition, instance], ATOMIC));
    await serveAgain(app, definition);
    expect(await app.uids(instance)).toEqual([metadata.uid]);
  });

  test("keeps its instances in the record, and waits for discovery to list them again", async (context) => {
    const app = await stage(context);
    const definition = newKind(app, context);
    const instance = instanceOf(definition, "1");
    await app.deploy([definition, instance]);
    const proxied = await app.proxied();
    beforeFailure(proxied, () => untilServed(app, definition, []));
    let [writes, outdated] = [0, 0];
    proxied.proxy.intercept(({ method, path, dryRun }) => {
      if (method === "PATCH" && !dryRun && path.endsWith(definition.metadata.name)) writes++;
      return writes === 2 && path === "/apis" && outdated++ < 2 ? { status: 304 } : undefined;
    });
    const failing = proxied.deploy([unserved(definition), instance, brokenLast], ATOMIC);
    expect(await app.undone(failing)).toMatchObject(ROLLED_BACK);
    expect(await app.recorded()).toContain("Widget/w");
  });

  test("leaves a moving instance with its member, as does a failure that is not undone", async (context) => {
    const app = await stage(context);
    const definition = newKind(app, context);
    const instance = instanceOf(definition, "1");
    await app.group({ a: [definition, instance], b: [anchor] });
    const moved = { a: [definition], b: [anchor, instance] };
    for (const atomic of [false, true]) {
      await app.admin.api.patch(definition, { spec: unserved(definition).spec });
      await untilServed(app, definition, []);
      await failureOf(app.group(moved, { atomic }));
      expect(await app.recorded("all-a")).toContain("Widget/w");
      await serveAgain(app, definition);
    }

    await app.group(moved);
    expect(await app.recorded("all-a")).not.toContain("Widget/w");
    expect(await app.recorded("all-b")).toContain("Widget/w");
  });
});

describe.concurrent("a CRD that has gained a version", () => {
  const RESTORED = { versions: ["v1", "v2"], instance: "1", settings: "1" };
  const STORED = { served: true, storage: true };
  const SERVED = { served: true, storage: false };
  const RETIRED = { served: false, storage: false };
  const oldVersions = [STORED, SERVED, RETIRED];

  const upgraded = shared(async (context) => {
    const app = await stage(context);
    const kinds = new Map(oldVersions.map((old) => [old, newKind(app, context)]));
    const inputOf = (old, value) => [
      withVersions(kinds.get(old), old, { name: "v2", storage: !old.storage }),
      instanceOf(kinds.get(old), value, "v2"),
    ];
    const stateOf = async (old) => ({
      versions: (await app.get(kinds.get(old))).spec.versions.map(({ name }) => name),
      instance: (await app.get(instanceOf(kinds.get(old), "", "v2"))).spec.value,
      settings: await app.value(),
    });
    const deployed = (value) => [...oldVersions.flatMap((old) => inputOf(old, value)), settings("2")];
    async function fail({ deploy }, value) {
      const problems = await app.undone(deploy([...deployed(value), brokenLast], ATOMIC));
      return { problems, states: await Promise.all(oldVersions.map(stateOf)) };
    }

    await app.deploy([...[...kinds.values()].flatMap((one) => [one, instanceOf(one, "1")]), settings("1")]);
    const proxied = await app.proxied();
    beforeFailure(proxied, async () => {
      for (const [old, definition] of kinds)
        await untilServed(app, definition, old.served ? ["v1", "v2"] : ["v2"]);
    });
    const first = await fail(proxied, "2");
    const retry = await fail(app, "3");
    await app.deploy(deployed("2"));
    await app.rollback({ to: 1 });
    return { kinds, first, retry, rolledBack: await stateOf(SERVED) };
  });

  test.for(oldVersions)("keeps it in an undo, and the rest goes back: the old one is %o", async (old) => {
    const { kinds, first } = await upgraded();
    expect(first.problems).toMatchObject([
      ...ROLLED_BACK,
      ...oldVersions.map(() => ({ code: "NOT_UNDONE" })),
    ]);
    expect(first.problems.map(({ ref }) => ref?.name)).toContain(kinds.get(old).metadata.name);
    expect(first.states[oldVersions.indexOf(old)]).toEqual(RESTORED);
  });

  test("does not stop the undoing of a retry, which leaves the CRD alone", async () => {
    const { retry } = await upgraded();
    expect(retry.problems).toMatchObject(ROLLED_BACK);
    expect(retry.states).toEqual(oldVersions.map(() => RESTORED));
  });

  test("keeps it in a rollback if objects are stored in it", async () => {
    expect((await upgraded()).rolledBack).toEqual(RESTORED);
  });
});

describe.concurrent("an undo of a change to a CRD's fields", () => {
  const withFields = (...names) => ({
    scope: "Namespaced",
    schema: {
      type: "object",
      properties: Object.fromEntries(names.map((name) => [name, { type: "string" }])),
    },
  });
  const changed = ({ spec }, ...names) => samples.crd({ group: spec.group, ...withFields(...names) });

  const undone = shared(async (context) => {
    const app = await stage(context);
    const [narrow, old] = [newKind(app, context, withFields("a")), newKind(app, context, withFields("a"))];
    const [wide, renamed] = [changed(narrow, "a", "b"), changed(old, "b")];
    const rest = [old, samples.widget(old, "w", { a: "1" }), settings("1")];
    await app.deploy([narrow, ...rest]);

    const proxied = await app.proxied();
    const theirs = app.placed(samples.widget(wide, "theirs", { b: "x" }));
    beforeFailure(proxied, () => eventually(() => app.admin.api.apply(theirs)));
    const input = [wide, renamed, samples.widget(old, "w", { b: "2" }), settings("2"), brokenLast];
    const problems = await app.undone(proxied.deploy(input, ATOMIC));
    return { problems, wide, ops: opsOf(await app.plan([wide, ...rest])) };
  });

  test("does not take a field out once an instance has it", async () => {
    const { problems, wide } = await undone();
    expect(problems).toMatchObject([
      { message: "Only a part of the run was undone." },
      {
        code: "NOT_UNDONE",
        ref: { name: wide.metadata.name },
        message: expect.stringContaining("dropping spec.b"),
      },
    ]);
  });

  test("puts back the rest, also a CRD together with the instance that moved to its new field", async () => {
    expect((await undone()).ops).toEqual([]);
  });
});
