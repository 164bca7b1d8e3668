import { createHash } from "node:crypto";
import { defaultPolicy } from "@davit/config";
import { refKey, refOf } from "@davit/core";
import { hashSync } from "bcryptjs";
import { describe, expect, test } from "vitest";
import { withPast } from "../src/charts/chart.ts";
import { revision } from "./port-support.ts";
import { appId, entry, object, served } from "./support.ts";

// What becomes of generated values while the chart changes around them. A chart is a function from values to its
// templates, each of which is a list of objects.

const sha256 = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex");
const mapValues = (data, change) =>
  Object.fromEntries(Object.entries(data).map(([key, text]) => [key, change(text)]));
const secret = (data, name = "auth") => object(`Secret ${name}`, { data: mapValues(data, btoa) });
const settings = (data) => object("ConfigMap settings", { data });
const envFrom = [{ secretRef: { name: "auth" } }, { configMapRef: { name: "settings" } }];
const web = ({ annotations, ...container }) =>
  object("Deployment web", {
    spec: {
      template: {
        metadata: { ...(annotations && { annotations }) },
        spec: { containers: [{ name: "web", envFrom, ...container }] },
      },
    },
  });

/**
 * An app whose deploys all succeed. Its chart also gets a `random`, which gives the same words in every run of a test,
 * and a `lookup` of objects by their titles.
 */
function appWith(chart) {
  const live = new Map();
  const info = { name: "shop", version: "1.0.0" };
  let [calls, last] = [0, undefined];
  const random = () =>
    createHash("sha256").update(`${calls++}`).digest("base64").replace(/\W/g, "").slice(0, 16);
  const port = {
    read: async (queries) => new Map(queries.map(({ ref }) => [refKey(ref), live.get(refKey(ref)) ?? null])),
    store: { manifests: async () => last },
  };
  const keyOf = (title) => refKey(refOf(object(title)));
  return {
    get: (title) => live.get(keyOf(title)),
    remove: (title) => live.delete(keyOf(title)),
    secret: () => mapValues(live.get(keyOf("Secret auth")).data, atob),
    /** Gives the objects that it has changed. */
    async deploy(values = {}, { defaults = {}, regenerate } = {}) {
      const lookedUp = [];
      function lookup(title) {
        const found = regenerate ? undefined : live.get(keyOf(title));
        if (found) lookedUp.push(refOf(found));
        return found;
      }
      const render = (find) =>
        Object.entries(chart({ ...defaults, ...values }, random, find)).flatMap(([name, resources]) =>
          resources.map((resource) => ({ resource, source: { file: `shop/templates/${name}.yaml` } })),
        );
      const [app, manifests, again] = [appId(), render(lookup), render(lookup)];
      const second = sha256(again) === sha256(manifests) ? undefined : again;
      const asInstalled = lookedUp.length > 0 ? render(() => undefined) : undefined;
      const rendered = { info, values, defaults, regenerate, manifests, second, asInstalled, lookedUp };
      const record = {
        app,
        entries: (last?.resources ?? []).map((one) => entry(one)),
        history: last && [revision(1, { manifests: { parts: 1 }, chart: info })],
      };
      const given = { app, manifests, policy: defaultPolicy, chart: rendered };
      const input = await withPast(given, { record, served }, port);
      const resources = input.manifests.map(({ resource }) => resource);
      const changed = resources.filter((one) => sha256(one) !== sha256(live.get(refKey(refOf(one))) ?? null));
      for (const one of changed) live.set(refKey(refOf(one)), one);
      last = { resources, chart: { ...info, values } };
      return changed.map(({ kind, metadata }) => `${kind} ${metadata.name}`);
    },
  };
}

async function deployed(chart, ...input) {
  const app = appWith(chart);
  await app.deploy(...input);
  return app;
}

describe.each([
  ["random", (random) => random()],
  ["looked up", (random, lookup) => atob(lookup("Secret auth")?.data.password ?? "") || random()],
])("a password that is %s by default", (_how, byDefault) => {
  function chart({ user = "admin", colour = "red", password }, ...functions) {
    const auth = secret({ user, password: password ?? byDefault(...functions) });
    return {
      secret: [auth],
      web: [web({ annotations: { "checksum/secret": sha256(auth) } }), settings({ colour })],
    };
  }

  test.each([
    ["the same values", {}, []],
    ["a change in another template", { colour: "blue" }, ["ConfigMap settings"]],
    ["a change beside it", { user: "root" }, ["Secret auth", "Deployment web"]],
  ])("stays with %s, and its checksum follows the Secret", async (_, values, changed) => {
    const app = await deployed(chart);
    const { password } = app.secret();
    expect(await app.deploy(values)).toEqual(changed);
    expect(app.secret()).toEqual({ user: values.user ?? "admin", password });
  });

  test("is replaced by one that is given or regenerated, which restarts pods once", async () => {
    const app = await deployed(chart);
    expect(await app.deploy({ password: "given" })).toEqual(["Secret auth", "Deployment web"]);
    expect(app.secret().password).toBe("given");
    expect(await app.deploy({}, { regenerate: true })).toEqual(["Secret auth", "Deployment web"]);
    expect(app.secret().password).toMatch(/^\w{16}$/);
    expect(await app.deploy()).toEqual([]);
  });
});

