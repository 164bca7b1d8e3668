import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { shared } from "../../sdk/test/shared-support.ts";
import { broken, withProject } from "./project-support.ts";

const { claim, configMap } = samples;
const [a, b, c, d] = ["a", "b", "c", "d"].map((name) => configMap(name));
const changed = ({ metadata }, key = "changed") => configMap(metadata, { key });

describe.concurrent("the apps of a project", () => {
  test("one that leaves the file is pruned with consent, last, and comes back with an undo", async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a], old: [b, c] });
    await project.expectSettled();
    await project.declare({ web: [changed(a)] });
    expect(await project.refuses("deploy -e prod -y")).toMatch(
      /2 of the 2 recorded objects of old.*--allow-mass-delete/s,
    );
    const { writes } = await project.traced("deploy -e prod -y --allow-mass-delete");
    const order = writes.filter((one) => /configmaps\/[abc]$/.test(one));
    expect(order.map((one) => one.split(" ")[0])).toEqual(["PATCH", "DELETE", "DELETE"]);
    expect(await project.succeeds("list")).not.toContain("old");
    await project.expectSettled();

    await project.succeeds("undo -e prod -y");
    expect([await project.values(a), await project.appOf(b)]).toEqual([["value"], "old"]);
    expect(await project.succeeds("status -e prod")).toContain("No longer in the file: old.");
  });

  test("the claim of one that leaves is held, until it is named", async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a], db: [b, claim("data")] });
    expect(await project.deploy({ web: [a] }, "--allow-mass-delete")).toContain(
      "--allow-delete PersistentVolumeClaim",
    );
    expect([await project.appOf(b), await project.appOf(claim("data"))]).toEqual([undefined, "db"]);
    await project.deploy({ web: [a] }, "--allow-mass-delete --allow-delete PersistentVolumeClaim/data");
    expect(await project.get(claim("data"))).toBeUndefined();
    await project.expectSettled();
  });

  test("a rename, a move, a swap and a new namespace for the record keep every uid, and so does their undo", async (context) => {
    const project = await withProject(context);
    const { namespace } = project;
    const all = [a, b, c, d, claim("data")].map((one) => ({
      ...one,
      metadata: { ...one.metadata, namespace },
    }));
    const [swapped, moved, swappedBack, staying, data] = all;
    const owners = () => Promise.all(all.map(project.appOf));
    await project.deploy({ web: [swapped, moved], cache: [swappedBack, staying], db: [data] });
    const [uids, before] = [await project.uids(all), await owners()];

    const cache = { manifests: [swapped, staying], namespace: `${namespace}-new` };
    await project.deploy({ web: [swappedBack], cache, store: [moved, data] });
    expect([await project.uids(all), await owners()]).toEqual([
      uids,
      ["cache", "store", "web", "cache", "store"],
    ]);
    await project.succeeds("undo -e prod -y");
    expect([await project.uids(all), await owners()]).toEqual([uids, before]);
    await project.succeeds("deploy -e prod -y");
    await project.expectSettled();
  });

  test("an app that exists joins in place, and is then not changed by itself without consent", async (context) => {
    const project = await withProject(context);
    await project.write({ "alone.yaml": [a, b] });
    await project.succeeds("deploy -a web -f @alone.yaml -y");
    const uids = await project.uids([a, b]);
    expect(await project.deploy({ web: [a, b] })).toContain("Joins the project: web.");
    expect(await project.uids([a, b])).toEqual(uids);
    expect(await project.succeeds("undo -e prod -y")).toContain(
      "Leaves the project, and stays deployed: web.",
    );
    await project.succeeds("plan -a web -f @alone.yaml --exit-code");
    await project.deploy({ web: [changed(a), b] });

    expect(await project.refuses("deploy -a web -f @alone.yaml -y")).toMatch(
      /environment prod of project shop.*--allow-outside-project/s,
    );
    await project.succeeds("deploy -a web -f @alone.yaml -y --allow-outside-project");
    await project.refuses("deploy -a web -f @web.yaml -y");
    expect((await project.run("plan -e prod --exit-code")).code).toBe(2);
  });

  test("with -a, the others are neither written nor pruned", async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a, d], api: [b], old: [c] });
    const uids = await project.uids([a, b, c, d]);
    // `d` has moved to an app that is not selected, and `old` has left.
    await project.declare({ web: [changed(a)], api: [changed(b), d] });
    const { stdout, writes } = await project.traced("deploy -e prod -y -a web");
    expect(stdout).toContain("1 updated");
    expect(writes.filter((one) => /\.(api|old)\b|\/[bcd]$/.test(one))).toEqual([]);
    expect([await project.values(a), await project.values(b)]).toEqual([["changed"], ["value"]]);

    await project.write({ "api.yaml": "kind: [" });
    await project.succeeds("deploy -e prod -y -a web");
    expect(await project.refuses("deploy -e prod -y")).toContain("api.yaml:1");
    expect(await project.refuses("deploy -e prod -y -a wbe")).toContain("Did you mean web?");
    expect(await project.uids([a, b, c, d])).toEqual(uids);

    await project.deploy({ web: [a], api: [b, d] }, "-a old --allow-mass-delete");
    expect([await project.values(a), await project.values(c)]).toEqual([["changed"], [undefined]]);
  });

  test("two environments share a cluster, and neither takes the other's app", async (context) => {
    const project = await withProject(context);
    const staging = { clusters: [{ context: "eu" }] };
    const inOwn = (environment) => configMap({ name: "a", namespace: `${project.namespace}-${environment}` });
    const web = { manifests: [a], namespace: `${project.namespace}-\${environment}` };
    await project.declare({ web }, { staging });
    expect(await project.succeeds("pin -e staging")).toContain("prod");
    await project.succeeds("deploy -e staging -y");

    await project.declare({ web, common: [b] }, { staging });
    await project.succeeds("deploy -e prod -y");
    expect(await project.refuses("deploy -e staging -y")).toMatch(/App common exists.*environment prod/);
    await project.succeeds("delete -e staging -y");
    expect(await Promise.all([inOwn("staging"), inOwn("prod"), b].map(project.appOf))).toEqual([
      undefined,
      "web",
      "common",
    ]);
    await project.expectSettled();
  });

  test("a delete is undone, and one with --purge leaves nothing", async (context) => {
    const project = await withProject(context);
    await project.deploy({ api: { manifests: [b], needs: ["db"] }, db: [a] });
    expect((await project.run("delete -e prod -a db --dry-run")).stderr).toContain("App api needs db");
    const { writes } = await project.traced("delete -e prod -y");
    expect(writes.flatMap((one) => /^DELETE .*\/([ab])$/.exec(one)?.[1] ?? [])).toEqual(["b", "a"]);
    await project.succeeds("undo -e prod -y");
    await project.expectSettled();

    await project.succeeds("delete -e prod -y --purge");
    const lists = ["ConfigMap", "Secret"].map((kind) =>
      project.admin.api.list("v1", kind, { namespace: project.namespace }),
    );
    const left = (await Promise.all(lists)).flat().map(({ metadata }) => metadata.name);
    expect(left.filter((name) => name !== "kube-root-ca.crt")).toEqual([]);
  });

  test("--var replaces a variable that the file has", async (context) => {
    const project = await withProject(context);
    await project.write({ "1.9.yaml": [a], "1.10.yaml": [changed(a)] });
    await project.declare(
      { web: { files: "${tag}.yaml" } },
      { prod: { clusters: [{ context: "eu" }], variables: { tag: 1.9 } } },
    );
    await project.succeeds("deploy -e prod -y --var tag=1.10");
    expect(await project.values(a)).toEqual(["changed"]);
  });

  test("a file with no apps prunes nothing without --allow-empty", async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a] });
    await project.declare({ web: { manifests: [a], enabled: false } });
    expect(await project.refuses("deploy -e prod -y --allow-mass-delete")).toContain("--allow-empty");
    await project.succeeds("deploy -e prod -y --allow-empty --allow-mass-delete");
    expect(await project.get(a)).toBeUndefined();
  });
});

describe.concurrent("after a failure of one app", () => {
  const failed = shared(async (context) => {
    const project = await withProject(context);
    await project.deploy({ web: [a], api: [b, c], old: [d] });
    const jobs = { manifests: [broken], needs: ["web", "api"] };
    await project.declare({ web: { manifests: [changed(a)], atomic: true }, api: [changed(b)], jobs });
    return { ...project, stderr: await project.fails("deploy -e prod -y --allow-mass-delete") };
  });

  test("nothing is pruned in any", async () => {
    const { stderr, uids } = await failed();
    expect(stderr).toContain("Job/broken");
    expect(await uids([c, d])).not.toContain(undefined);
  });

  test("only an app that says atomic is undone", async () => {
    const { stderr, values } = await failed();
    expect(stderr).toContain("The run was undone in app web, and in no other.");
    expect([await values(a), await values(b)]).toEqual([["value"], ["changed"]]);
  });
});
