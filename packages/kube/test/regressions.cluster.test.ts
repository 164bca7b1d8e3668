import { inspect } from "node:util";
import { expect, it } from "vitest";
import { APPLY, defineWidgets, direct, kit } from "./live.ts";
import { base64, CONFIG_MAP, failure, open, SECRET } from "./support.ts";

it("an object is not absent because its version is no longer served", async () => {
  const { cluster, at } = await direct();
  const { type, widget, definition } = await defineWidgets(["v1", "v1beta1"]);
  const { uid } = (await cluster.apply(at("a", type), widget("a", {}), APPLY)).metadata;
  const [current, old] = definition.spec.versions;
  await kit.api.patch(definition, { spec: { versions: [current, { ...old, served: false }] } });
  const target = at("a", { ...type, version: "v1beta1" });
  await expect.poll(() => cluster.get(target).catch((error) => error.refusal.status)).toBe(404);
  await expect(cluster.delete(target, { uid })).rejects.toMatchObject({ refusal: { status: 404 } });
  await expect(cluster.get(at("a", { ...CONFIG_MAP, plural: "gadgets" }))).rejects.toThrow("could not find");
  expect((await cluster.get(at("a", type))).metadata.uid).toBe(uid);
});

it("forbidden is not absent", async () => {
  const { at, namespace } = await direct();
  const cluster = await open({ kubeconfig: await kit.userKubeconfig({ namespace, clusterRole: "view" }) });
  await expect(cluster.get(at("a", SECRET))).rejects.toMatchObject({ code: "FORBIDDEN" });
  await expect(cluster.list(SECRET, { namespace })).rejects.toMatchObject({ code: "FORBIDDEN" });
});

it("a Secret's values, sent or stored, are never echoed in an error", async () => {
  const { cluster, at } = await direct();
  const target = at("a", SECRET);
  const secret = (fields) => ({ apiVersion: "v1", kind: "Secret", metadata: { name: "a" }, ...fields });
  await cluster.create(target, secret({ stringData: { stored: "hunter2" } }));
  const calls = [
    cluster.apply(target, secret({ stringData: { pin: 86753091 } }), APPLY),
    cluster.apply(target, secret({ stringData: "hunter2" }), APPLY),
    cluster.apply(target, secret({ data: { key: ["hunter2"] } }), APPLY),
    cluster.patch(target, { data: { pin: 86753091 } }, { type: "merge" }),
    cluster.patch(target, { bogus: true }, { type: "merge" }),
    cluster.patch(target, [{ op: "add", path: "/data/pin", value: 86753091 }], { type: "json" }),
    cluster.patch(target, [{ op: "add", path: "/bogus", value: true }], { type: "json" }),
  ];
  for (const error of await Promise.all(calls.map(failure))) {
    const shown = inspect(error, { depth: null });
    expect(error.name).toBe("ApiError");
    for (const value of ["86753091", "hunter2", base64("hunter2")]) expect(shown).not.toContain(value);
  }
});
