import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { withProject } from "./project-support.ts";

const { configMap, job, secret } = samples;
const [a, b] = ["a", "b"].map((name) => configMap(name));

describe.concurrent("an app that is renamed", () => {
  test("does not run its delete hooks, and one that leaves does", async (context) => {
    const project = await withProject(context);
    const annotations = { "helm.sh/hook": "pre-delete" };
    const db = [a, job({ name: "cleanup", annotations }, { spec: { completions: 0 } })];
    const hasCleanedUp = ({ writes }) => writes.some((one) => /^(?!DELETE).*\/jobs(\/cleanup)?$/.test(one));
    await project.deploy({ db, other: [b] });
    await project.declare({ store: db, other: [b] });
    expect(await project.succeeds("plan -e prod -a db")).not.toMatch(/create +Job\/cleanup/);
    const renaming = await project.traced("deploy -e prod -y");
    expect(renaming.stderr).toContain("The delete hooks of app db do not run");
    expect([hasCleanedUp(renaming), await project.appOf(a)]).toEqual([false, "store"]);

    await project.declare({ other: [b] });
    expect(hasCleanedUp(await project.traced("deploy -e prod -y --allow-mass-delete"))).toBe(true);
  });

  test("loses neither its chart's values nor what that makes only once", async (context) => {
    const project = await withProject(context);
    const once = secret("once");
    await project.write({
      "chart/Chart.yaml": "{apiVersion: v2, name: db, version: 1.0.0}",
      "chart/templates/a.yaml": [configMap("a", { key: "{{ .Values.key }}" })],
      "chart/templates/once.yaml": `{{ if not (lookup "v1" "Secret" .Release.Namespace "once") }}\n${JSON.stringify(once, null, 1)}\n{{ end }}`,
    });
    const db = { chart: "chart", set: "key=mine" };
    await project.deploy({ db });
    const uids = await project.uids([a, once]);

    await project.declare({ store: { chart: "chart", reuseValues: true } });
    expect(await project.refuses("deploy -e prod -y --allow-mass-delete")).toContain("davit values -a db");
    await project.declare({ store: { chart: "chart" } });
    await project.succeeds("plan -e prod --reset-values");

    await project.deploy({ store: db }, "--allow-mass-delete");
    await project.expectSettled();
    expect([await project.uids([a, once]), await project.values(a)]).toEqual([uids, ["mine"]]);
  });
});

describe.concurrent("a project", () => {
  test("whose Namespace an admin's deploy has created is deployed by a user who cannot read that", async (context) => {
    const project = await withProject(context);
    const namespace = `${project.namespace}-new`;
    const declare = async (key, app = "web") => {
      await project.write({ "web.yaml": [configMap("a", { key })] });
      const environments = { prod: { clusters: [{ context: "eu" }] } };
      const file = { project: "shop", namespace, environments, apps: { [app]: { files: "web.yaml" } } };
      await project.write({ "davit.yaml": JSON.stringify(file) });
    };
    await declare("first");
    await project.succeeds("deploy -e prod -y");
    await context.expect
      .poll(() => project.get(configMap({ name: "kube-root-ca.crt", namespace })))
      .toBeDefined();
    await project.succeeds("pin -e prod");

    const resources = ["configmaps", "secrets", "leases"];
    const rules = [{ apiGroups: ["", "coordination.k8s.io"], resources, verbs: ["*"] }];
    const narrow = `--kubeconfig ${await project.admin.userKubeconfig({ namespace, rules })}`;
    await project.succeeds(`plan -e prod --exit-code ${narrow}`);
    await declare("second");
    await project.succeeds(`deploy -e prod -y ${narrow}`);
    await project.expectSettled();
    await project.succeeds(`undo -e prod -y ${narrow}`);
    await declare("first");
    await project.succeeds("plan -e prod --exit-code");
    await declare("first", "site");
    await project.succeeds(`deploy -e prod -y ${narrow}`);
    await project.succeeds(`plan -e prod --exit-code ${narrow}`);
    await project.succeeds(`delete -e prod -y ${narrow}`);
    expect(await project.succeeds("delete -e prod -y")).toContain(`Namespace/${namespace}`);
  });
});
