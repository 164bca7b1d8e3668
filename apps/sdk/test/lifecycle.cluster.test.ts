import { samples } from "@davit/testkit";
import { describe, expect, test } from "vitest";
import { listApps, status } from "../src/index.ts";
import { opsOf, setUp } from "./support.ts";

const { configMap, deployment, secret, service, serviceAccount } = samples;
const shop = [
  configMap("settings"),
  secret("password"),
  serviceAccount("web"),
  service("web"),
  deployment("web"),
];

describe.each([
  ["an administrator", undefined],
  ["a user with only the edit role in one namespace", { clusterRole: "edit" }],
])("%s", (_who, user) => {
  test("deploys, repairs, prunes and deletes an app", async () => {
    const { admin, cluster, deploy, get, namespace, placed, proxy, recorded, remove, uids } = await setUp({
      user,
    });
    expect((await deploy(shop)).applied).toHaveLength(5);
    expect((await get(deployment("web"))).status.readyReplicas).toBe(1);
    expect(await listApps(cluster)).toMatchObject([{ name: "shop", namespace, objects: 5 }]);
    expect(await status(cluster, { app: "shop" })).toMatchObject({ ready: true });

    proxy.reset();
    expect(opsOf((await deploy(shop)).plan)).toEqual([]);
    expect(proxy.requests.filter(({ method }) => method !== "GET")).toEqual([]);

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
});
