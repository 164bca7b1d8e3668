// Which annotations mlp's front end gives a workload, and so whether its pods restart.
import { withValue } from "@davit/core";
import { samples } from "@davit/testkit";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { deployOptions } from "../src/mlp/deploy/options.ts";
import { MLP } from "../src/mlp/grammar.ts";
import { flagsOf } from "./flags-support.ts";
import { DEPENDENCIES, DEPLOY, hash, KEY, reader, SMART, sources, templateOf } from "./mlp-support.ts";

const { configMap, deployment, object, secret } = samples;
const web = reader(deployment, "web");
const db = (password, annotations = {}) => secret({ name: "db", annotations }, { password });
const mlpChecksum = (id, content) => hash(`${id}: ${hash(`${content}\n`)}\n`);
const stampsOf = (workload) => templateOf(workload).metadata.annotations ?? {};

beforeEach(() => vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => vi.useRealTimers());

/** What a deploy writes, by name, a second after the last one left `live`. */
async function deploy(manifests, live = {}, flags = SMART) {
  vi.setSystemTime(Date.now() + 1000);
  const placed = manifests.map((manifest) => withValue(manifest, ["metadata", "namespace"], "shop"));
  const { edit } = deployOptions(
    { resources: placed.map((resource) => ({ resource })) },
    {
      flags: await flagsOf(MLP, `deploy -f app ${flags}`),
      cluster: { namespace: "shop" },
      io: {},
      reporter: {},
      warn() {},
    },
  );
  const edited = edit(placed.map((desired) => ({ desired, live: live[desired.metadata.name] })));
  return Object.fromEntries(edited.map((resource) => [resource.metadata.name, resource]));
}

describe("the checksum of what the pods read", () => {
  test("is mlp's for a ConfigMap", async () => {
    const written = await deploy([configMap("settings", { level: "info" }), web]);
    expect(stampsOf(written.web)).toEqual({
      [DEPENDENCIES]: mlpChecksum("ConfigMap:settings:shop", "level: aW5mbw=="),
    });
  });

  test.each([
    ["a mounted ConfigMap", { level: "debug" }, true],
    ["a key that they read", { password: "new" }, true],
    ["another key of that Secret", { other: "b" }, false],
  ])("after a change of %s, %j, is new: %s", async (_what, change, isNew) => {
    const first = await deploy([...sources(), web]);
    const second = await deploy([...sources(change), web], first);
    expect(stampsOf(second.web)).toEqual({
      [DEPENDENCIES]: isNew
        ? expect.not.stringContaining(stampsOf(first.web)[DEPENDENCIES])
        : stampsOf(first.web)[DEPENDENCIES],
    });
  });

  test("does not follow from a Secret's values alone", async () => {
    const first = await deploy([db("hunter2"), web]);
    const withNewSecret = await deploy([db("hunter2"), web], { web: first.web });
    expect(stampsOf(withNewSecret.web)).not.toEqual(stampsOf(first.web));
  });

  test("that an earlier release wrote stays until the Secret changes", async () => {
    const unkeyed = (password) => mlpChecksum("Secret:db:shop:password", password);
    const old = structuredClone(web);
    old.metadata.annotations = { "davit.dev/mlp-sources": unkeyed("hunter2") };
    templateOf(old).metadata.annotations = { [DEPENDENCIES]: unkeyed("hunter2") };

    const same = await deploy([db("hunter2"), web], { db: db("hunter2"), web: old });
    expect(stampsOf(same.web)).toEqual(stampsOf(old));
    const changed = await deploy([db("new"), web], same);
    expect([unkeyed("hunter2"), unkeyed("new"), undefined]).not.toContain(
      stampsOf(changed.web)[DEPENDENCIES],
    );
  });

  test("is steady for a Secret that can get no key, since it is deployed once", async () => {
    const app = [db("other", { "mia-platform.eu/deploy": "once" }), web];
    const first = await deploy(app, { db: db("hunter2") });
    expect(first.db.metadata.annotations).not.toHaveProperty([KEY]);
    expect(await deploy(app, { db: db("hunter2"), web: first.web })).toEqual(first);
  });
});

describe("the checksum of a deploy", () => {
  const app = [...sources(), web, reader(deployment, "edge", "web:latest")];

  test.each([
    ["", ["web", "edge"]],
    [SMART, []],
    [`${SMART} --force-deploy-when-no-semver`, ["edge"]],
  ])("with the flags %j is new for %j", async (flags, expected) => {
    const first = await deploy(app, {}, "");
    const second = await deploy(app, first, flags);
    const stamps = (name) => [first, second].map((written) => stampsOf(written[name])[DEPLOY]);
    const all = ["web", "edge"].flatMap(stamps);
    expect(all).not.toContain(undefined);
    expect(["web", "edge"].filter((name) => new Set(stamps(name)).size > 1)).toEqual(expected);
    expect(new Set(all).size).toBe(expected.length > 0 ? 2 : 1);
  });

  test("is new each time for an ExternalSecret, which is then fetched again", async () => {
    const external = [object("external-secrets.io/v1", "ExternalSecret", "vault")];
    const first = await deploy(external);
    const stamps = [first, await deploy(external, first)].map(
      ({ vault }) => vault.metadata.annotations[DEPLOY],
    );
    expect(new Set([...stamps, undefined]).size).toBe(3);
  });
});
