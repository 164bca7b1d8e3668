import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { objectPath } from "../src/api/paths.ts";
import { CONFIG_MAP, configMap, failure, NAMESPACE, reply, serve, TARGET } from "./support.ts";

describe("a call about one object never reaches anything else", () => {
  const bad = ["", ".", "..", "/", "a/status", "a%2Fb", "\ud800", undefined];

  it.each([
    ...bad.map((name) => ({ name })),
    ...bad.map((namespace) => ({ namespace })),
    { type: NAMESPACE },
    { type: { ...CONFIG_MAP, plural: "" } },
  ])("%j is refused before any request", async (change) => {
    const server = await serve();
    const cluster = await server.open();
    const target = { ...TARGET, ...change };
    const calls = [
      cluster.get(target),
      cluster.delete(target, { uid: "1" }),
      cluster.apply(target, configMap("settings"), { fieldManager: "test", force: true }),
      cluster.create(target, configMap("settings")),
      cluster.replace(target, configMap("settings")),
      cluster.patch(target, {}, { type: "merge" }),
    ];
    for (const error of await Promise.all(calls.map(failure))) expect(error.code).toBe("INVALID_OPTION");
    expect(server.requests).toEqual([]);
  });

  it("any name that is accepted stays one segment of the path", () => {
    const text = fc.string({ unit: fc.constantFrom(...Array.from("a.?#&/%\\ :\n😀")) });
    fc.assert(
      fc.property(text, text, (namespace, name) => {
        fc.pre(![namespace, name].some((part) => /^\.{0,2}$|[/%]/.test(part)));
        const { pathname } = new URL(objectPath({ ...TARGET, namespace, name }), "https://cluster.test");
        expect(decodeURIComponent(pathname).split("/").slice(4)).toEqual([namespace, "configmaps", name]);
      }),
    );
  });
});

it.each(["", null, undefined])("a delete with the uid %j is never sent", async (uid) => {
  const server = await serve();
  await expect((await server.open()).delete(TARGET, { uid })).rejects.toThrow("needs the object's uid");
  expect(server.requests).toEqual([]);
});

it.each([{ labelSelector: "" }, { labelSelector: " " }, { fieldSelector: "" }])(
  "%j never comes to mean everything",
  async (selection) => {
    const cluster = await (await serve()).open();
    const { signal } = new AbortController();
    await expect(cluster.list(CONFIG_MAP, selection)).rejects.toThrow("empty selector");
    const events = cluster.watch(CONFIG_MAP, { ...selection, resourceVersion: "1", signal });
    await expect(events.next()).rejects.toThrow("empty selector");
  },
);

describe("unknown is not absent", () => {
  const notFound = (details) => ({ kind: "Status", reason: "NotFound", details });

  it.each([
    ["a gateway's 404", "default backend - 404", 404],
    ["a 404 about nothing", notFound({}), 404],
    ["a 404 about the namespace", notFound({ kind: "namespaces", name: "settings" }), 404],
    ["a 404 about another name", notFound({ kind: "configmaps", name: "other" }), 404],
    ["a sign-in page", "<html>", 200],
    ["a success with no object", {}, 200],
    ["a redirect", "", 302],
  ])("%s is an error", async (_name, body, status) => {
    const cluster = await (await serve((_request, response) => reply(response, body, status))).open();
    const calls = [
      cluster.get(TARGET),
      cluster.delete(TARGET, { uid: "1" }),
      cluster.list(CONFIG_MAP),
      cluster.discover(),
    ];
    for (const error of await Promise.all(calls.map(failure))) expect(error.code).toBe("API_ERROR");
  });
});
