import { describe, expect, test } from "vitest";
import { shared } from "../../sdk/test/shared-support.ts";
import { deploying, HELMS, job, NO_WRITE, object, UNCHECKED, web, withChart } from "./chart-support.ts";

const CHECKSUM = `checksum/secret: {{ include (print $.Template.BasePath "/secret.yaml") . | sha256sum }}`;
const CHART = {
  "templates/secret.yaml": object("Secret", "auth", "stringData: {password: {{ randAlphaNum 16 }} }"),
  "templates/settings.yaml": object("ConfigMap", "settings", "data: {colour: {{ .Values.colour }} }"),
  "templates/web.yaml": web(`{${CHECKSUM} }`),
  "templates/hook.yaml": job("migrate", "{helm.sh/hook: pre-upgrade}"),
};

const contentOf = async (app) => [
  await app.secret(),
  (await app.live("Deployment", "web")).spec,
  (await app.live("ConfigMap", "settings")).data,
];

describe.concurrent.each(HELMS)("a release of %s", (program) => {
  const ENDS = ["|+\n    x\n\n", "|\n    x", "|-\n    x", "|+\n    x\n"];
  const texts = ENDS.map((end, index) => [
    `templates/text-${index}.yaml`,
    object("ConfigMap", `text-${index}`, `data:\n  text: ${end}`).slice(0, -1),
  ]);

  /** The release in its second revision is taken over, deployed again and given back. */
  const steps = shared(async (context) => {
    const app = await withChart(
      context,
      {
        ...CHART,
        ...Object.fromEntries(texts),
        "templates/web.yaml": web(`{${CHECKSUM}, at: "{{ .Release.Revision }}"}`),
        "templates/run.yaml": job("run-{{ .Release.Revision }}", "{}"),
      },
      program,
    );
    const live = async () => ({
      content: await contentOf(app),
      texts: await Promise.all(
        ENDS.map(async (_, index) => (await app.live("ConfigMap", `text-${index}`)).data),
      ),
      revision: (await app.live("Deployment", "web")).spec.template.metadata.annotations.at,
      job: (await app.live("Job", "run-2")).metadata.uid,
      hook: await app.live("Job", "migrate"),
    });
    const listed = async () => ({ ...(await live()), releases: await app.helm("list", "-q") });
    await app.helm("install", "shop", "chart", "--set", "colour=blue", UNCHECKED);
    await app.helm("upgrade", "shop", "chart", "--no-hooks", UNCHECKED);
    return {
      before: await live(),
      planned: await app.watched("plan -a shop --chart @chart --from helm --reuse-values"),
      withoutValues: await app.davit(deploying("--from helm")),
      taken: await app.deploy("--from helm --reuse-values").then(listed),
      values: await app.succeeds("values -a shop --revision 1"),
      repeated: await app.watched(deploying("--from helm --reuse-values")),
      undone: await app.succeeds("undo -a shop -y").then(listed),
    };
  });

  test("has a plan that says so, and leaves Helm's label", async () => {
    const { planned } = await steps();
    expect(planned).toMatchObject({
      ...NO_WRITE,
      stdout: expect.stringContaining("Takes over Helm release"),
    });
    expect(planned.stdout).not.toMatch(/^\s*[-+] .*managed-by/m);
  });

  test("is taken over and deployed in one run, which changes nothing and runs no hook", async () => {
    const { before, taken, repeated } = await steps();
    expect([taken.content, taken.hook, taken.releases]).toEqual([before.content, undefined, ""]);
    expect(repeated).toMatchObject(NO_WRITE);
  });

  test("keeps its values, and does not drop them unasked", async () => {
    const { withoutValues, values } = await steps();
    expect([withoutValues.stderr, values]).toEqual([
      expect.stringContaining("--reuse-values"),
      "colour: blue\n",
    ]);
  });

  test("keeps the revision that its chart has seen", async () => {
    const { before, taken } = await steps();
    expect([taken.revision, taken.job]).toEqual(["2", before.job]);
  });

  test("keeps the bytes of a text that ends its template", async () => {
    const { before, taken } = await steps();
    expect(taken.texts).toEqual(before.texts);
  });

  test("can be given back", async () => {
    const { before, undone } = await steps();
    expect([undone.releases, undone.content]).toEqual(["shop\n", before.content]);
  });
});

test.concurrent("a release that is adopted has its manifest as the first revision", async (context) => {
  const app = await withChart(context, CHART);
  await app.helm("install", "shop", "chart", "--set", "colour=blue", UNCHECKED);
  const before = await contentOf(app);
  await app.succeeds("adopt -a shop -y --from helm");
  expect(await app.succeeds("plan -a shop --chart @chart --reuse-values")).toContain("No changes");
  await app.deploy("--set colour=green");
  await app.succeeds("rollback -a shop -y --to 1");
  expect(await contentOf(app)).toEqual(before);
  const { labels } = (await app.live("ConfigMap", "settings")).metadata;
  expect(labels["app.kubernetes.io/managed-by"]).toBe("Helm");
});
