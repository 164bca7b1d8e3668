import { join } from "node:path";
import { Readable } from "node:stream";
import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { listApps } from "../../src/index.ts";
import { anchor, stage } from "../guard-support.ts";
import { shared } from "../shared-support.ts";
import { failureOf, opsOf } from "../support.ts";
import { deployedWith, paused } from "../writing-support.ts";

const { configMap, service, serviceAccount } = samples;

describe.concurrent("a group", () => {
  const [first, second] = [configMap("first"), configMap("second")];
  const files = { "subdir/app.yaml": [second], "dockerfile-subdir/app.yaml": [first] };
  const options = { group: "platform.test-test" };

  test("keeps what it has just deployed, in a stable order, and a second run changes nothing", async (context) => {
    const { cluster, deployGroup, proxy, witness, written } = await stage(context, { proxy: true });
    await deployGroup(files, options);
    expect(written()).toEqual(["configmaps/first", "configmaps/second"]);
    const survived = await witness(first, second);
    expect((await listApps(cluster)).map(({ name }) => name)).toEqual([
      "platform.test-test-dockerfile-subdir",
      "platform.test-test-subdir",
    ]);

    proxy.reset();
    expect(opsOf((await deployGroup(files, options)).plan)).toEqual([]);
    expect(proxy.writes()).toEqual([]);
    await survived();
  });

  test("deletes only the member whose folder is gone, and only once the others have succeeded", async (context) => {
    const { cluster, deployGroup, expectGone, namespace, witness } = await stage(context);
    await deployGroup(files, options);
    const [firstSurvived, secondSurvived] = [await witness(first), await witness(second)];

    const failing = { "subdir/app.yaml": [second, samples.job("migrate", { behaviour: "failing" })] };
    const seen = await stage(context, { namespace, proxy: true });
    expect((await failureOf(seen.deployGroup(failing, { ...options, allowMassDelete: true }))).code).toBe(
      "NOT_READY",
    );
    expect(seen.deletes()).toEqual([]);
    await firstSurvived();

    await deployGroup({ "subdir/app.yaml": [second] }, { ...options, allowMassDelete: true });
    await expectGone(first);
    await secondSurvived();
    expect(await listApps(cluster)).toMatchObject([{ name: "platform.test-test-subdir" }]);
  });
});

describe("a rebase path that ends in an array index", () => {
  const account = (name, ...names) => serviceAccount(name, { secrets: names.map((name) => ({ name })) });
  const { secrets } = account("live", "first", "made-in-cluster");
  const rows = [
    ["lists a second item", account("two", "first", "second")],
    ["lists only the first", account("one", "first")],
  ];
  const accounts = rows.map(([, manifest]) => manifest);
  const config = (namespace) => ({
    apiVersion: "kapp.k14s.io/v1alpha1",
    kind: "Config",
    rebaseRules: [
      {
        paths: [["secrets", { index: 1 }]],
        type: "copy",
        sources: ["existing", "new"],
        resourceMatchers: accounts.map(({ kind, metadata: { name } }) => ({
          kindNamespaceNameMatcher: { kind, name, namespace },
        })),
      },
    ],
  });

  const runs = shared(async (context) => {
    const { deploy, edit, get, namespace } = await stage(context);
    await deploy([...accounts, config(namespace)]);
    for (const one of accounts) await edit(one, { secrets });
    const seen = await stage(context, { namespace, proxy: true });
    const { plan } = await seen.deploy([...accounts, config(namespace)]);
    await deploy([
      ...accounts.map((one) => ({ ...one, automountServiceAccountToken: false })),
      config(namespace),
    ]);
    return { get, unchanged: plan, writes: seen.proxy.writes() };
  });

  test.for(rows)("keeps the live item, with an empty diff, when the input %s", async ([, manifest]) => {
    const { get, unchanged, writes } = await runs();
    expect(opsOf(unchanged)).toEqual([]);
    expect(writes).toEqual([]);
    expect(await get(manifest)).toMatchObject({ automountServiceAccountToken: false, secrets });
  });
});

