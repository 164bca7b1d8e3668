import { createHash, createPrivateKey, generateKeyPairSync, X509Certificate } from "node:crypto";
import { createAuthority } from "@davit/testkit";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { inputOfChart, releaseFor } from "../src/charts/release.ts";
import { actionsIn, planFrom, revision } from "./port-support.ts";
import { appId, inputOf, object, ours, titleOf } from "./support.ts";

const mapValues = (data, change) =>
  Object.fromEntries(Object.entries(data).map(([key, text]) => [key, change(text)]));
const secret = (data) => object("Secret auth", { data: mapValues(data, btoa) });
const settings = (data) => object("ConfigMap settings", { data });
const password = (seed) => createHash("sha256").update(seed).digest("base64").replace(/\W/g, "").slice(0, 16);
const [LIVE, ONE, OTHER] = ["live", "one", "other"].map(password);

/**
 * The plan for a chart whose second revision was `stored` and is `live`. `render` gives its objects, first for the
 * turn 0 and then for the turn 1, and is told the revision that each is for.
 */
async function upgrade({ stored, live = stored, render, regenerate }) {
  const [app, info] = [appId(), { name: "shop", version: "1.0.0" }];
  const history = [1, 2].map((number) => revision(number, { manifests: { parts: 1 }, chart: info }));
  const request = { app, hasValues: false, regenerate };
  const release = await releaseFor(request, { record: async () => ({ history }) });
  const [first, second] = [0, 1].map((turn) =>
    render(turn, release.revision + turn).map((resource) => ({
      resource,
      source: { file: "shop/templates/a.yaml" },
    })),
  );
  const rendered = { info, values: {}, manifests: first, second, crds: [], lookedUp: [] };
  const { chart, manifests } = inputOfChart(rendered, release, request);
  const intent = { action: "deploy", inputs: [{ ...inputOf([]), chart, manifests }] };
  return planFrom({ has: live.map((one) => ours(one)), history, stored, intent });
}

const dataIn = ({ changes }, title) => changes.find(({ ref }) => titleOf(ref) === title).desired.data;
const secretIn = (plan) => mapValues(dataIn(plan, "Secret auth"), atob);

describe("the copies of a password", () => {
  const chart = (text) => [secret({ password: text }), settings({ url: `pg://u:${text}@db` })];

  test("are masked in other objects, whoever made it", async () => {
    const plan = await upgrade({ stored: chart(LIVE), render: () => chart("myownpassword") });
    expect(actionsIn(plan).sort()).toEqual(["update ConfigMap settings", "update Secret auth"]);
    const diffs = JSON.stringify(plan.changes.map(({ diff }) => diff));
    expect(diffs).toContain("url");
    expect(diffs).not.toMatch(new RegExp(`${LIVE}|myownpassword`));
  });

  test("stop the run if they differ in the cluster", async () => {
    const planning = upgrade({
      stored: chart(LIVE),
      live: [secret({ password: LIVE }), settings({ url: "pg://u:other@db" })],
      render: (turn) => chart([ONE, OTHER][turn]),
    });
    await expect(planning).rejects.toThrow("the two differ in the cluster");
  });

  test("get the live one, also if it has any sign", async () => {
    const ascii = fc.noBias(
      fc
        .array(fc.integer({ min: 32, max: 126 }), { minLength: 24, maxLength: 24 })
        .map((codes) => String.fromCharCode(...codes)),
    );
    const law = fc.asyncProperty(ascii, ascii, ascii, async (odd, ...renders) => {
      const plan = await upgrade({
        stored: [secret({ odd })],
        render: (turn) => [secret({ odd: renders[turn] }), settings({ odd: `odd=${renders[turn]};` })],
      });
      expect([secretIn(plan), dataIn(plan, "ConfigMap settings")]).toEqual([{ odd }, { odd: `odd=${odd};` }]);
    });
    await fc.assert(law, { seed: 1, numRuns: 30, endOnFailure: true });
  });
});

describe("a Job that is named for the revision", () => {
  const chart = (number, image) => [
    object(`Job run-${number}`, { spec: { template: { spec: { containers: [{ name: "main", image }] } } } }),
  ];

  test.each([
    ["keeps its name while it is the same", "old", []],
    ["gets the next when it changes", "new", ["create Job run-3", "delete Job run-2"]],
  ])("%s", async (_, image, actions) => {
    const plan = await upgrade({ stored: chart(2, "old"), render: (_turn, number) => chart(number, image) });
    expect(actionsIn(plan).sort()).toEqual(actions);
  });
});

describe("a private key", () => {
  const keyFor = (type, form, options) =>
    secret({ key: generateKeyPairSync(type, options).privateKey.export({ type: form, format: "pem" }) });
  // In the forms that Helm gives them.
  const KEYS = {
    rsa: () => [keyFor("rsa", "pkcs1", { modulusLength: 1024 })],
    ecdsa: () => [keyFor("ec", "sec1", { namedCurve: "P-256" })],
    ed25519: () => [keyFor("ed25519", "pkcs8")],
  };

  test.each(Object.entries(KEYS))("for %s stays", async (_, render) => {
    expect(actionsIn(await upgrade({ stored: render(), render }))).toEqual([]);
  });

  test("for another algorithm stops the run", async () => {
    await expect(upgrade({ stored: KEYS.ecdsa(), render: KEYS.ed25519 })).rejects.toThrow("not for ed25519");
  });
});

describe("a certificate", () => {
  function chart({ name = "web", hasIssuerKey = false } = {}) {
    const authority = createAuthority();
    const { cert, key } = authority.issue(name);
    return [
      secret({ cert, key, ...(hasIssuerKey && { issuer: authority.key }) }),
      settings({ ca: authority.cert }),
    ];
  }

  test("for another common name stops the run", async () => {
    const planning = upgrade({ stored: chart(), render: () => chart({ name: "prod" }) });
    await expect(planning).rejects.toThrow("CN=prod");
  });

  test("is never replaced in part", async () => {
    await expect(
      upgrade({ stored: chart(), render: () => chart({ hasIssuerKey: true }) }),
    ).rejects.toMatchObject({
      problems: [{ code: "GENERATED_VALUE", hint: expect.stringContaining("--regenerate=Secret/auth") }],
    });
  });

  test("that is regenerated takes its issuer in another object along", async () => {
    const stored = chart();
    const plan = await upgrade({
      stored,
      render: () => chart({ hasIssuerKey: true }),
      regenerate: ["secret/auth"],
    });
    const [{ cert, key }, { ca }] = [secretIn(plan), dataIn(plan, "ConfigMap settings")];
    const own = new X509Certificate(cert);
    expect(own.checkPrivateKey(createPrivateKey(key))).toBe(true);
    expect(own.verify(new X509Certificate(ca).publicKey)).toBe(true);
    expect(ca).not.toBe(stored[1].data.ca);
  });
});
