import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { findBinary, samples } from "@davit/testkit";
import { describe, test } from "vitest";
import { failureOf, folderWith } from "./support.ts";
import { annotated, setUpWithTools } from "./tools-support.ts";

const { configMap, deployment, object, secret } = samples;
const FLUX = "kustomize.toolkit.fluxcd.io";

/** One ConfigMap for each annotation. */
const oneEach = (rows, fields) =>
  rows.map(([key, value], index) =>
    object("v1", "ConfigMap", { name: `c${index}`, annotations: { [key]: value } }, fields),
  );

describe.concurrent("other tools' annotations", () => {
  test("force a change to what is immutable, and replace nothing that is unchanged or invalid", async (context) => {
    const { expect } = context;
    const { traced, uids, writes } = await setUpWithTools(context);
    const rows = [
      [`${FLUX}/force`, "Enabled"],
      ["argocd.argoproj.io/sync-options", "Force=true,Replace=true"],
      ["mia-platform.eu/delete-before-apply", "true"],
    ];
    const frozen = (data) => oneEach(rows, { immutable: true, data });
    await writes(frozen({ key: "1" }));
    expect(await writes(frozen({ key: "1" }))).toEqual([]);
    expect(new Set(await writes(frozen({ key: "2" })))).toEqual(
      new Set(["recreate c0", "recreate c1", "recreate c2"]),
    );
    const before = await uids(frozen());
    expect((await traced(frozen({ "not a key": "3" }))).error.code).toBe("REJECTED");
    expect(await uids(frozen())).toEqual(before);
  });

  test("order by wave and by depends-on, waiting in between, and delete in reverse", async (context) => {
    const { expect } = context;
    const { namespace, remove, traced } = await setUpWithTools(context);
    const wave = (manifest, number) => annotated(manifest, { "argocd.argoproj.io/sync-wave": number });
    const after = { "config.kubernetes.io/depends-on": `apps/namespaces/${namespace}/Deployment/web` };
    const { steps } = await traced([
      wave(configMap("a-ten"), "10"),
      wave(configMap("b-two"), "2"),
      annotated(configMap("c-after"), after),
      deployment("web"),
      wave(configMap("z-first"), "-1"),
    ]);
    const order = ["z-first", "web", "c-after", "b-two", "a-ten"];
    expect(steps).toEqual(order.map((name) => `create ${name}`).toSpliced(2, 0, "ready web"));
    expect((await remove()).deleted.map(({ name }) => name)).toEqual(order.toReversed());
  });
});

test.concurrent("restart-on-config-change rolls the pods, also after a run that stopped short of them", async (context) => {
  const { expect } = context;
  const { admin, namespace, proxied, withoutWrites, writes } = await setUpWithTools(context);
  const pod = { volumes: [{ name: "a", secret: { secretName: "login" } }] };
  const web = deployment("web", { pod, spec: { replicas: 0 } });
  const input = (password) => [
    annotated(web, { "davit.dev/restart-on-config-change": "true" }),
    secret("login", { password }),
  ];
  await writes(input("old"));
  await withoutWrites(({ deploy }) => deploy(input("old")));

  const { deploy, proxy } = await proxied();
  const isWeb = ({ method, path, dryRun }) => method === "PATCH" && !dryRun && path.endsWith("/web");
  proxy.intercept((request) => (isWeb(request) ? { status: 403 } : undefined));
  const { result } = await failureOf(deploy(input("new")));
  expect(result.applied.map(({ ref }) => ref.name)).toEqual(["login"]);

  expect(await writes(input("new"))).toEqual(["update web"]);
  expect(await writes(input("new"))).toEqual([]);
  expect(await admin.api.list("apps/v1", "ReplicaSet", { namespace })).toHaveLength(2);
});

test.concurrent("the kustomize option deploys what is built, and nothing if that fails", async (context) => {
  const { expect } = context;
  const { proxied, writes } = await setUpWithTools(context);
  async function envWith(program) {
    const PATH = await folderWith({}, context);
    await symlink(await findBinary(program), join(PATH, program));
    return { PATH };
  }
  const kustomization = (key) =>
    `namePrefix: x-\nresources: [plain.yaml]\nconfigMapGenerator:\n- {name: made, literals: [key=${key}]}\n`;
  const build = async (text, program = "kustomize") => ({
    env: await envWith(program),
    kustomize: [
      await folderWith({ "kustomization.yaml": text, "plain.yaml": [configMap("plain")] }, context),
    ],
  });

  expect(await writes(undefined, await build(kustomization(1)))).toContain("create x-plain");
  expect(await writes(undefined, await build(kustomization(2)))).toEqual([
    expect.stringMatching(/^create x-made-/),
    expect.stringMatching(/^deleted x-made-/),
  ]);

  const { deploy, proxy } = await proxied();
  const codeFor = async (...given) => (await failureOf(deploy(undefined, await build(...given)))).code;
  for (const program of ["kustomize", "kubectl"]) {
    expect(await codeFor("resources: [missing.yaml]", program)).toBe("PROGRAM_FAILED");
    expect(await codeFor("resources: []", program)).toBe("EMPTY_INPUT");
  }
  expect(proxy.writes()).toEqual([]);
});
