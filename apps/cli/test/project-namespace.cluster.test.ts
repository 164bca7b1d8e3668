import { expect, test } from "vitest";
import { object } from "./chart-support.ts";
import { davit, setUp } from "./support.ts";

test("a plan shows the project's namespace as the project's", async (context) => {
  const { admin, namespace, folder, write } = await setUp(context);
  await write({
    "a.yaml": object("ConfigMap", "settings", ""),
    "davit.yaml": JSON.stringify({
      project: "shop",
      namespace: `${namespace}-system`,
      environments: { prod: { clusters: [{ context: "davit-test" }] } },
      apps: { web: { namespace: `${namespace}-web`, files: ["a.yaml"] } },
    }),
  });
  const run = (command) =>
    davit([command, "-e", "prod", "--project", folder], { env: { KUBECONFIG: admin.kubeconfig } });
  await run("pin");
  const { stdout } = await run("plan");
  expect(stdout).toContain(`Namespace/${namespace}-system of the project\n`);
  expect(stdout).toContain(`Namespace/${namespace}-web of web\n`);
});
