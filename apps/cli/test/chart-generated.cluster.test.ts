import { createHash, createPrivateKey, X509Certificate } from "node:crypto";
import { describe, expect, test } from "vitest";
import { shared } from "../../sdk/test/shared-support.ts";
import { deploying, job, NO_WRITE, object, web, withChart } from "./chart-support.ts";

// The rules are tested offline, in packages/plan/test. These need what Helm really renders, or what a run stores.

const secret = (name, lines) => object("Secret", name, `stringData:\n  ${lines.join("\n  ")}`);

/** A certificate with its key in a Secret, and its issuer in a ConfigMap. Helm's default, RSA, takes long. */
const certificate = (name, days, more = []) =>
  `{{ $ca := genCAWithKey "ca" ${days} (genPrivateKey "ecdsa") }}
{{ $own := genSignedCertWithKey "web" nil (list .Values.host) ${days} $ca (genPrivateKey "ecdsa") }}
${secret(name, ["crt: {{ $own.Cert | toJson }}", "key: {{ $own.Key | toJson }}", ...more])}
${object("ConfigMap", name, "data: {ca: {{ $ca.Cert | b64enc }} }")}`;

function expectWhole({ crt, key, ca }) {
  const own = new X509Certificate(crt);
  expect(own.checkPrivateKey(createPrivateKey(key))).toBe(true);
  expect(own.verify(new X509Certificate(ca).publicKey)).toBe(true);
}

describe.concurrent("in a chart with each kind of generated value", () => {
  const FIRST = {
    "values.yaml": "{user: admin, host: a.test, script: exit 0}",
    "templates/secret.yaml": secret("auth", [
      "user: {{ .Values.user }}",
      `password: {{ dig "data" "password" "" (lookup "v1" "Secret" .Release.Namespace "auth") | b64dec | default (randAlphaNum 16) }}`,
    ]),
    "templates/web.yaml": web(
      `{checksum/secret: {{ include (print $.Template.BasePath "/secret.yaml") . | sha256sum }} }`,
    ),
    "templates/once.yaml": `{{ if not (lookup "v1" "Secret" .Release.Namespace "once") }}\n${secret("once", ["password: {{ randAlpha 9 }}"])}{{ end }}`,
    "templates/clock.yaml":
      object(
        "ConfigMap",
        "clock",
        `data: {at: "{{ now | unixEpoch }}", now: "{{ now }}", number: "{{ randInt 0 1000000000 }}"}`,
      ) + object("Secret", "clock", `data:\n  at: {{ now | date "Mon Jan 2 15:04:05 2006" | b64enc }}`),
    "templates/jobs.yaml":
      job("once-{{ randAlphaNum 8 | lower }}", "{}", "{{ .Values.script }}") +
      job("hook-{{ randAlphaNum 8 | lower }}", "{helm.sh/hook: 'pre-install,pre-upgrade'}"),
    "templates/lasting.yaml": certificate("lasting", 365),
    "templates/brief.yaml": certificate("brief", 2),
  };
  const SECOND = {
    "values.yaml": "{user: root, host: a.test, script: 'true'}",
    "templates/lasting.yaml": certificate("lasting", 365, [
      `config: {{ printf "ca: |%s" ($ca.Cert | nindent 2) | toJson }}`,
    ]),
    "templates/brief.yaml": certificate("brief", 365),
  };

  /** Six deploys in a row: what each printed and wrote, and what was live after it. */
  const deploys = shared(async (context) => {
    const app = await withChart(context, FIRST);
    const certificateIn = async (name) => ({
      ...(await app.secret(name)),
      ca: atob((await app.live("ConfigMap", name)).data.ca),
    });
    async function deploy(flags, code = 0) {
      const result = await app.watched(deploying(flags));
      expect(result.code, result.stderr).toBe(code);
      const jobs = await app.admin.api.list("batch/v1", "Job", { namespace: app.namespace });
      return {
        ...result,
        auth: await app.secret("auth"),
        once: await app.secret("once"),
        restarts: (await app.live("Deployment", "web")).metadata.generation - 1,
        jobs: jobs.flatMap(({ metadata }) => (metadata.deletionTimestamp ? [] : metadata.name)),
        lasting: await certificateIn("lasting"),
        brief: await certificateIn("brief"),
      };
    }
    return {
      first: await deploy(),
      repeated: await deploy(),
      second: await app.chart(SECOND).then(() => deploy()),
      otherHost: await deploy("--set host=b.test", 1),
      regenerated: await deploy("--regenerate"),
      afterwards: await deploy(),
    };
  });

  test("the same input writes nothing, and shows no password", async () => {
    const { first, repeated } = await deploys();
    expect(repeated).toMatchObject(NO_WRITE);
    expect(repeated.stdout).not.toContain(first.auth.password);
  });

  test("a password that is looked up stays, and its checksum restarts pods for a change beside it", async () => {
    const { first, second } = await deploys();
    expect([second.auth, second.restarts]).toEqual([{ ...first.auth, user: "root" }, 1]);
  });

  test("a Secret that the chart only makes while it is absent is not pruned", async () => {
    const { first, second } = await deploys();
    expect(second.once).toEqual(first.once);
  });

  test("a Job that changes gets a new name, and a hook runs again under its own", async () => {
    const { first, second } = await deploys();
    expect(second.stdout).toMatch(/1 to create, 5 to update, 1 to delete, .*1 hook to run/);
    expect(second.jobs).toEqual([first.jobs[0], expect.stringMatching(/^once-/)]);
    expect(second.jobs[1]).not.toBe(first.jobs[1]);
  });

  test("a certificate stays with its key and its issuer, of which a new copy is the live one", async () => {
    const { first, second } = await deploys();
    const { config, ...kept } = second.lasting;
    expectWhole(first.lasting);
    expect(kept).toEqual(first.lasting);
    expect(config.replaceAll("\n  ", "\n")).toContain(first.lasting.ca.trim());
  });

  test("a certificate is renewed near its end", async () => {
    const { first, second } = await deploys();
    expect(second.stdout).toContain("near its end");
    expectWhole(first.brief);
    expectWhole(second.brief);
    expect(second.brief.crt).not.toBe(first.brief.crt);
  });

  test("a certificate for another host stops the run", async () => {
    const { otherHost } = await deploys();
    expect(otherHost).toMatchObject({ stderr: expect.stringContaining("not for DNS:b.test"), writes: [] });
  });

  test("--regenerate makes a password anew, which restarts pods once and then stays", async () => {
    const { first, regenerated, afterwards } = await deploys();
    expect([regenerated.auth.password, regenerated.restarts]).toEqual([expect.stringMatching(/^\w{16}$/), 2]);
    expect(regenerated.auth.password).not.toBe(first.auth.password);
    expect(afterwards).toMatchObject(NO_WRITE);
  });

  test("--regenerate makes a certificate anew with its key and its issuer", async () => {
    const { first, regenerated } = await deploys();
    expectWhole(regenerated.lasting);
    expect(regenerated.lasting.ca).not.toBe(first.lasting.ca);
  });
});