describe("broken input names its place and writes nothing", () => {
  const settings = configMap("settings");
  const header = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: settings\n";
  const good = { "good.yaml": [anchor] };
  const deployed = shared(async (context) => {
    const app = await deployedWith(context, [anchor, settings]);
    return { ...app, survived: await app.witness(anchor, settings) };
  });

  test.for([
    ["a malformed file", { ...good, "bad.yaml": `${header}data: a: b\n` }, ["."], "SYNTAX", "bad.yaml:5"],
    ["a missing path", good, ["good.yaml", "rendered.yaml"], "UNREADABLE_INPUT", "rendered.yaml"],
    ["an unreadable path", good, ["good.yaml", "good.yaml/below"], "UNREADABLE_INPUT", "good.yaml/below"],
    ["an empty file", { "empty.yaml": "" }, ["empty.yaml"], "EMPTY_INPUT", "empty.yaml"],
    ["a file of comments", { "empty.yaml": "# nothing\n---\n" }, ["."], "EMPTY_INPUT", "empty.yaml"],
    ["a folder with no manifest", { "out/notes.txt": "" }, ["out"], "EMPTY_INPUT", "out"],
    ["a blank file beside good ones", { ...good, "blank.yaml": "\n" }, ["."], "EMPTY_INPUT", "blank.yaml"],
    [
      "a folder with no manifest beside good files",
      { ...good, "rendered/notes.txt": "" },
      ["good.yaml", "rendered"],
      "EMPTY_INPUT",
      "rendered",
    ],
    [
      "a leftover placeholder",
      { ...good, "raw.yaml": `${header}data:\n  project: {{NAME}}\n` },
      ["."],
      "UNRENDERED_TEMPLATE",
      "raw.yaml:6",
    ],
  ])("%s", async ([, contents, paths, code, place]) => {
    const { deploy, folder, refusal, survived } = await deployed();
    const root = await folder(contents);
    const error = await refusal(() => deploy(undefined, { files: paths.map((path) => join(root, path)) }));
    expect(error).toMatchObject({ code, message: expect.stringContaining(join(root, place)) });
    await survived();
  });

  test("an empty stdin", async () => {
    const { deploy, refusal, survived } = await deployed();
    const error = await refusal(() => deploy(undefined, { files: ["-"], stdin: Readable.from([]) }));
    expect(error).toMatchObject({ code: "EMPTY_INPUT", message: expect.stringContaining("stdin") });
    await survived();
  });

  test("an empty input does not pass for a first deploy", async () => {
    const { deploy, refusal } = await deployed();
    expect((await refusal(() => deploy([], { app: "new" }))).code).toBe("EMPTY_INPUT");
  });
});

describe("a typo with --recreate", () => {
  const input = [service("web"), service("gone"), paused("api")];
  const deployed = shared(async (context) => {
    const app = await deployedWith(context, input);
    await app.admin.api.delete(app.placed(service("gone")));
    return app;
  });

  /** The error for the input with this manifest in it. Not even a dry run of a delete may be sent. */
  async function refusalOf(changed) {
    const { deploy, proxy, refusal, witness } = await deployed();
    const survived = await witness(service("web"), paused("api"));
    const having = input.map((one) => (one.metadata.name === changed.metadata.name ? changed : one));
    const error = await refusal(() => deploy(having, { recreate: true }));
    expect(proxy.requests.filter(({ method }) => method === "DELETE")).toEqual([]);
    await survived();
    return error;
  }

  test.for([
    ["leaves the live Service", "web"],
    ["sends no delete for an absent Service", "gone"],
  ])("shows the server's error and %s", async ([, name]) => {
    const error = await refusalOf(service(name, { type: "ClusterIPSS" }));
    expect(error).toMatchObject({
      code: "REJECTED",
      message: expect.stringMatching(/is invalid.*ClusterIPSS/),
    });
    expect(error.problems[0].hint ?? "").not.toMatch(/recreate/);
  });

  test("beside a changed selector shows the real error, and the Deployment survives", async () => {
    const error = await refusalOf(paused("api", { labels: { app: "other" }, spec: { replicas: -1 } }));
    expect(error.message).toMatch(/spec\.replicas.*greater than or equal to 0/);
  });
});
