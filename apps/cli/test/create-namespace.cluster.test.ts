import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { davit, setUp } from "./support.ts";

test("--create-namespace makes the namespace, which a delete leaves", async (context) => {
  const app = await setUp(context);
  await app.write({ "a.yaml": [samples.configMap("settings")] });
  const name = `${app.namespace}-new`;
  const run = async (line, { kubeconfig } = app.admin) =>
    (await davit([...line.split(" "), "-a", "shop", "-n", name], { env: { KUBECONFIG: kubeconfig } })).code;
  const input = `-f ${app.folder}/a.yaml --create-namespace`;
  const proxy = await app.startProxy();
  expect([await run(`plan ${input}`, proxy), proxy.writes()]).toEqual([0, []]);
  expect(await run(`deploy -y ${input}`)).toBe(0);
  expect(await run(`plan ${input} --exit-code`)).toBe(0);
  expect(await run("delete -y")).toBe(0);
  expect((await app.admin.api.get(samples.namespace(name))).status.phase).toBe("Active");
});
