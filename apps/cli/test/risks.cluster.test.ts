import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { setUp } from "./app-support.ts";
import { valuesOf } from "./schema.ts";
import { davit } from "./support.ts";

const { configMap, deployment, job, object } = samples;
// Neither starts a pod.
const web = (replicas) => deployment("web", { spec: { replicas, paused: true } });
const migration = (pod) => job("migrate", { pod, spec: { parallelism: 0 } });
const steady = ["a", "b"].map((name) => configMap(name));

async function deployed(context, manifests) {
  const app = await setUp(context);
  await app.write({ "in.yaml": manifests });
  expect((await app.davit("deploy -a shop -f @in.yaml -y --wait=false")).code).toBe(0);
  return app;
}

describe.concurrent("a plan under review", () => {
  test("fails on the chosen risks alone, says why in each format, and is then not saved", async (context) => {
    const app = await deployed(context, [web(1)]);
    await app.write({ "in.yaml": [web(0)] });
    const plan = (flags) => app.davit(`plan -a shop -f @in.yaml ${flags}`);
    expect((await plan("--fail-on delete,secret --exit-code")).code).toBe(2);
    expect((await plan("--fail-on scale")).stderr).toContain("scale-to-zero");

    const [report, error] = valuesOf(await plan("--fail-on any -o json --out @saved"));
    expect(report.risks).toMatchObject([{ kind: "scale-to-zero", app: "shop", ref: { name: "web" } }]);
    expect(error.problems).toMatchObject([{ code: "RISK" }]);
    expect((await app.davit("apply @saved")).code).toBe(1);
    const { code, stdout } = await plan("--fail-on scale-to-zero -o markdown");
    expect([code, stdout]).toEqual([1, expect.stringMatching(/The plan is refused.*1 → 0.*#### Risks/s)]);

    await plan("--out @saved");
    expect((await app.davit("apply @saved --wait=false")).stdout).toMatch(/Risks:\n +scale-to-zero/);
  });

  test("ends with risks, warnings and a question that names the app, the cluster and the loss", async (context) => {
    const app = await deployed(context, [...steady, configMap("old")]);
    // The server warns of this kind.
    await app.write({ "in.yaml": [...steady, object("v1", "Endpoints", "outside")] });
    const { stderr } = await app.davit("deploy -a shop -f @in.yaml --allow-delete pvc", { answers: ["n"] });
    const place = String.raw`app shop \(namespace ${app.namespace}\) \w+ cluster davit-test \(https:\S+\)`;
    expect(stderr).toMatch(
      new RegExp(
        `^App shop.*Risks:.*deprecated.*matches nothing.*\nDeploy ${place}, and delete 1 object\\? `,
        "s",
      ),
    );
    expect((await app.davit("delete -a shop", { answers: ["n"] })).stderr).toMatch(
      new RegExp(`\nDelete ${place}, with 3 objects\\? `),
    );
    expect((await app.davit("plan -a shop -f @in.yaml -o markdown")).stdout).toMatch(
      /#### Risks[^#]*deprecated/,
    );
    expect(valuesOf(await app.davit("plan -a shop -f @in.yaml -o json"))[0].warnings).toHaveLength(1);
  });

  test("that cannot be made is still a comment, with the place and the next step", async (context) => {
    const app = await deployed(context, [migration()]);
    await app.write({ "in.yaml": [migration({ hostname: "other" })] });
    const { code, stdout, stderr } = await app.davit("plan -a shop -f @in.yaml -o markdown");
    expect(stderr).toContain("spec.template: field is immutable. The input changes hostname (none) → other.");
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/^### davit: app shop.*The plan failed.*in\.yaml:\d+.*immutable.*--recreate/s),
    ]);
    expect(stdout + stderr).not.toContain("{");
    const unreachable = await davit("plan -a shop -f - -o markdown".split(" "));
    expect(unreachable.stdout).toContain("**Error:**");
  });

  test("counts hooks apart", async (context) => {
    const annotations = { "helm.sh/hook": "pre-install", "helm.sh/hook-delete-policy": "hook-succeeded" };
    const app = await setUp(context);
    await app.write({ "in.yaml": [...steady, job({ name: "migrate", annotations })] });
    const { stdout } = await app.davit("deploy -a shop -f @in.yaml -y");
    expect(stdout).toMatch(/Plan: 2 to create, 1 hook to run\.\nDone: 2 created, 1 hook run\./);
  });

  test("of an undo says nothing of what the run did not touch", async (context) => {
    const app = await deployed(context, [...steady, web(1)]);
    await app.write({ "in.yaml": [...steady, web(0)] });
    await app.davit("deploy -a shop -f @in.yaml -y --wait=false");
    for (const format of ["text", "markdown", "json"])
      expect((await app.davit(`undo -a shop --dry-run -o ${format}`)).stdout).not.toMatch(
        /ignored|skipped\./i,
      );
  });
});

test("a mistyped name gets a suggestion, before any hint to take ownership", async (context) => {
  const app = await deployed(context, steady);
  expect((await app.davit("deploy -a shpo -f @in.yaml -y")).stderr).toMatch(
    /^ +Did you mean shop\? Pass --take-ownership/m,
  );
  const asUser = await app.asUser();
  for (const command of [
    "delete -y",
    "status",
    "history",
    "undo -y",
    "rollback -y",
    "forget -y",
    "logs",
    "values",
  ])
    expect((await asUser(`${command} -a shpo`)).stderr, command).toContain("Did you mean shop?");
  expect((await asUser("delete -a unrelated -y")).stderr).not.toContain("Did you mean");
});