test.each([
  ["a UUID", (word) => sha256(word).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5")],
  ["base64", (word) => `${word.slice(0, 6)}+${word.slice(7)}`],
])("%s that cannot be found in a changed URL stops the run", async (_, valueOf) => {
  const app = await deployed(({ user = "admin" }, random) => ({
    secret: [secret({ url: `pg://${user}:${valueOf(random())}@db/shop` })],
  }));
  await expect(app.deploy({ user: "root" })).rejects.toThrow("cannot be told from the text around it");
});

test("a UUID that cannot be found after a changed path stops the run", async () => {
  const uuid = (word) => sha256(word).replace(/(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
  const app = await deployed(({ path = "hooks" }, random) => ({
    secret: [secret({ url: `https://a.example.com/${path}/${uuid(random())}` })],
  }));
  await expect(app.deploy({ path: "in" })).rejects.toThrow("cannot be told from the text around it");
});

test("a Secret that was deleted by hand gets its password back from the last revision", async () => {
  const app = await deployed((_, random) => ({ secret: [secret({ password: random() })] }));
  const before = app.secret();
  app.remove("Secret auth");
  await app.deploy();
  expect(app.secret()).toEqual(before);
});

test("an argument stays with its option", async () => {
  const app = await deployed(({ first = [] }, random) => ({
    web: [web({ args: [...first, "--token", random(), "--port", "80"] })],
  }));
  const args = () => app.get("Deployment web").spec.template.spec.containers[0].args;
  const before = args();
  await app.deploy({ first: ["--log", "debug"] });
  expect(args()).toEqual(["--log", "debug", ...before]);
});

test.each([
  ["an annotation", (sum) => ({ annotations: { version: sum.slice(0, 10) } })],
  ["a variable", (value) => ({ env: [{ name: "CHECKSUM", value }] })],
])("a checksum in %s follows all of its template", async (_, place) => {
  const app = await deployed(({ key = "1" }, random) => {
    const secrets = [secret({ password: random() }), secret({ key }, "api")];
    return { secrets, web: [web(place(sha256(secrets)))] };
  });
  expect(await app.deploy()).toEqual([]);
  expect(await app.deploy({ key: "2" })).toEqual(["Secret api", "Deployment web"]);
});

test.each([
  ["a new hash", ({ to, password }) => to && { hash: sha256(`${password}:salt`) }, "a new hash"],
  ["a new key", ({ to = "old" }, random) => ({ [to]: random() }), "in the key old"],
  ["a prefix", ({ to = "test" }, random) => ({ key: to + random() }), "begins otherwise"],
])("%s that the live values do not fit stops the run", async (_, more, why) => {
  const app = await deployed(({ to }, random) => {
    const password = random();
    return { secret: [secret({ password, ...more({ to, password }, random) })] };
  });
  await expect(app.deploy({ to: "prod" })).rejects.toThrow(why);
});

test.each([
  ["is given", (password, other) => [{ password, other }]],
  ["is in the chart's own values", (login, other) => [{ other }, { defaults: { login } }]],
])("a salted hash stays for as long as a password that %s", async (_, inputWith) => {
  const salt = (random) => `$2a$04$${random()}${random().slice(0, 5)}e`;
  const chart = ({ password, login = password }, random) => ({
    secret: [secret({ users: `me:${hashSync(login, salt(random))}` })],
  });
  const app = await deployed(chart, ...inputWith("one", 0));
  expect(await app.deploy(...inputWith("one", 1))).toEqual([]);
  expect(await app.deploy(...inputWith("two", 1))).toEqual(["Secret auth"]);
});

test("a change of order is deployed, also beside words that come in any order", async () => {
  const shuffled = (seed) =>
    "abcdefghijklmnop".split("").sort((one, other) => sha256(seed + one).localeCompare(sha256(seed + other)));
  const chart = ({ order }, random) => ({
    a: [settings({ order: `${order} ${shuffled(random()).join()}` })],
  });
  const app = await deployed(chart, { order: "allow-deny" });
  expect(await app.deploy({ order: "allow-deny" })).toEqual([]);
  await app.deploy({ order: "deny-allow" });
  expect(app.get("ConfigMap settings").data.order).toMatch(/^deny-allow /);
});