test.concurrent("copies stay equal, also new ones and those in a text that changes", async (context) => {
  const template = `{{ $p := randAlphaNum 20 }}\n${secret("auth", [
    "password: {{ $p }}",
    `users: {{ htpasswd "me" $p }}`,
    "url: pg://{{ .Values.user }}:{{ $p }}@db/x",
    `uuid: "user={{ .Values.user }}\\nkey={{ uuidv4 }}\\nport=1"`,
  ])}`;
  const app = await withChart(context, { "values.yaml": "user: a", "templates/a.yaml": template });
  await app.deploy();
  const first = await app.secret();

  const copies = `data:\n  plain: {{ $p }}\n  basic: {{ printf "u:%s" $p | b64enc }}\n  hash: {{ sha256sum $p }}`;
  await app.chart({
    "values.yaml": "user: b",
    "templates/a.yaml": template + object("ConfigMap", "settings", copies),
  });
  const output = await app.deploy("--full");
  expect(await app.secret()).toEqual({
    ...first,
    url: `pg://b:${first.password}@db/x`,
    uuid: first.uuid.replace("user=a", "user=b"),
  });
  expect((await app.live("ConfigMap", "settings")).data).toEqual({
    plain: first.password,
    basic: btoa(`u:${first.password}`),
    hash: createHash("sha256").update(first.password).digest("hex"),
  });
  expect(output).toContain("Generated values kept");
  expect(output).not.toContain(first.password);
});

describe.concurrent("after an install that failed", () => {
  const failed = shared(async (context) => {
    const claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}";
    const app = await withChart(context, {
      "templates/a.yaml":
        secret("auth", ["password: {{ randAlphaNum 16 }}"]) +
        object("PersistentVolumeClaim", "data", claim) +
        job("run-{{ .Values.code }}", "{}", "exit {{ .Values.code }}"),
    });
    expect((await app.davit(deploying("--set code=1"))).code).toBe(1);
    return { app, reusing: await app.davit(deploying("--reuse-values")) };
  });

  test("its values are not taken for none", async () => {
    const { reusing } = await failed();
    expect(reusing).toMatchObject({ code: 1, stderr: expect.stringContaining("no values to reuse") });
  });

  test("a claim that its undo leaves gets its password again", async () => {
    const { app } = await failed();
    const before = await app.secret();
    await app.davit("undo -a shop -y --allow-mass-delete");
    expect(await app.live("Secret", "auth")).toBeUndefined();
    await app.deploy("--set code=0");
    expect(await app.secret()).toEqual(before);
  });
});
