import { Readable } from "node:stream";
import { podSpec, samples } from "@davit/testkit";
import { expect, test } from "vitest";
import { logs } from "../src/index.ts";
import { proxied, setUp } from "./support.ts";

const { job, object } = samples;
const secret = (name, password) => object("v1", "Secret", name, { stringData: { password } });

test("logs are masked in a deploy and when they are read, and can be read without the Secrets", async (context) => {
  const shop = await setUp(context);
  const said = "was old-horse, is new-horse, and mounts battery-staple";
  const volumes = [{ name: "key", secret: { secretName: "mounted" } }];
  const task = job("task", { pod: { ...podSpec("succeeding", { logs: [said] }), volumes } });
  await shop.deploy([secret("mounted", "battery-staple")], { app: "other" });
  await shop.deploy([secret("db", "old-horse")]);

  const streamed = [];
  const onEvent = (event) => event.type === "log" && streamed.push(event.line);
  await shop.deploy([secret("db", "new-horse"), task], { logs: "all", onEvent });
  expect(streamed).toEqual(["was ***, is ***, and mounts ***"]);

  const read = (cluster) =>
    Readable.from(logs(cluster, { app: "shop" }))
      .map(({ line }) => line)
      .toArray();
  expect(await read(shop.cluster)).toEqual([expect.stringMatching(/and mounts \*\*\*$/)]);
  const { cluster, proxy } = await proxied({ ...shop, ...context });
  proxy.intercept(({ path }) => (path.includes("/secrets") ? { status: 403 } : undefined));
  expect(await read(cluster)).toEqual([said]);
});
