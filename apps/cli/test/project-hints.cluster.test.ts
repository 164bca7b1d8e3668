import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { withProject } from "./project-support.ts";

const { configMap } = samples;
const [a, b] = ["a", "b"].map((name) => configMap(name));

/** The command of this kind that some output recommends. */
const hinted = (command, output) =>
  new RegExp(`davit (${command} -a .*)`).exec(output.replace(/\n +/g, " "))[1];

describe.concurrent("a hint about a project's app works as it stands", () => {
  test("to forget what is held", async (context) => {
    const project = await withProject(context);
    const namespace = `${project.namespace}-more`;
    const inside = configMap({ name: "inside", namespace });
    await project.deploy({ web: [a, inside, samples.namespace(namespace)] });
    await project.declare({ web: [a, inside] });
    const { changes } = JSON.parse((await project.succeeds("plan -e prod -o json")).split("\n")[0]);
    await project.succeeds(`${hinted("forget", changes.find(({ op }) => op === "hold").hint)} -y`);
    await project.expectSettled();
  });

  test("to overwrite what has changed since", async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a] });
    await project.deploy({ web: [configMap("a", { key: "second" })] });
    await project.admin.api.patch(
      await project.get(a),
      { data: { key: "edited" } },
      { manager: "kubectl-edit" },
    );
    const { stderr } = await project.run("undo -e prod -y");
    await project.succeeds(`${hinted("undo", stderr)} -y`);
    expect(await project.values(a)).toEqual(["value"]);
  });

  test("to bring it back", async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a], db: [b] });
    const command = hinted("undo", await project.succeeds("delete -a web --allow-outside-project -y"));
    expect(hinted("undo", await project.fails("status -a web"))).toBe(command);
    await project.succeeds(`${command} -y`);
    await project.expectSettled();
  });
});

describe.concurrent("an undo promises no more than it does", () => {
  test("a delete names the app that cannot be brought back", async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a], db: { manifests: [b], historyLimit: 0 } });
    expect(await project.succeeds("delete -e prod -y")).toContain("To bring it back, except for app db: ");
  });

  test("after a rename, it needs both names", async (context) => {
    const project = await withProject(context);
    await project.deploy({ old: [a] });
    await project.deploy({ new: [a] });
    expect(await project.refuses("undo -e prod -a new -y")).toContain("Add -a old");
    expect(await project.refuses("undo -a new --allow-outside-project -y")).toContain("from app old");
    await project.succeeds("undo -e prod -a new -a old -y");
    expect(await project.appOf(a)).toBe("old");
  });
});
