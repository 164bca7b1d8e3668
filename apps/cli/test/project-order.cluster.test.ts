import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "../../sdk/test/shared-support.ts";
import { withProject } from "./project-support.ts";

const { configMap, crd, deployment, widget } = samples;
const [a, b] = ["a", "b"].map((name) => configMap(name));

/** A chart whose ConfigMap `seen` holds the value of an expression. */
const chartWith = (expression) => ({
  "chart/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
  "chart/templates/seen.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: seen}\ndata:\n  key: {{ ${expression} | quote }}\n`,
});
const seen = configMap("seen");
const web = { chart: "chart", needs: ["base"] };
const lookup = (name) => `(lookup "v1" "ConfigMap" .Release.Namespace "${name}").data`;

describe.concurrent("the order of a project's apps", () => {
  test("an app waits until its needs are ready, and the others do not", async (context) => {
    const project = await withProject(context);
    const db = { manifests: [deployment("db", { behaviour: "unready" })], wait: false };
    await project.declare({ api: { manifests: [a], needs: ["db"] }, db, other: [b] });
    const deploying = project.succeeds("deploy -e prod -y");
    await context.expect.poll(() => project.appOf(b)).toBe("other");
    await context.expect.poll(async () => (await project.get(db.manifests[0]))?.status.replicas).toBe(1);
    expect(await project.get(a)).toBeUndefined();
    await project.admin.releasePods({ namespace: project.namespace });
    await deploying;
    expect(await project.appOf(a)).toBe("api");
  });

  test("an app uses the CRD and the Namespace that another brings, and a chart knows of the CRD", async (context) => {
    const project = await withProject(context);
    const [definition, namespace] = [crd(), `${project.namespace}-own`];
    await project.write(chartWith(`.Capabilities.APIVersions.Has "${definition.spec.group}/v1/Widget"`));
    const user = { manifests: [widget(definition, "one")], namespace };
    await project.declare({ base: [definition, samples.namespace(namespace)], user, web });
    expect(await project.traced("plan -e prod -a base -a user")).toMatchObject({
      stdout: expect.stringContaining("Widget/one"),
      writes: [],
    });

    await project.succeeds("deploy -e prod -y");
    expect(await project.values(seen)).toEqual(["true"]);
    expect(await project.appOf(widget(definition, { name: "one", namespace }))).toBe("user");
    await project.expectSettled();
    await project.succeeds("delete -e prod -y");
    expect(await project.admin.api.get(definition)).toBeUndefined();
    expect(await project.admin.api.get(samples.namespace(namespace))).toBeUndefined();
  });

  test("a chart that looks up what its need makes is rendered again, and the difference is asked for", async (context) => {
    const project = await withProject(context);
    await project.write(chartWith(`(${lookup("a")}).key | default "nothing"`));
    await project.declare({ base: [a], web });
    expect(await project.fails("deploy -e prod", { answers: ["y", "n"] })).not.toContain(
      "nothing was changed",
    );
    expect([await project.values(a), await project.values(seen)]).toEqual([["value"], [undefined]]);

    await project.declare({ base: [configMap("a", { key: "second" })], web });
    const answers = ["y", "y"];
    await project.succeeds("deploy -e prod", { answers });
    expect([answers, await project.values(seen)]).toEqual([[], ["second"]]);
    await project.expectSettled();

    // Both parts are one run.
    await project.succeeds("undo -e prod -y --allow-mass-delete");
    expect([await project.values(a), await project.values(seen)]).toEqual([["value"], [undefined]]);
  });

  test("a saved plan is refused at the app that would now differ", async (context) => {
    const project = await withProject(context);
    await project.write(chartWith(`(${lookup("a")}).key | default "nothing"`));
    await project.declare({ base: [a], web });
    expect(await project.succeeds("plan -e prod --out @plan.json")).toContain(
      "Rendered before the apps that it needs are deployed: web.",
    );
    expect(await project.fails("apply @plan.json -e prod -y")).toMatch(/App web.*ConfigMap\/a/s);
    expect([await project.values(a), await project.values(seen)]).toEqual([["value"], [undefined]]);
  });
});

describe.concurrent("a chart that insists on an object of its need", () => {
  const deployed = shared(async (context) => {
    const project = await withProject(context);
    await project.write(chartWith(`(required "a is missing" ${lookup("a")}).key`));
    await project.declare({ base: [a], web });
    const answers = ["y", "n"];
    await project.succeeds("deploy -e prod", { answers });
    return { ...project, answers };
  });

  test("is planned on an empty cluster", async () => {
    const { answers, values } = await deployed();
    expect([answers, await values(seen)]).toEqual([["n"], ["value"]]);
  });

  test("is rendered from the same read of its record as it is planned from", async () => {
    const { requests } = await (await deployed()).traced("plan -e prod --exit-code");
    expect(requests.eu.filter(({ path }) => path.endsWith("/davit.app.web"))).toEqual([]);
  });
});
