import { samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { listApps, status } from "../src/index.ts";
import { opsOf, proxied, setUp } from "./support.ts";

const { configMap, deployment, secret, service, serviceAccount } = samples;
const shop = [
  configMap("settings"),
  secret("password"),
  serviceAccount("web"),
  service("web"),
  deployment("web"),
];

test("a user with only the edit role in one namespace deploys, repairs, prunes and deletes an app", async () => {
  const app = await setUp({ user: { clusterRole: "edit" } });
  const { admin, cluster, deploy, get, namespace, placed, recorded, remove, uids } = app;
  expect((await deploy(shop)).applied).toHaveLength(5);
  expect((await get(deployment("web"))).status.readyReplicas).toBe(1);
  expect(await listApps(cluster)).toMatchObject([{ name: "shop", namespace, objects: 5 }]);
  expect(await status(cluster, { app: "shop" })).toMatchObject({ ready: true });

  const again = await proxied(app);
  expect(opsOf((await again.deploy(shop)).plan)).toEqual([]);
  expect(again.proxy.requests.filter(({ method }) => method !== "GET")).toEqual([]);

  await admin.api.patch(placed(configMap("settings")), { data: { key: "edited" } });
  await admin.api.delete(placed(service("web")));
  expect(opsOf((await deploy(shop)).plan)).toEqual(["update ConfigMap/settings", "create Service/web"]);
  expect((await get(configMap("settings"))).data).toEqual({ key: "value" });

  const [dropped, ...rest] = shop;
  const before = await uids(rest);
  expect(opsOf((await deploy(rest)).plan)).toEqual(["delete ConfigMap/settings"]);
  expect(await uids(dropped, rest)).toEqual([undefined, ...before]);

  await remove();
  expect(await uids(shop)).toEqual(shop.map(() => undefined));
  expect(await recorded()).toBeUndefined();
  expect(
    await admin.api.list("v1", "ConfigMap", { namespace, labelSelector: "davit.dev/role=lock" }),
  ).toEqual([]);
});
