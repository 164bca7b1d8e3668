import { expect, test } from "vitest";
import { failure, reply, serve } from "./support.ts";

const pod = { namespace: "shop", name: "web" };

async function collect(lines, into = []) {
  for await (const line of lines) into.push(line);
  return into;
}

test("lines arrive whole across chunks, without line ends, the unfinished last one too", async () => {
  const bytes = Buffer.from("één\r\n\ntwo\nthree");
  const server = await serve((_request, response) => {
    response.write(bytes.subarray(0, 1), () => response.end(bytes.subarray(1)));
  });
  expect(await collect((await server.open()).logs(pod))).toEqual(["één", "", "two", "three"]);
});

test("an endless line is cut, and the next one is intact", async () => {
  const server = await serve((_request, response) => reply(response, `${"x".repeat(3_000_000)}\nnext\n`));
  const [long, next] = await collect((await server.open()).logs(pod));
  expect([long.length, long.at(-1), next]).toEqual([16_384, "…", "next"]);
});

test.each(["h2", "https"])("a log that is cut over %s does not pass for a whole one", async (protocol) => {
  const server = await serve((_request, response) => response.write("one\nhalf"), { protocol });
  const lines = (await server.open()).logs(pod)[Symbol.asyncIterator]();
  expect((await lines.next()).value).toBe("one");
  for (const socket of server.sockets) socket.resetAndDestroy();
  expect(await failure(lines.next())).toMatchObject({ code: "UNREACHABLE" });
});

test("following takes no request slot, and ends on abort", async () => {
  let open;
  const server = await serve((request, response) => {
    if (request.url.includes("follow=true")) open = () => response.write("one\n");
    else reply(response, "other\n");
  });
  const cluster = await server.open({ concurrency: 1 });
  const stop = new AbortController();
  const seen = [];
  const following = collect(cluster.logs(pod, { follow: true, signal: stop.signal }), seen);
  await expect.poll(() => open).toBeDefined();
  expect(await collect(cluster.logs(pod))).toEqual(["other"]);
  open();
  await expect.poll(() => seen).toEqual(["one"]);
  stop.abort();
  expect(await following).toEqual(["one"]);
});

test.each([
  [{ ...pod, name: "web/exec" }, {}],
  [{ ...pod, namespace: "" }, {}],
  [pod, { tailLines: -1 }],
])("%j with %j is refused before it is sent", async (target, options) => {
  const server = await serve();
  const cluster = await server.open();
  expect(await failure(collect(cluster.logs(target, options)))).toMatchObject({ code: "INVALID_OPTION" });
  expect(server.requests).toEqual([]);
});
